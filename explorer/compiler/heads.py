"""The queries and keys that make a head attend to exactly one token.

A head has four dimensions. Llama's rotary embedding turns the pair (0, 2) by one radian a token,
and the pair (1, 3) by `CREEP`, which is so little that its cosine is exactly 1 and its sine is the
angle itself. For a token `d` back, with queries `q` and keys `k`, the score is therefore

    Re[(q₀ + i·q₂)·(k₀ − i·k₂)·e^(i·d)]  +  q₁·(k₁ + k₃·CREEP·d)

The winner leads by hundreds, so softmax gives it exactly 1, and every other token exactly 0.
"""

import math
from typing import TypeAlias

from explorer.compiler.graph import Graph, Node
from explorer.compiler.units import Back, Look

CREEP = 2.0**-50
ROPE_THETA = CREEP**-2
SHARPNESS = 2.0**24  # cos 333 is within 0.00004 of cos 0, and must still lose by hundreds
MARK = 1024  # worth more than any distance in the context
START_SLOPE = 1 / 8

Rows: TypeAlias = tuple[dict[Node, float], ...]  # the non-zero weights of each dimension


def query_and_key(look: Look, graph: Graph) -> tuple[Rows, Rows]:
    one, start = graph.one, graph.start
    query: Rows
    key: Rows
    if isinstance(look, Back):
        # Ordinary tokens score cos(d − distance). The start token scores over 1 if it is within
        # the distance, and under 1 if not.
        distance = look.distance
        cos, sin = SHARPNESS * math.cos(distance), SHARPNESS * math.sin(distance)
        query = {one: cos}, {one: SHARPNESS}, {one: -sin}, {}
        near_start = 1 + (distance + 0.5) * START_SLOPE
        key = {one: 1, start: -1}, {start: near_start}, {}, {start: -START_SLOPE / CREEP}
    else:
        # An unmarked token loses MARK, and the distance breaks ties.
        marked: dict[Node, float] = {node: MARK * times for node, times in look.mark.nodes.items()}
        marked[one] = MARK * (look.mark.constant - 1)
        query = {}, {one: MARK}, {}, {}
        key = {}, marked, {}, {one: (-1 if look.latest else 1) / CREEP}
    return _without_zeros(query), _without_zeros(key)


def _without_zeros(rows: Rows) -> Rows:
    return tuple({node: weight for node, weight in row.items() if weight} for row in rows)
