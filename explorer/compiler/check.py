"""Refuses a graph that float32 could not run exactly.

Every integer up to 2²⁴ is a float32. So a matrix product of integers is exact, in whatever order
it is added up, if the sizes of its terms sum to no more than that.
"""

from explorer.compiler.graph import Graph, Node
from explorer.compiler.shape import CONTEXT, FURTHEST_BACK, WIDE
from explorer.compiler.units import Back, Copy, Curve, Keyed, Look, Recall, Rounded, Unit
from explorer.compiler.value import Value
from explorer.refusal import Refusal

EXACT = 2**24
LARGEST_STORED = 2**22
# Reusing a column adds one more term: minus the value that it held.
LARGEST_SUM = EXACT - LARGEST_STORED
# A key's score counts in whole contexts, to leave room for the distance that breaks ties.
KEY_ROOM = EXACT // CONTEXT - 2


def check(graph: Graph) -> None:
    length = graph.prompt_tokens + graph.max_new_tokens
    if length > CONTEXT:
        raise Refusal(
            f"A problem and its answer can take {length:,} tokens, and the context has "
            f"{CONTEXT:,}; choose a smaller size, or a lower limit on the answer."
        )
    for node in graph.nodes:
        _require(node, "can reach", max(-node.low, node.high), LARGEST_STORED)
        terms = _size_of_terms(node.definition)
        for unit, weight in node.definition.units.items():
            terms += abs(weight) * _size_of_unit(node, unit)
        _require(node, "adds up terms as large as", terms, LARGEST_SUM)
    last_id = len(graph.vocabulary) - 1
    logit = (2 * last_id + 4) * graph.output.value.largest + last_id**2 + 10
    _require(graph.output, "gives logits as large as", logit, EXACT)


def _size_of_unit(node: Node, unit: Unit) -> int:
    """Check what the unit reads, and bound the terms that it writes."""
    read = max(map(_size_of_terms, unit.inputs))
    match unit:
        case Curve(gate, knots, factor):
            read += max(-knots[0][0], knots[-1][0])
            top = gate.high
            written = factor.largest * sum([abs(bend) * (top - at) for at, bend in knots])
        case Rounded(product):
            # So small a product is out by less than the gap between a quotient and a half.
            _require(node, "rounds", product.gate.high * product.factor.largest, LARGEST_STORED)
            written = max(-unit.low, unit.high)
        case Recall(table):
            read = 4 * read + sum(8 * _size_of_terms(key) * (key.high + 1) for key in table.keys)
            written = unit.largest + 1
        case Copy(look, value):
            _check_look(node, look)
            written = value.largest
    _require(node, "reads sums as large as", read, EXACT)
    return written


def _check_look(node: Node, look: Look) -> None:
    """`At` needs none: near a position its terms fit, and far from all the nearest leads widely."""
    if isinstance(look, Back) and look.distance > FURTHEST_BACK:
        raise Refusal(
            f"{node} looks {look}, and back() reaches {FURTHEST_BACK}; "
            f'write g.at("a name", g.position - {look.distance}, value).'
        )
    if isinstance(look, Keyed):
        products = sum(2 * q.largest * k.largest for q, k in zip(look.query, look.key, strict=True))
        if products + look.key_squared.high > KEY_ROOM or len(look.key) > len(WIDE.still) - 2:
            raise Refusal(
                f"{node} fetches by a key with too many values or parts for float32 to tell apart; "
                "narrow it with clamp(), or use fewer parts."
            )


def _size_of_terms(value: Value) -> int:
    size = abs(value.constant)
    for node, weight in value.nodes.items():
        size += abs(weight) * (node.high if node.high > -node.low else -node.low)
    return size


def _require(node: Node, does: str, size: int, limit: int) -> None:
    if size > limit:
        raise Refusal(
            f"{node} {does} {size:,}, but float32 keeps it exact only to {limit:,}; "
            "split it into smaller values."
        )
