"""The few things that a layer can do. Every operation of the language lowers to these."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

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
class Table:
    """One MLP neuron for each combination of `keys`. Only the matching one fires.

    Its gate is `1 − 2·Σ (key − k)² − 2·(1 − enabled)`. Multiplied out, that is linear in the keys
    and in `squares`, which holds `Σ key·(key + 1)`.
    """

    keys: tuple[Value, ...]
    squares: Value
    enabled: Value
    facts: Callable[..., Sequence[int]]  # only called when weights are built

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

    def __str__(self) -> str:
        return f"{self.distance} back" if self.distance else "this token"


@dataclass(frozen=True, slots=True)
class Marked:
    """Attend to the token so far whose `mark` is highest: the latest such, or else the first."""

    mark: Value
    latest: bool

    def __eq__(self, other: object) -> bool:
        # Comparing the marks with `==` would build a flag in the graph.
        return isinstance(other, Marked) and self.mark is other.mark and self.latest == other.latest

    def __str__(self) -> str:
        return f"the {'latest' if self.latest else 'first'} token where {self.mark}"


Look: TypeAlias = Back | Marked


@dataclass(eq=False, slots=True)
class Copy:
    """The `value` at another token: one of the four channels of an attention head."""

    look: Look
    value: Value

    @property
    def inputs(self) -> tuple[Value, ...]:
        return (self.value, self.look.mark) if isinstance(self.look, Marked) else (self.value,)


Unit: TypeAlias = Curve | Recall | Copy
Neurons: TypeAlias = Curve | Table
