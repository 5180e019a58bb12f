"""Refuses a graph that float32 could not run exactly.

Every integer up to 2²⁴ is a float32. So a matrix product of integers is exact, in whatever order
it is added up, if the sizes of its terms sum to no more than that.
"""

from explorer.compiler.graph import Graph, Node
from explorer.compiler.units import Back, Copy, Curve, Recall, Unit
from explorer.compiler.value import Value
from explorer.refusal import Refusal

EXACT = 2**24
LARGEST_STORED = 2**22
# Reusing a column adds one more term: minus the value that it held.
LARGEST_SUM = EXACT - LARGEST_STORED
# Heads tell distances apart by angle, one radian a token, and 710 radians is 113 whole turns.
CONTEXT = 700


def check(graph: Graph) -> None:
    length = graph.prompt_tokens + graph.max_new_tokens
    if length > CONTEXT:
        raise Refusal(
            f"A problem and its answer take {length} tokens, but heads can only tell "
            f"{CONTEXT} positions apart; use fewer digits."
        )
    for node in graph.nodes:
        _require(node, "can reach", max(-node.low, node.high), LARGEST_STORED)
        terms = _size_of_terms(node.definition)
        for unit, weight in node.definition.units.items():
            terms += abs(weight) * _size_of_unit(node, unit)
        _require(node, "adds up terms as large as", terms, LARGEST_SUM)
    last_id = len(graph.vocabulary) - 1
    logit = 2 * last_id * graph.output.value.largest + last_id**2
    _require(graph.output, "gives logits as large as", logit, EXACT)


def _size_of_unit(node: Node, unit: Unit) -> int:
    """Check what the unit reads, and bound the terms that it writes."""
    read = max(map(_size_of_terms, unit.inputs))
    match unit:
        case Curve(gate, knots, factor):
            read += max(-knots[0][0], knots[-1][0])
            top = gate.high
            written = factor.largest * sum([abs(bend) * (top - at) for at, bend in knots])
        case Recall(table):
            read = 4 * read + sum(8 * _size_of_terms(key) * (key.high + 1) for key in table.keys)
            written = unit.largest + 1
        case Copy(look, value):
            if isinstance(look, Back) and look.distance >= CONTEXT:
                raise Refusal(f"{node} looks {look}, beyond the context of {CONTEXT} tokens.")
            written = value.largest
    _require(node, "reads sums as large as", read, EXACT)
    return written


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
