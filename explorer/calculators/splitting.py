"""Sums, divisions and choices whose values might outgrow `g.target.largest`.

Each is the plain operation where that fits, as it always does in float32. Elsewhere it works in
parts, which takes more columns, or a layer more.
"""

from collections.abc import Iterable, Sequence

from explorer.calculators.calculator import Role
from explorer.compiler import GraphBuilder, Operand, Value, add_up, clamp, constant, select
from explorer.compiler.value import as_value

PART = ", part "  # between the name of a sum and the number of one of its parts
LOT = 50  # smaller lots take more neurons to count, and larger ones leave more to divide


def in_parts(g: GraphBuilder, terms: Iterable[Value]) -> list[Value]:
    """The sum of the terms, as a few sums that each fit."""
    parts: list[list[Value]] = [[]]
    room = g.target.largest
    for term in terms:
        if term.high > room:
            parts.append([])
            room = g.target.largest
        parts[-1].append(term)
        room -= term.high
    return [add_up(part) for part in parts]


def store(
    g: GraphBuilder, name: str, parts: Sequence[Value], role: Role, column: int | None = None
) -> Value:
    """Name each part. Their sum is then free, however large, and the paper shows that sum."""
    if len(parts) == 1:
        return g.let(name, parts[0], role, column)
    return add_up(g.let(f"{name}{PART}{i}", x, role, column) for i, x in enumerate(parts, 1))


def take_tens(
    g: GraphBuilder, name: str, total: Value, carry: Operand = 0, column: int | None = None
) -> tuple[Value, Value]:
    """`total + carry` as (tens, rest), with a rest that one neuron can span.

    Each stored part of the total gives up whole lots, without waiting for the carry.
    """
    whole, carry = total + carry, as_value(carry)
    if whole.high - whole.low <= g.target.largest:
        return constant(0), whole
    parts = [node.value for node in total.nodes]
    room = g.target.largest - (carry.high - carry.low)
    lot = max(10, min(LOT, room // len(parts) // 10 * 10))
    lots = g.let(f"lots of {lot} in {name}", add_up(part // lot for part in parts), "lots", column)
    rest = (total - lot * lots).known(0, len(parts) * (lot - 1), "{} − {}·{}", total, lot, lots)
    return lot // 10 * lots, rest + carry


def divide_by_ten(
    g: GraphBuilder, name: str, total: Value, carry: Operand = 0, column: int | None = None
) -> tuple[Value, Value]:
    """`divmod(total + carry, 10)`."""
    taken, rest = take_tens(g, name, total, carry, column)
    tens, ones = divmod(rest, 10)
    if taken.is_constant:
        return tens, ones
    whole = total + carry
    return (taken + tens).known(whole.low // 10, whole.high // 10, "{!p} // 10", whole), ones


def choose(g: GraphBuilder, name: str, index: Value, options: Sequence[Operand]) -> Value:
    """`select`, whose neurons give up to the index times twice the spread of the options.

    If that is too much, it walks along the options in short stretches, and adds up the changes.
    """
    values, chosen = [as_value(option) for option in options], select(index, options)
    stretch = max(1, g.target.largest // (2 * (chosen.high - chosen.low) or 1))
    if index.high <= stretch:
        return chosen
    walked = values[0]
    for start in range(0, len(values) - 1, stretch):
        passed = values[start : start + stretch + 1]
        steps = g.let(f"{name}, steps beyond {start}", clamp(index - start, 0, len(passed) - 1))
        walked += select(steps, passed) - passed[0]
    return walked.known(chosen.low, chosen.high, *chosen.formula)
