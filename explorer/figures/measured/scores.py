"""Pictures of right and wrong: scores by slice, an answer digit by digit, and labelled bars."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from explorer.colours import RIGHT, WRONG
from explorer.figures.panels import panel
from explorer.problems.domain import Attempt
from explorer.runtime.report import Score

if TYPE_CHECKING:
    from explorer.runtime.model import Model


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


def failure_list(rows: Sequence[tuple[str, str, str]]) -> str:
    """Each row is a problem, its true answer and what the model wrote."""
    return panel("failures", rows=rows)


def reply_list(rows: Sequence[tuple[str, str, str, bool]]) -> str:
    """Each row is a problem, its true answer, a model's reply and whether that was right."""
    return panel("replies", rows=rows)


def aligned(attempt: Attempt, model: "Model") -> list[tuple[str, str]]:
    """The true answer's token and the model's in each column, ones first."""
    expected = model.vocabulary.pattern.findall(attempt.question.expected or "")
    written = model.domain.answer_tokens(attempt.written, model.vocabulary)
    return list(zip_longest(reversed(expected), reversed(written), fillvalue=""))


def digit_by_digit(attempt: Attempt, model: "Model") -> str:
    return panel("digits", columns=aligned(attempt, model)[::-1], attempt=attempt)


def toll_picture(total: int, before: int, after: int, wrong_by_column: Mapping[int, int]) -> str:
    """Accuracy before and after damage, and how often each column of the answer is wrong."""
    rows = [
        Bar(f"{name}: {right} of {total} right", percent(right, total), right / total, colour)
        for name, right, colour in (("Intact", before, RIGHT), ("Damaged", after, WRONG))
    ]
    columns = range(max(wrong_by_column, default=-1), -1, -1)
    wrong = [(column + 1, wrong_by_column.get(column, 0)) for column in columns]
    return panel("toll", rows=rows, wrong=wrong, total=total)
