"""Conditions. Each is one neuron, which can carry a value too, so a table takes one layer."""

from explorer.compiler import Operand, Value, add_up, relu, where
from explorer.compiler.value import as_value


def all_of(*flags: Operand) -> Value:
    return relu(add_up(flags) - (len(flags) - 1))


def any_of(*flags: Operand) -> Value:
    return 1 - relu(1 - add_up(flags))


def one_of(*flags: Operand) -> Value:
    """For flags that exclude each other, whose sum needs no neuron."""
    total = add_up(flags)
    return total.known(0, 1, "{}", total)


def cases(*rows: tuple[Value, Operand]) -> Value:
    """The value beside the condition that holds, or 0. The conditions must exclude each other."""
    values = [as_value(value) for _, value in rows]
    total = add_up(
        where(condition, value, 0) if value.units else condition * value
        for (condition, _), value in zip(rows, values, strict=True)
    )
    low, high = min(0, *(value.low for value in values)), max(0, *(value.high for value in values))
    return total.known(low, high, "{}", total)


def is_odd(count: Value) -> Value:
    """For a small count."""
    return one_of(*(count == odd for odd in range(1, count.high + 1, 2)))
