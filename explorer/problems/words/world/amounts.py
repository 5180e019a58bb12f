"""A number together with the calls that reach it from what a story tells."""

from dataclasses import dataclass
from fractions import Fraction

from explorer.problems.words.stories import Call, Story
from explorer.problems.words.tool import OPERATIONS, as_written


@dataclass(frozen=True)
class Amount:
    """
    >>> ((Amount(6) * Amount(4)) - Amount(5)).expression
    '((6 * 4) - 5)'
    """

    value: int | Fraction
    calls: tuple[Call, ...] = ()
    working: str = ""

    @property
    def expression(self) -> str:
        return self.working or str(self)

    def __str__(self) -> str:
        return str(self.value) if isinstance(self.value, int) else as_written(self.value)

    def combined(self, operator: str, other: "Amount") -> "Amount":
        left = Fraction(self.value) if operator == "/" else self.value
        value = OPERATIONS[operator](left, other.value)
        call = Call(str(self), operator, str(other), str(Amount(value)))
        working = f"({self.expression} {operator} {other.expression})"
        return Amount(value, (*self.calls, *other.calls, call), working)

    def __add__(self, other: "Amount") -> "Amount":
        return self.combined("+", other)

    def __sub__(self, other: "Amount") -> "Amount":
        return self.combined("-", other)

    def __mul__(self, other: "Amount") -> "Amount":
        return self.combined("*", other)

    def __truediv__(self, other: "Amount") -> "Amount":
        return self.combined("/", other)

    def as_answer_to(self, text: str, kind: str) -> Story:
        return Story(text, kind, self.calls, self.working[1:-1], distractors=0)
