"""Refuses a graph that its target could not run exactly.

Every integer up to 2²⁴ is a float32. So a matrix product of integers is exact, in whatever order
it is added up, if the sizes of its terms sum to no more than that. In 16 bits the weights, and
every result that is not merely negative, must fit as well.
"""

from explorer.compiler.graph import Graph, Node
from explorer.compiler.shape import CONTEXT, FURTHEST_BACK, WIDE
from explorer.compiler.target import FLOAT16, FLOAT32, Target
from explorer.compiler.units import Back, Copy, Curve, Keyed, Look, Marked, Recall, Rounded, Unit
from explorer.refusal import Refusal

EXACT = 2**24
# Reusing a column adds one more term: minus the value that it held.
LARGEST_SUM = EXACT - FLOAT32.largest
# A key's score counts in whole contexts, to leave room for the distance that breaks ties.
KEY_ROOM = EXACT // CONTEXT - 2
LARGEST_CACHED_KEY = 31  # see `heads.py`


def check(graph: Graph) -> None:
    target = graph.target
    if graph.head_design.is_coarse:  # first, since no smaller size would mend these
        for node in graph.nodes:
            for copy in (unit for unit in node.definition.units if isinstance(unit, Copy)):
                _check_coarse_copy(node, copy, target)
    length, context = graph.prompt_tokens + graph.max_new_tokens, target.context
    if length > context:
        raise Refusal(
            f"A problem and its answer can take {length:,} tokens, and the context of {target.name}"
            f" has {context:,}; choose a smaller size, or a lower limit on the answer."
        )
    for node in graph.nodes:
        _require(node, "can reach", max(-node.low, node.high), target.largest, target)
        terms = node.definition.size_of_terms
        for unit, weight in node.definition.units.items():
            if target.is_16_bit:
                _check_16_bits(node, unit, weight, target)
            terms += abs(weight) * _size_of_unit(node, unit, target)
        _require(node, "adds up terms as large as", terms, LARGEST_SUM)
    if target.is_16_bit:  # a logit far behind may round, but not overflow
        best = 1 + sum(digit.value.largest**2 for digit in graph.readout)
        _require(graph.output, "gives logits as large as", best, target.largest, target)
        _require(graph.output, "gives logits as low as minus", 3 * best, target.ceiling, target)
    else:
        last_id = len(graph.vocabulary) - 1
        logit = (2 * last_id + 4) * graph.output.value.largest + last_id**2 + 10
        _require(graph.output, "gives logits as large as", logit, EXACT)


def _check_coarse_copy(node: Node, copy: Copy, target: Target) -> None:
    if isinstance(look := copy.look, Keyed) and not target.is_16_bit:
        part = max(value.largest for value in (*look.query, *look.key))
        squares = max(look.query_squared.largest, look.key_squared.largest)
        _require(node, "compares keys as large as", part, LARGEST_CACHED_KEY, target)
        _require(node, "compares keys whose squares sum to", squares, FLOAT16.largest, target)
    elif not isinstance(look, Back | Marked):
        raise Refusal(
            f"{node} finds a token by its key or position, which {target.name} cannot do exactly; "
            "use float32."
        )
    _require(node, "copies", copy.value.largest, target.largest_copied, target)


def _check_16_bits(node: Node, unit: Unit, weight: int, target: Target) -> None:
    """A gate below zero may round, since its neuron is off all the same."""
    weights, output, depth = {weight}, 1, 0
    for read in unit.inputs:
        weights.update(read.nodes.values())
    match unit:
        case Curve(gate, knots, factor):
            weights.update(
                [factor.constant], *((gate.constant - at, weight * b) for at, b in knots)
            )
            output = (gate.high - knots[0][0]) * max(factor.largest, 1)
            depth = knots[-1][0] - gate.low
        case Rounded():
            raise Refusal(f"{node} divides too wide a range for {target.name}; use smaller values.")
        case Recall(table):
            depth = 3 + 2 * sum(key.high**2 for key in table.keys)
            gates = depth + 2 * table.enabled.size_of_terms
            gates += sum((4 * key.high + 2) * sum(key.nodes.values()) for key in table.keys)
            facts = sum(abs(w) * (u.largest + 1) for u, w in _fields(node))
            _require(node, "needs weights as large as", max(gates, facts), target.largest, target)
        case Copy(look, value):
            weights.add(value.constant)
            weights.update(mark.constant - less for mark in look.inputs for less in (0, 1))
    _require(node, "has a neuron that gives", output, target.largest, target)
    _require(node, "has a gate as low as minus", depth, target.ceiling, target)
    for size in sorted(abs(w) for w in weights if abs(w) > target.largest and not target.holds(w)):
        _require(node, "needs a weight of", size, target.largest, target)


def _fields(node: Node) -> list[tuple[Recall, int]]:
    return [(unit, w) for unit, w in node.definition.units.items() if isinstance(unit, Recall)]


def _size_of_unit(node: Node, unit: Unit, target: Target) -> int:
    """Check what the unit reads, and bound the terms that it writes."""
    read = max([value.size_of_terms for value in unit.inputs])
    match unit:
        case Curve(gate, knots, factor):
            read += max(-knots[0][0], knots[-1][0])
            top = gate.high
            written = factor.largest * sum([abs(bend) * (top - at) for at, bend in knots])
        case Rounded(product):
            # So small a product is out by less than the gap between a quotient and a half.
            _require(node, "rounds", product.gate.high * product.factor.largest, FLOAT32.largest)
            written = max(-unit.low, unit.high)
        case Recall(table):
            read = 4 * read + sum(8 * key.size_of_terms * (key.high + 1) for key in table.keys)
            written = unit.largest + 1
        case Copy(look, value):
            _check_look(node, look, target)
            written = value.largest
    _require(node, "reads sums as large as", read, EXACT)
    return written


def _check_look(node: Node, look: Look, target: Target) -> None:
    """`At` needs none: near a position its terms fit, and far from all the nearest leads widely."""
    furthest = max(FURTHEST_BACK, target.heads[0].context - 1)
    if isinstance(look, Back) and look.distance > furthest:
        raise Refusal(
            f"{node} looks {look}, and back() reaches {furthest}; "
            f'write g.at("a name", g.position - {look.distance}, value).'
        )
    if isinstance(look, Keyed):
        products = sum(2 * q.largest * k.largest for q, k in zip(look.query, look.key, strict=True))
        if products + look.key_squared.high > KEY_ROOM or len(look.key) > len(WIDE.still) - 2:
            raise Refusal(
                f"{node} fetches by a key with too many values or parts for float32 to tell apart; "
                "narrow it with clamp(), or use fewer parts."
            )


def _require(node: Node, does: str, size: int, limit: int, target: Target = FLOAT32) -> None:
    if size > limit:
        raise Refusal(
            f"{node} {does} {size:,}, but {target.name} keeps it exact only to {limit:,}; "
            f"split it into smaller values{', or use float32' * target.is_16_bit}."
        )
