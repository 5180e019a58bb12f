"""The queries and keys that make a head attend to exactly one token.

Llama's rotary embedding turns a head's dimensions in pairs. The first pair turns a radian a token.
Another creeps: its cosine is exactly 1 and its sine is the angle itself. In a wide head, yet
slower ones stand still. With `a` and `b` for a pair's two dimensions, a token `d` back scores

    Re[(qa + i·qb)·(ka − i·kb)·e^(i·d)]  +  qa·(ka + kb·creep·d)  +  Σ q·k
                 turning                          creeping           still

The winner leads by so much that softmax gives it exactly 1, and every other token exactly 0.
"""

import math
from typing import TypeAlias

from explorer.compiler.graph import Graph, Node
from explorer.compiler.shape import CLOCK_TICK, CONTEXT
from explorer.compiler.units import At, Average, Back, Clock, Keyed, Look, Marked
from explorer.compiler.value import Value

LEAD = 1024  # makes a lead of 1 in a score decisive
START_SLOPE = 1 / 8

Row: TypeAlias = dict[Node, float]  # the weights of one dimension
Rows: TypeAlias = tuple[Row, ...]


def query_and_key(look: Look, graph: Graph) -> tuple[Rows, Rows]:
    """The non-zero weights of each dimension."""
    one, start, design = graph.one, graph.start, graph.head_design
    turn_a, turn_b = 0, design.width // 2
    creep_a, creep_b = design.creeping_pair, design.creeping_pair + turn_b
    distance = design.rope_theta ** (design.creeping_pair / turn_b)  # in `creep_b`, this scores d
    step = 4 * design.width * graph.target.gain  # 16 times a lead that outlasts dividing by √width

    def row(value: Value, times: float = 1) -> Row:
        weights = {node: times * weight for node, weight in value.nodes.items()}
        return weights | {one: times * value.constant}

    query: dict[int, Row] = {}
    key: dict[int, Row] = {}
    still: list[tuple[Row, Row]] = []
    match look:
        case Back(wanted) if design.is_coarse:
            # 16 bits blur one angle, so four pairs turn, each 8 times slower than the last. They
            # score 4 at the distance wanted and under 3¾ elsewhere. The start token is in between.
            for pair in range(4):
                angle = wanted / 8**pair
                query[pair] = {one: design.sharpness * math.cos(angle)}
                query[pair + turn_b] = {one: -design.sharpness * math.sin(angle)}
                key[pair] = {one: 1, start: -1}
            still = [({one: design.sharpness}, {start: 3 + 7 / 8})]
        case Marked(mark, latest) if design.is_coarse:
            # Shifted so that each turned key, and each score, is a whole number of steps within
            # ±context. The key lends the query a factor of 16, so that it does not overflow.
            context, way = design.context / 16, -1 if latest else 1
            query = {creep_a: {one: step}}
            key = {creep_a: row(mark - latest, context), creep_b: {one: way * distance / 16}}
            still = [({one: step}, {one: -way * context})]
        case Keyed() if design.is_coarse:
            # As below. Query and key share the scale, step·context/16, so that float16 holds both.
            query, key = {creep_a: {one: step}}, {creep_b: {one: -distance / 16}}
            still = [
                (row(q, 2**10), row(k, 2**11)) for q, k in zip(look.query, look.key, strict=True)
            ]
            still.append(({one: -(2**15)}, row(look.key_squared, 2**5)))
            still.append((row(look.query_squared, 2**5), {start: 2**15}))
        case Back(wanted):
            # Ordinary tokens score cos(d − wanted), less a slope so that the same angle 710 tokens
            # on loses. The start token scores over 1 if it is within reach, and under 1 if not.
            cos, sin = design.sharpness * math.cos(wanted), design.sharpness * math.sin(wanted)
            query = {turn_a: {one: cos}, turn_b: {one: -sin}, creep_a: {one: design.sharpness}}
            slopes = {one: -design.slope * distance, start: (design.slope - START_SLOPE) * distance}
            near_start = {start: 1 + (wanted + 0.5) * START_SLOPE}
            key = {turn_a: {one: 1, start: -1}, creep_a: near_start, creep_b: slopes}
        case Marked(mark, latest):
            # An unmarked token loses more than any distance, and the distance breaks ties.
            query = {creep_a: {one: LEAD}}
            unmarked = row(mark - 1, 1 << design.context.bit_length())
            key = {creep_a: unmarked, creep_b: {one: -distance if latest else distance}}
        case At(wanted, own, own_squared):
            # 2·q·k − k² is q² − (q − k)², which is highest for the k nearest to q.
            still = [(row(wanted, 2 * LEAD), row(own)), ({one: -LEAD}, row(own_squared))]
        case Keyed():
            # The same, in whole contexts, less the distance. The start token scores as a match.
            scale = LEAD * CONTEXT
            query, key = {creep_a: {one: LEAD}}, {creep_b: {one: -distance}}
            still = [(row(q, 2 * scale), row(k)) for q, k in zip(look.query, look.key, strict=True)]
            still.append(({one: -scale}, row(look.key_squared)))
            still.append((row(look.query_squared, scale), {start: 1}))
        case Clock(opening):
            query = {creep_a: {one: CLOCK_TICK * math.sqrt(design.width)}}
            key = {creep_a: {start: -CONTEXT // 2}, creep_b: {start: distance}}
            still = [({one: LEAD}, row(opening - 1))]
        case Average():
            pass  # with no query, every token scores the same
    if graph.padding:
        # In a batch, eager attention lets padding on the left read every token, and the nonsense
        # that follows can overflow. So on a slow pair of its own, padding shuns all but padding.
        query[creep_a - 1], key[creep_a - 1] = {graph.padding: design.sharpness}, {one: -1}
    for dimension, rows in zip(design.still, still, strict=False):
        query[dimension], key[dimension] = rows
    return _without_zeros(query, design.width), _without_zeros(key, design.width)


def _without_zeros(rows: dict[int, Row], width: int) -> Rows:
    in_order = (rows.get(dimension, {}) for dimension in range(width))
    return tuple({node: weight for node, weight in row.items() if weight} for row in in_order)
