"""Counts a program's steps, and keeps its numbers, lists and texts small."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

from explorer.compiler import Value
from explorer.workbench import limits
from explorer.workbench.limits import OverLimit, require

ITEMS_PER_STEP = 8  # charging for what is made bounds the memory too
_SIZED = str, list, tuple, dict, set
_PADDING = "zfill", "ljust", "rjust", "choices"  # methods that make as much as a number says


class OutOfSteps(OverLimit):
    rounds = 0  # of the loop that is blamed: of those under way, the one that has gone round most


class Meter:
    def __init__(self) -> None:
        self.steps = 0

    def step(self, count: int = 1) -> None:
        self.steps += count
        if self.steps > limits.STEPS:
            raise OutOfSteps(
                f"The program is still going after {limits.STEPS:,} steps; "
                "make sure that this loop ends, and soon."
            )

    def admit(self, made: Any) -> Any:
        """Everything that an operation makes passes through here."""
        if isinstance(made, int):
            _check_bits(made.bit_length())
        elif isinstance(made, _SIZED):
            _check_items(len(made))
            self.step(len(made) // ITEMS_PER_STEP)
        elif isinstance(made, Value):
            _check_bits(made.largest.bit_length())
            self.step((len(made.nodes) + len(made.units)) // ITEMS_PER_STEP)
        elif isinstance(made, range):
            _check_items((made.stop - made.start) // made.step)
        elif isinstance(made, Iterator):
            return self._counted(made)
        return made

    def operate(self, operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
        """What would be huge is refused before it is made."""
        if operation in (operator.mul, operator.imul):
            for items, times in (left, right), (right, left):
                if isinstance(items, _SIZED) and isinstance(times, int):
                    _check_items(len(items) * times)
        elif operation is operator.mod and isinstance(left, str):
            raise TypeError('text has no %; write f"carry {i}"')
        elif isinstance(left, int) and isinstance(right, int):
            if operation is operator.pow:
                _check_bits((abs(left).bit_length() - 1) * max(right, 0))
            elif operation is operator.lshift:
                _check_bits(right)
        return self.admit(operation(left, right))

    def call(self, function: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        if getattr(function, "__name__", "") in _PADDING:
            for argument in (*arguments, *keywords.values()):
                _check_items(argument if isinstance(argument, int) else 0)
        result = function(*arguments, **keywords)
        if isinstance(changed := getattr(function, "__self__", None), _SIZED):
            _check_items(len(changed))
        return self.admit(result)

    def _counted(self, items: Iterator[Any]) -> Iterator[Any]:
        for item in items:
            self.step()
            yield self.admit(item)


def _check_bits(bits: int) -> None:
    require(bits, limits.BITS, "This number would have {} bits", "use a smaller one")


def _check_items(count: int) -> None:
    require(count, limits.ITEMS, "This would hold {} items", "make it shorter")
