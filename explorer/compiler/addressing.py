"""Positions, running sums, and fetching by position or by key: a few heads, at any length."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

from explorer.compiler.builder import NodeBuilder
from explorer.compiler.check import KEY_ROOM, LARGEST_CACHED_KEY
from explorer.compiler.interpret import StartToken
from explorer.compiler.operations import add_up, back, copied, minimum, relu
from explorer.compiler.shape import CLOCK_TICK, CONTEXT
from explorer.compiler.units import At, Average, Blend, Clock, Copy, Curve, Keyed, Rounded
from explorer.compiler.value import RAMP, Operand, Value, as_flag, as_value, constant, of_unit
from explorer.refusal import Refusal

MIDDLE = CONTEXT // 2
KEY_BASE = 32  # a key that is too large for one score is compared digit by digit, in this base

Made = TypeVar("Made")
Operands: TypeAlias = "Operand | Sequence[Operand]"


@dataclass
class GraphBuilder(NodeBuilder):
    """Collects the nodes of a program. These methods name whatever they are given unnamed."""

    _made: dict[Hashable, Any] = field(default_factory=dict, init=False)
    _start_token: StartToken = field(default_factory=StartToken, init=False)

    @cached_property
    def position(self) -> Value:
        """0 at the start token, 1 at the next, and so on."""
        start = self._start.value
        with self.stage("find the position"):
            if self._is_coarse:
                return self.total("position", 1 - start)
            opening = self.let("is one of the first two tokens", back(1, start))
            share = self._blend("attention on the start token", Clock(opening), start)
            # The share is ½ in the middle of the context, and grows by a quarter of each tick.
            ticks = round(4 / CLOCK_TICK)
            unrounded = ticks * share - (ticks // 2 - MIDDLE)
            return self._round("position", 1 - start, unrounded, 0, CONTEXT - 1)

    def count(self, name: str, flag: Operand) -> Value:
        """How many tokens so far have the flag: this one counts, and the start token does not."""
        return self.total(name, as_flag(self._stored(f"{name}, here", flag)))

    def total(self, name: str, operand: Operand) -> Value:
        """The sum of a value over the same tokens: their average, times how many they are."""
        value = self._with_start(self._stored(f"{name}, here", operand), 0)
        low, high = (bound * (self.target.context - 1) for bound in (value.low, value.high))
        if self._is_coarse:  # which would blur an average
            summed = self.recent(name, value, self.target.context)
            return self.let(name, summed.known(low, high, "the running sum of {}", value))
        tokens = self.position + 1
        if value.largest <= 1:
            average = self._blend(f"{name}, averaged", Average(), value)
            return self._round(name, tokens, average, low, high)
        # Averaging a full context errs by up to a third of the largest value, so sum bit by bit.
        bits = self._digits(f"{name}, here", value - value.low, 2, value.high - value.low)
        counts = (2**i * self.total(f"{name}, bit {i}", bit) for i, bit in enumerate(bits))
        summed = add_up(counts) + value.low * self.position
        return self.let(name, summed.known(low, high, "the running sum of {}", value))

    def recent(self, name: str, value: Value, span: int) -> Value:
        """The sum over at least `span` tokens, not yet named. Two hops need only 2·√span heads."""
        hop = math.isqrt(span - 1) + 1
        nearby = self.let(f"{name}, nearby", add_up(back(step, value) for step in range(hop)))
        return add_up(back(step, nearby) for step in range(0, span, hop))

    def at(self, name: str, position: Operand, operand: Operand) -> Value:
        """The value at a position: at this token if that is later, at the start if earlier."""
        wanted = self._stored(f"{name}, position", position)
        if self._is_coarse:  # which cannot hold a position's square
            value = self._stored(f"{name}, value", operand)
            reachable = self._stored(f"{name}, so far", minimum(wanted, self.position))
            at_start = self._start_token.value_of(value, self._nodes.values())
            return self.fetch(name, reachable, self.position, value, at_start)
        own = self.position - MIDDLE
        with self.stage("find the position"):
            own_squared = self._squared("position", [own])
        look = self._once(
            ("at", wanted.form), lambda: At(wanted - MIDDLE, own, own_squared, wanted)
        )
        return self.let(name, copied(look, self._stored(f"{name}, value", operand)))

    def fetch(
        self,
        name: str,
        query: Operands,
        key: Operands,
        value: Operand,
        otherwise: int = 0,
        among: Operand = 1,
    ) -> Value:
        """The value at the latest token so far whose key equals the query, or else `otherwise`.

        This token can match, and the start token cannot; nor can one whose flag `among` is 0.
        """
        queries, keys = self._parts(f"{name}, query", query), self._parts(f"{name}, key", key)
        if len(queries) != len(keys):
            raise Refusal(f"The query and the key of ‹{name}› need the same number of parts.")
        if not isinstance(otherwise, int):
            raise Refusal(f"‹{name}› needs a fixed number for otherwise; choose others by where().")
        pairs = list(zip(queries, keys, strict=True))
        among = as_flag(self._stored(f"{name}, among", among))
        if among.low == 0:
            pairs.append((constant(1), among))
        same_look = "fetch", *((query.form, key.form) for query, key in pairs)
        look = self._once(same_look, lambda: self._keyed(name, pairs))
        found = self._with_start(self._stored(f"{name}, value", value), otherwise)
        return self.let(name, copied(look, found))

    @property
    def _is_coarse(self) -> bool:
        return self.target.heads[0].is_coarse

    def _keyed(self, name: str, given: list[tuple[Value, Value]]) -> Keyed:
        pairs, room = given, 3 * LARGEST_CACHED_KEY**2 if self._is_coarse else KEY_ROOM
        if sum(3 * _centred(*pair)[2] ** 2 for pair in given) > room:
            pairs = [part for i, pair in enumerate(given) for part in self._split(name, i, *pair)]
        query, key, _ = zip(*(_centred(*pair) for pair in pairs), strict=True)
        return Keyed(
            query,
            tuple(self._with_start(part, 0) for part in key),
            self._squared(f"{name}, query", query),
            self._with_start(self._squared(f"{name}, key", key), 0),
            tuple(given),
        )

    def _split(self, name: str, part: int, query: Value, key: Value) -> list[tuple[Value, Value]]:
        low = min(query.low, key.low)
        largest = max(query.high, key.high) - low
        queries = self._digits(f"{name}, query {part + 1}", query - low, KEY_BASE, largest)
        keys = self._digits(f"{name}, key {part + 1}", key - low, KEY_BASE, largest)
        return list(zip(queries, keys, strict=True))

    def _digits(self, name: str, value: Value, base: int, largest: int) -> list[Value]:
        """Of a value from 0 to `largest`, the lowest first, all in one layer."""

        def split() -> list[Value]:
            digits, above, unit = [], value, base
            while unit <= largest:
                below, above = above, self.let(f"{name} // {unit}", value // unit)
                digits.append((below - base * above).known(0, base - 1, "{!p} % {}", below, base))
                unit *= base
            return [*digits, above]

        return self._once(("digits", value.form, base, largest), split)

    def _squared(self, name: str, parts: Sequence[Value]) -> Value:
        """The sum of the squares. Those of flags and constants need no neurons."""
        flags = [part for part in parts if not part.is_constant and 0 <= part.low <= part.high <= 1]
        hard = [part for part in parts if not part.is_constant and (part.low < 0 or part.high > 1)]
        squares = add_up(
            (relu(x) * x + relu(-x) * -x).known(0, x.largest**2, "{!p}²", x) for x in hard
        )
        same_sum = "squared", *(part.form for part in hard)
        stored = self._once(same_sum, lambda: self.let(f"{name} squared", squares))
        return stored + add_up(flags) + sum(part.constant**2 for part in parts if part.is_constant)

    def _blend(self, name: str, look: Blend, value: Value) -> Value:
        formula = "({!p} from {})", value, look
        return self._store(name, of_unit(Copy(look, value), value.low, value.high, *formula)).value

    def _round(self, name: str, times: Value, fraction: Value, low: int, high: int) -> Value:
        unit = Rounded(Curve(times, RAMP, fraction), 1, low, high)
        return self.let(name, of_unit(unit, low, high, "round({!p}·{!p})", times, fraction))

    def _with_start(self, value: Value, number: int) -> Value:
        """The same value, except at the start token, where it is `number`."""
        change = number - self._start_token.value_of(value, self._nodes.values())
        if not change:
            return value
        changed = value + change * self._start.value
        return changed.known(min(value.low, number), max(value.high, number), "{}", value)

    def _parts(self, name: str, given: Operands) -> list[Value]:
        if isinstance(given, list | tuple):
            return [self._stored(f"{name} {i + 1}", part) for i, part in enumerate(given)]
        return [self._stored(name, given)]  # type: ignore[arg-type]

    def _stored(self, name: str, operand: Operand) -> Value:
        value = as_value(operand)
        return self._once(value.form, lambda: self.let(name, value)) if value.units else value

    def _once(self, key: Hashable, make: Callable[[], Made]) -> Made:
        """So that operations share their heads, and the nodes that those read."""
        if key not in self._made:
            self._made[key] = make()
        made: Made = self._made[key]
        return made


def _centred(query: Value, key: Value) -> tuple[Value, Value, int]:
    """Both less the middle of their ranges, and how far from zero either can then be."""
    middle = (min(query.low, key.low) + max(query.high, key.high)) // 2
    query, key = query - middle, key - middle
    return query, key, max(query.largest, key.largest)
