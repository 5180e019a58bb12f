"""Numbers as they stand in the text, and the reasons why a working may have no answer."""

from dataclasses import dataclass
from enum import StrEnum

from explorer.problems.expression.tokens import BAR, room_for


class Cause(StrEnum):
    MALFORMED = "malformed"
    TOO_WIDE = "too wide"
    ZERO_DIVISOR = "division by zero"
    EXPONENT = "exponent"
    TOO_LONG = "too long"


class NoAnswerError(Exception):
    def __init__(self, cause: Cause) -> None:
        self.cause = cause


@dataclass(frozen=True)
class Number:
    """`top` with `places` decimals, or `top` over `bottom`. Zero may be negative: it is text."""

    top: int
    places: int = 0
    bottom: int | None = None
    negative: bool = False

    @classmethod
    def read(cls, text: str) -> "Number":
        """
        >>> Number.read("-01.50")
        Number(top=150, places=2, bottom=None, negative=True)
        """
        top, _, bottom = text.removeprefix("-").partition(BAR)
        whole, _, decimals = top.partition(".")
        return cls(
            int(whole + decimals), len(decimals), int(bottom) if bottom else None, "-" in text
        )

    @property
    def sign(self) -> int:
        return -1 if self.negative else 1

    def written(self, digits: int) -> str:
        """The size of `top`, with its point and no needless zeros, if it fits the width.

        >>> Number(1500, places=4).written(12)
        '0.15'
        """
        whole, part = divmod(self.top, 10**self.places)
        decimals = str(part).zfill(self.places).rstrip("0")
        significant = f"{whole}{decimals}".lstrip("0")
        if self.top >= 10 ** room_for(digits) or max(len(significant), len(decimals)) > digits:
            raise NoAnswerError(Cause.TOO_WIDE)
        return f"{whole}.{decimals}" if decimals else str(whole)


def product(a: int, b: int, digits: int) -> int:
    """The model multiplies pairs of digits, and has columns for only so many."""
    pairs = sum((len(str(factor)) + 1) // 2 for factor in (a, b))
    if a and b and pairs - 1 > room_for(digits) // 2:
        raise NoAnswerError(Cause.TOO_WIDE)
    return a * b
