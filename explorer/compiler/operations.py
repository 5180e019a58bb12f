"""The operations of the language that Python has no operator for."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from numbers import Integral

from explorer.compiler.units import Back, Copy, Curve, Look, Marked
from explorer.compiler.value import (
    RAMP,
    Operand,
    Value,
    as_flag,
    as_value,
    combine,
    curve,
    named,
    of_unit,
)
from explorer.refusal import Refusal


def add_up(operands: Iterable[Operand]) -> Value:
    """The sum, in one go."""
    values = [as_value(operand) for operand in operands]
    template, shown = _listing(values, " + ")
    return combine([(1, value) for value in values], template, *shown)


def relu(operand: Operand) -> Value:
    """The value, or 0 if it is negative. One neuron."""
    value = as_value(operand)
    return curve(value, RAMP).known(max(value.low, 0), max(value.high, 0), "max({}, 0)", value)


def maximum(one: Operand, other: Operand) -> Value:
    one, other = as_value(one), as_value(other)
    low, high = max(one.low, other.low), max(one.high, other.high)
    return (other + relu(one - other)).known(low, high, "max({}, {})", one, other)


def minimum(one: Operand, other: Operand) -> Value:
    one, other = as_value(one), as_value(other)
    low, high = min(one.low, other.low), min(one.high, other.high)
    return (one - relu(one - other)).known(low, high, "min({}, {})", one, other)


def clamp(operand: Operand, low: int, high: int) -> Value:
    """The value, or the nearer of `low` and `high` if it is outside them. Two neurons."""
    value = as_value(operand)
    if not (isinstance(low, int) and isinstance(high, int) and low <= high):
        raise Refusal(f"{value} can only be clamped between two fixed numbers, the lower first.")
    least, most = (max(low, min(bound, high)) for bound in (value.low, value.high))
    clamped = curve(value, ((low, 1), (high, -1))) + low
    return clamped.known(least, most, "clamp({}, {}, {})", value, low, high)


def sign(operand: Operand) -> Value:
    """−1, 0 or 1. Two neurons."""
    value = as_value(operand)
    clamped = clamp(value, -1, 1)
    return clamped.known(clamped.low, clamped.high, "sign({})", value)


def where(flag: Operand, then: Operand, otherwise: Operand) -> Value:
    """`then` where the flag is 1, `otherwise` where it is 0.

    The branches need no names, so a choice adds no layer: the flag switches their neurons off.
    """
    flag, then, otherwise = as_flag(flag), as_value(then), as_value(otherwise)
    if flag.is_constant:
        return then if flag.constant else otherwise
    base = otherwise.linear_part()
    parts = [(1, base), (1, flag * (then.linear_part() - base))]
    parts += _switched_off(then, 1 - flag) + _switched_off(otherwise, flag)
    low, high = min(then.low, otherwise.low), max(then.high, otherwise.high)
    return combine(parts).known(low, high, "({} if {} else {})", then, flag, otherwise)


def select(index: Operand, options: Sequence[Operand]) -> Value:
    """`options[index]`, or the nearer end if the index is outside them. One neuron an option.

    It joins the options with straight lines: each neuron bends the line at one index.
    """
    index, values = named(index), [named(option) for option in options]
    if not values:
        raise Refusal(f"select() has nothing to choose from by {index}; give it some options.")
    slopes = [as_value(0), *(after - before for before, after in pairwise(values)), as_value(0)]
    parts = [(1, values[0])] + [
        (1, curve(index, ((at, 1),), after - before))
        for at, (before, after) in enumerate(pairwise(slopes))
    ]
    low, high = min(value.low for value in values), max(value.high for value in values)
    template, shown = _listing(values, ", ")
    return combine(parts).known(low, high, f"({template})[{{}}]", *shown, index)


def back(distance: int, value: Operand) -> Value:
    """The value `distance` tokens ago, or at the start token if the text is shorter."""
    if isinstance(distance, Value):
        raise Refusal(
            f"back() goes a fixed distance, not {distance}; "
            'write g.at("a name", g.position - distance, value).'
        )
    if not isinstance(distance, Integral):
        raise Refusal(f"back() goes a whole number of tokens to {value}, not {distance!r}.")
    if distance < 0:
        raise Refusal(f"A model cannot read {value} from a token that comes later.")
    return copied(Back(int(distance)), value)


def first(mark: Value, value: Operand) -> Value:
    """The value at the first token where the flag `mark` is 1, or else at the start token."""
    return copied(Marked(as_flag(mark), latest=False), value)


def latest(mark: Value, value: Operand) -> Value:
    """The value at the latest token so far where the flag `mark` is 1, or else at this one."""
    return copied(Marked(as_flag(mark), latest=True), value)


def copied(look: Look, operand: Operand) -> Value:
    """The value at the one token that `look` finds."""
    value = named(operand)
    if value.is_constant:
        return value
    return of_unit(Copy(look, value), value.low, value.high, "({!p} from {})", value, look)


def _switched_off(branch: Value, off: Value) -> list[tuple[int, Value]]:
    """The branch's curves, with their gates pushed below the first bend where `off` is 1."""
    parts = []
    for unit, weight in branch.units.items():
        if not isinstance(unit, Curve):
            raise Refusal(f"{branch} must be named with let() before where() can choose it.")
        push = unit.gate.high - unit.knots[0][0]
        gate = combine([(1, unit.gate), (-push, off)], "{}, switched by {}", unit.gate, off)
        parts.append((weight, curve(gate, unit.knots, unit.factor)))
    return parts


def _listing(values: Sequence[Value], separator: str) -> tuple[str, Sequence[Value]]:
    """A formula template for a list, with its middle left out if it is long."""
    if len(values) <= 4:
        return separator.join(["{}"] * len(values)), values
    return separator.join(["{}", "{}", "…", "{}"]), [*values[:2], values[-1]]
