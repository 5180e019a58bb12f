"""The few things that a layer can do. Every operation of the language lowers to these."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, TypeAlias

if TYPE_CHECKING:
    from explorer.compiler.value import Value

Knots: TypeAlias = tuple[tuple[int, int], ...]  # (where a curve bends, by how much)


@dataclass(eq=False, slots=True)
class Curve:
    """`factor · Σ bend · relu(gate − at)`: one gated MLP neuron for each knot `(at, bend)`."""

    gate: Value
    knots: Knots
    factor: Value

    @property
    def size(self) -> int:
        return len(self.knots)

    @property
    def inputs(self) -> tuple[Value, ...]:
        return self.gate, self.factor


@dataclass(eq=False, slots=True)
class Rounded:
    """The whole number nearest to `product / divisor`, which is one neuron.

    Its node's column starts at `−ROUNDER`, and the MLP adds `ROUNDER` along with the neuron.
    """

    product: Curve
    divisor: int
    low: int
    high: int

    @property
    def inputs(self) -> tuple[Value, ...]:
        return self.product.inputs


@dataclass(eq=False, slots=True)
class Table:
    """One MLP neuron for each combination of `keys`. Only the matching one fires.

    Its gate is `1 − 2·Σ (key − k)² − 2·(1 − enabled)`. Multiplied out, that is linear in the keys
    and in `squares`, which holds `Σ key·(key + 1)`.
    """

    keys: tuple[Value, ...]
    squares: Value
    enabled: Value
    facts: Mapping[tuple[int, ...], Sequence[int]]  # empty if the table is only counted

    @property
    def size(self) -> int:
        return math.prod(key.high - key.low + 1 for key in self.keys)

    @property
    def inputs(self) -> tuple[Value, ...]:
        return *self.keys, self.squares, self.enabled


@dataclass(eq=False, slots=True)
class Recall:
    """One field of a table's matching fact, plus one; zero when the table is not enabled."""

    table: Table
    field: int
    largest: int

    @property
    def inputs(self) -> tuple[Value, ...]:
        return self.table.inputs


@dataclass(frozen=True, slots=True)
class Back:
    """Attend to the token `distance` back, or to the start token if the text is shorter."""

    distance: int
    inputs: ClassVar[tuple[Value, ...]] = ()

    def __str__(self) -> str:
        return f"{self.distance} back" if self.distance else "this token"


@dataclass(frozen=True, slots=True)
class Marked:
    """Attend to the token so far whose `mark` is highest: the latest such, or else the first."""

    mark: Value
    latest: bool

    @property
    def inputs(self) -> tuple[Value, ...]:
        return (self.mark,)

    def __eq__(self, other: object) -> bool:
        # Comparing the marks with `==` would build a flag in the graph.
        return isinstance(other, Marked) and self.mark is other.mark and self.latest == other.latest

    def __str__(self) -> str:
        return f"the {'latest' if self.latest else 'first'} token where {self.mark}"


@dataclass(eq=False, slots=True)
class At:
    """Attend to the token so far whose position is nearest to `wanted`.

    Positions here count from the middle of the context, which keeps their squares small.
    """

    wanted: Value
    own: Value
    own_squared: Value
    shown: Value  # the position as the program gave it

    @property
    def inputs(self) -> tuple[Value, ...]:
        return self.wanted, self.own, self.own_squared

    def __str__(self) -> str:
        return f"position {self.shown}"


@dataclass(eq=False, slots=True)
class Keyed:
    """Attend to the latest token so far whose `key` equals `query`, or else to the start token.

    Both come in small parts around zero. At the start token the key and its square are zero.
    """

    query: tuple[Value, ...]
    key: tuple[Value, ...]
    query_squared: Value  # summed over the parts
    key_squared: Value
    shown: tuple[tuple[Value, Value], ...]  # each query and key as the program gave them

    @property
    def inputs(self) -> tuple[Value, ...]:
        return *self.query, *self.key, self.query_squared, self.key_squared

    def __str__(self) -> str:
        matches = " and ".join(f"{key} is {query}" for query, key in self.shown)
        return f"the latest token whose {matches}"


@dataclass(frozen=True, slots=True)
class Average:
    """Attend to every token so far alike."""

    inputs: ClassVar[tuple[Value, ...]] = ()

    def __str__(self) -> str:
        return "every token so far, averaged"


@dataclass(eq=False, slots=True)
class Clock:
    """Share attention between the first two tokens, which `opening` flags.

    The start token scores `CLOCK_TICK` more with each token that passes. That is so little that
    its share grows in a straight line, from which the position can be read.
    """

    opening: Value

    @property
    def inputs(self) -> tuple[Value, ...]:
        return (self.opening,)

    def __str__(self) -> str:
        return "the first two tokens, weighed by distance"


Blend: TypeAlias = Average | Clock  # these give fractions, which only `Rounded` reads
Look: TypeAlias = Back | Marked | At | Keyed | Blend


@dataclass(eq=False, slots=True)
class Copy:
    """The `value` at another token: one channel of an attention head."""

    look: Look
    value: Value

    @property
    def inputs(self) -> tuple[Value, ...]:
        return self.value, *self.look.inputs


Unit: TypeAlias = Curve | Rounded | Recall | Copy
Neurons: TypeAlias = Curve | Table
