"""Integers with known ranges, and the Python operators on them.

A value is a linear form: a constant plus multiples of named nodes and of units not yet named.
Sums and multiples are therefore free; everything else adds a unit.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NoReturn, TypeAlias

from explorer.compiler.formula import Formula, render
from explorer.compiler.units import Curve, Knots, Rounded, Unit
from explorer.refusal import Refusal

if TYPE_CHECKING:
    from explorer.compiler.graph import Node

Operand: TypeAlias = "Value | int"
RAMP: Knots = ((0, 1),)
WIDEST_STAIRCASE = 4000  # a value with a wider range is divided by rounding


def _refusing(instead: str) -> Callable[..., NoReturn]:
    """For a Python operator that a graph does not have."""

    def refuse(value: Value, *_: object) -> NoReturn:
        raise Refusal(f"{value} is only known when the model runs; {instead}.")

    return refuse


@dataclass(eq=False, slots=True, repr=False)
class Value:
    """One integer at every token, proven to lie in `low..high`. Never changed once made."""

    nodes: dict[Node, int]
    units: dict[Unit, int]
    constant: int
    low: int
    high: int
    formula: Formula

    @property
    def is_constant(self) -> bool:
        return not self.nodes and not self.units

    @property
    def largest(self) -> int:
        return max(-self.low, self.high)

    @property
    def size_of_terms(self) -> int:
        """How large its linear part could be if nothing in it cancelled."""
        size = abs(self.constant)
        for node, weight in self.nodes.items():
            size += abs(weight) * (node.high if node.high > -node.low else -node.low)
        return size

    @property
    def form(self) -> Hashable:
        """Equal for values that are the same sum. (`==` would build a flag in the graph.)"""
        return frozenset(self.nodes.items()), frozenset(self.units.items()), self.constant

    def known(self, low: int, high: int, *formula: object) -> Value:
        """The same form, with the range and formula that an operation has established."""
        if self.is_constant or low == high:
            return constant(self.constant if self.is_constant else low)
        return Value(self.nodes, self.units, self.constant, low, high, formula)

    def linear_part(self) -> Value:
        """This value without its units."""
        if not self.units:
            return self
        low = high = self.constant
        for node, weight in self.nodes.items():
            low += weight * (node.low if weight > 0 else node.high)
            high += weight * (node.high if weight > 0 else node.low)
        return Value(self.nodes, {}, self.constant, low, high, ("the linear part of {}", self))

    def __add__(self, other: Operand) -> Value:
        other = as_value(other)
        if self is ZERO or other is ZERO:
            return other if self is ZERO else self
        return combine([(1, self), (1, other)], "{} + {}", self, other)

    __radd__ = __add__

    def __sub__(self, other: Operand) -> Value:
        other = as_value(other)
        return (
            self if other is ZERO else combine([(1, self), (-1, other)], "{} − {!p}", self, other)
        )

    def __rsub__(self, other: int) -> Value:
        return as_value(other) - self

    def __neg__(self) -> Value:
        return combine([(-1, self)], "−{!p}", self)

    def __mul__(self, other: Operand) -> Value:
        other = as_value(other)
        if self.is_constant or other.is_constant:
            times, value = (self, other) if self.is_constant else (other, self)
            if times.constant == 1:
                return value
            return combine([(times.constant, value)], "{!p}·{!p}", times, value)
        gate, factor = (other, self) if other.units else (self, other)
        corners = [x * y for x in (gate.low, gate.high) for y in (factor.low, factor.high)]
        return _product(gate, factor).known(min(corners), max(corners), "{!p}·{!p}", self, other)

    __rmul__ = __mul__

    def __divmod__(self, divisor: int) -> tuple[Value, Value]:
        """Quotient and remainder, rounding down as Python does. They share their neurons."""
        if not isinstance(divisor, int) or divisor < 1:
            raise Refusal(f"{self} can only be divided by a fixed whole number from 1 up.")
        low, high = self.low // divisor, self.high // divisor
        if self.high - self.low > WIDEST_STAIRCASE:
            # Less just under a half, a quotient is nearer to its floor than to any other integer.
            nudged = Curve(constant(1), RAMP, 2 * named(self) - (divisor - 1))
            floor = of_unit(Rounded(nudged, 2 * divisor, low, high), low, high)
        else:
            floor = curve(self, staircase(low, high, divisor)) + low
        quotient = floor.known(low, high, "{!p} // {}", self, divisor)
        rest = self - divisor * quotient
        bounds = (rest.low, rest.high) if low == high else (0, divisor - 1)
        return quotient, rest.known(*bounds, "{!p} % {}", self, divisor)

    def __floordiv__(self, divisor: int) -> Value:
        return divmod(self, divisor)[0]

    def __mod__(self, divisor: int) -> Value:
        return divmod(self, divisor)[1]

    def __ge__(self, other: Operand) -> Value:
        return _not_negative(self - other, "[{} ≥ {}]", self, other)

    def __gt__(self, other: Operand) -> Value:
        return _not_negative(self - other - 1, "[{} > {}]", self, other)

    def __le__(self, other: Operand) -> Value:
        return _not_negative(other - self, "[{} ≤ {}]", self, other)

    def __lt__(self, other: Operand) -> Value:
        return _not_negative(other - self - 1, "[{} < {}]", self, other)

    def __eq__(self, other: Operand) -> Value:  # type: ignore[override]
        gap = self - other
        spike = curve(gap, ((-1, 1), (0, -2), (1, 1)))
        return spike.known(0, int(gap.low <= 0 <= gap.high), "[{} = {}]", self, other)

    def __ne__(self, other: Operand) -> Value:  # type: ignore[override]
        return 1 - (self == other)

    __hash__ = object.__hash__

    __bool__ = _refusing(
        "write where(flag, a, b) for if, a * b for and, maximum(a, b) for or and max, "
        "minimum(a, b) for min, and 1 - a for not"
    )
    __and__ = __rand__ = _refusing("for two flags, write a * b instead of a & b")
    __or__ = __ror__ = _refusing("for two flags, write maximum(a, b) instead of a | b")
    __xor__ = __rxor__ = _refusing("for two flags, write a != b instead of a ^ b")
    __invert__ = _refusing("for a flag, write 1 - a instead of ~a")
    __abs__ = _refusing("write maximum(a, -a) instead of abs(a)")
    __pow__ = _refusing("write a * a instead of a ** 2")
    __rpow__ = _refusing("write select(a, [1, 2, 4, 8]) instead of 2 ** a")
    __truediv__ = _refusing("it is a whole number, so write // instead of /")
    __rtruediv__ = __rfloordiv__ = __rmod__ = _refusing("only a fixed number can be a divisor")
    __index__ = _refusing("write select(i, options) for options[i], and loop a fixed count")
    __getitem__ = _refusing("it is one number at each token; for another's, write back() or g.at()")

    def __repr__(self) -> str:
        return render(self.formula)


ZERO = Value({}, {}, 0, 0, 0, ("0",))
ALWAYS = Value({}, {}, 1, 1, 1, ("1",))  # the gate of a neuron that only passes its factor on


@lru_cache(maxsize=1024)
def constant(number: int) -> Value:
    return (
        Value({}, {}, number, number, number, (str(number).replace("-", "−"),)) if number else ZERO
    )


def as_value(operand: Operand) -> Value:
    if isinstance(operand, Value):
        return operand
    if isinstance(operand, str):
        raise Refusal(f"A graph holds numbers, not text; for a token, write g.id({operand!r}).")
    if not isinstance(operand, int):
        raise Refusal(f"{operand!r} is not a whole number, and a graph holds nothing else.")
    return constant(int(operand))


def named(operand: Operand) -> Value:
    """A layer reads only the residual stream, so what a unit reads must be stored there."""
    value = as_value(operand)
    if value.units:
        raise Refusal(
            f"{value} must be named before it is computed with again; "
            'write g.let("a name", …) around it.'
        )
    return value


def as_flag(operand: Operand) -> Value:
    flag = named(operand)
    if flag.low < 0 or flag.high > 1:
        raise Refusal(
            f"{flag} is used as a flag, but can be {flag.low} to {flag.high}, not 0 or 1; "
            "name a comparison, such as x > 0, and use that."
        )
    return flag


def combine(parts: Iterable[tuple[int, Value]], *formula: object) -> Value:
    """Σ weight·value."""
    nodes: dict[Node, int] = {}
    units: dict[Unit, int] = {}
    offset = low = high = 0
    for weight, value in parts:
        for node, times in value.nodes.items():
            nodes[node] = nodes.get(node, 0) + weight * times
        for unit, times in value.units.items():
            units[unit] = units.get(unit, 0) + weight * times
        offset += weight * value.constant
        low += weight * (value.low if weight > 0 else value.high)
        high += weight * (value.high if weight > 0 else value.low)
    if 0 in nodes.values():
        nodes = {node: times for node, times in nodes.items() if times}
    if 0 in units.values():
        units = {unit: times for unit, times in units.items() if times}
    return Value(nodes, units, offset, low, high, formula) if nodes or units else constant(offset)


def of_unit(unit: Unit, low: int, high: int, *formula: object) -> Value:
    return Value({}, {unit: 1}, 0, low, high, formula)


def curve(gate: Value, knots: Knots, factor: Operand = 1) -> Value:
    """`factor · Σ bend · relu(gate − at)`. Its range is for the caller to give, with `known`."""
    gate, factor = named(gate), named(factor)
    if knots and knots[-1][0] >= gate.high:  # neurons that could never fire
        knots = tuple(knot for knot in knots if knot[0] < gate.high)
    if not knots or factor is ZERO:
        return constant(0)
    if gate.is_constant:
        return sum(bend * (gate.constant - at) for at, bend in knots) * factor
    return of_unit(Curve(gate, knots, factor), 0, 0)


def _not_negative(value: Value, *formula: object) -> Value:
    step = curve(value, ((-1, 1), (0, -1)))
    return step.known(int(value.low >= 0), int(value.high >= 0), *formula)


@lru_cache(maxsize=256)
def staircase(low: int, high: int, divisor: int) -> Knots:
    """A step up, made of two bends, at each multiple of the divisor."""
    edges = range((low + 1) * divisor, high * divisor + 1, divisor)
    return tuple(knot for edge in edges for knot in ((edge - 1, 1), (edge, -1)))


def _product(gate: Value, factor: Value) -> Value:
    """A neuron multiplies for free, so a curve not yet named can take the factor on board."""
    linear = gate.linear_part()
    floor = linear.constant if linear.is_constant else min(linear.low, 0)
    lifted = curve(linear, ((floor, 1),), factor)
    if not floor and not gate.units:
        return lifted
    parts = [(1, lifted), (floor, factor)]
    for unit, weight in gate.units.items():
        if not (isinstance(unit, Curve) and unit.factor.is_constant):
            raise Refusal(f"{gate} must be named with let() before it is multiplied.")
        parts.append((weight * unit.factor.constant, curve(unit.gate, unit.knots, factor)))
    return combine(parts)
