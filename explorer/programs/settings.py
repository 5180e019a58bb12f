"""What may be chosen about a program before it is compiled: its size, and any options."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from explorer.compiler.target import FLOAT32, TARGETS
from explorer.problems.typed import quoted
from explorer.refusal import Refusal

Values: TypeAlias = dict[str, int | str]  # by name: the size first, then each option


@dataclass(frozen=True)
class Size:
    """How large a problem may be. `name` is its keyword in Python, in commands and in links."""

    name: str = "length"
    default: int = 32
    largest: int = 2000
    unit: str = "symbols"
    label: str = "Longest problem"
    projected: int = 0  # sizes beyond `largest` and up to this are counted, though never built
    smallest: int = 1

    @property
    def largest_counted(self) -> int:
        return max(self.largest, self.projected)


@dataclass(frozen=True)
class Option:
    """One of `choices` or, if `several`, a string of some of them, each one character."""

    name: str
    label: str
    choices: Mapping[str, str] = field(hash=False)  # each with its label
    default: str
    several: bool = False

    def picked(self, given: str) -> list[str]:
        return [part for part in given if part not in " ,"] if self.several else [given.strip()]

    def offered(self, given: str) -> str:
        """As much of `given` as is on offer, in its one spelling. That may be nothing."""
        return "".join(choice for choice in self.choices if choice in self.picked(given))

    def read(self, given: str, program: str) -> str:
        if not self.offered(given) or not set(self.picked(given)) <= set(self.choices):
            raise Refusal(
                f"The {self.label.lower()} of {program} must be "
                f"{'one or more' if self.several else 'one'} of {' '.join(self.choices)}, "
                f"not {quoted(given)}."
            )
        return self.offered(given)


PRECISION = Option("precision", "Precision", {name: name for name in TARGETS}, FLOAT32.name)
