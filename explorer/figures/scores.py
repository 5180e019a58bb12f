"""Pictures of right and wrong: scores by slice, an answer digit by digit, and labelled bars."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from explorer.figures.panels import panel
from explorer.problems.domain import Attempt
from explorer.runtime.report import Score


class Bar(NamedTuple):
    label: str
    figure: str
    share: float  # of the full width
    colour: str


def percent(part: int, whole: int) -> str:
    """Never rounds to all or to none.

    >>> percent(999_999, 1_000_000), percent(7, 7), percent(1, 3), percent(1, 5000)
    ('99.9%', '100%', '33.3%', '0.1%')
    """
    tenths = round(1000 * part / whole)
    return f"{(min(999, max(1, tenths)) if 0 < part < whole else tenths) / 10:g}%"


def slice_tiles(slices: Mapping[str, Mapping[str, Score]]) -> str:
    return panel("slices", slices=slices, percent=percent)


def bars(rows: Sequence[Bar]) -> str:
    return panel("bars", rows=rows)


def aligned(attempt: Attempt) -> list[tuple[str, str]]:
    """The true answer's symbol and the model's in each column, ones first."""
    expected = attempt.question.expected or ""
    return list(zip_longest(reversed(expected), reversed(attempt.answer), fillvalue=""))


def digit_by_digit(attempt: Attempt) -> str:
    return panel("digits", columns=aligned(attempt)[::-1], attempt=attempt)
