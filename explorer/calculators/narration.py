"""How a calculator explains its own picture. Without a narration, captions only name what moved."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.problems.arithmetic.places import place

MOST_LISTED = 3


class Cell(NamedTuple):
    row: str  # a role or, in a round of carry-save, "kept 1", "handed 1" or "saved 1"
    column: int  # 0 for the ones
    text: str  # empty if the cell is rubbed out

    @property
    def kind(self) -> str:
        return self.row.partition(" ")[0]


@dataclass(frozen=True)
class Moment:
    """Some cells have just appeared. A caption quotes them, so it stays true of a damaged model."""

    operator: str
    new: Sequence[Cell]
    paper: Mapping[tuple[str, int], str]  # by row and column, with the new cells
    is_whole: bool = False  # whether their rows appear in this one step
    hop: int = 0  # how many columns carry-save hands across

    @property
    def carry(self) -> str:
        return carry_word(self.operator)

    @property
    def columns(self) -> str:
        several = len({cell.column for cell in self.new}) > 1
        return "each column" if self.is_whole and several else places(self.new)

    def in_row(self, kind: str) -> list[Cell]:
        return [cell for cell in self.new if cell.kind == kind]


@dataclass(frozen=True)
class Writing:
    """The model writes `token`."""

    operator: str
    token: str
    before: Sequence[str]


@dataclass(frozen=True)
class Narration:
    notice: str = ""  # in Markdown, under the picture
    # For each group of rows that is told in one step, its caption.
    captions: Mapping[tuple[str, ...], Callable[[Moment], str]] = field(default_factory=dict)
    writing: Callable[[Writing], str] = lambda _: ""  # nothing, if there is nothing to add
    signals: Mapping[int, str] = field(default_factory=dict)  # words for the values of a signal
    writes_columns: bool = False  # whether it opens each column by writing that column's digit


def carry_word(operator: str) -> str:
    return "borrow" if operator == "-" else "carry"


def places(cells: Iterable[Cell]) -> str:
    """
    >>> places(Cell("total", column, "0") for column in (0, 2, 3, 4, 5))
    'the ones and the hundreds to the 10⁵s'
    """
    runs: list[list[int]] = []
    for column in sorted({cell.column for cell in cells}):
        if runs and runs[-1][-1] == column - 1:
            runs[-1].append(column)
        else:
            runs.append([column])
    names = []
    for run in runs:
        ends = [f"the {place(column)}" for column in run]
        names += [f"{ends[0]} to {ends[-1]}"] if len(run) > 2 else ends
    if len(names) > MOST_LISTED:
        return f"{sum(map(len, runs))} columns"
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
