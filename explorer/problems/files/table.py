"""Rows of cells, whatever kind of file they came from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

FORMATS = "text, CSV, TSV, JSON, JSON Lines, Parquet or .xlsx"
MOST_UNPACKED = 100 * 2**20  # bytes, of a compressed format


class Stored(NamedTuple):
    """A cell that the file holds as a number or a date. Its decimal mark is a point."""

    text: str
    formula: str = ""  # 12+34, if that was typed and a spreadsheet made it 46
    fault: str = ""  # why what was typed cannot be known


Cell: TypeAlias = str | Stored


class Row(NamedTuple):
    number: int
    cells: Sequence[Cell]
    fault: str = ""

    def cell(self, column: int | None) -> Cell:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def text(self, column: int | None) -> str:
        cell = self.cell(column)
        return (cell if isinstance(cell, str) else cell.text).strip()

    def problem(self, columns: Sequence[int]) -> str:
        cell = self.cell(columns[0])
        if isinstance(cell, Stored) and cell.formula:
            return cell.formula
        # A spreadsheet keeps 12-4 from becoming a date if an apostrophe stands before it.
        return " ".join(map(self.text, columns)).strip().removeprefix("'")

    @property
    def filled(self) -> list[int]:
        return [column for column in range(len(self.cells)) if self.text(column)]

    @property
    def whole(self) -> str:
        return ", ".join(map(self.text, self.filled))


@dataclass(frozen=True)
class Table:
    rows: Callable[[], Iterable[Row]]  # those that are not blank, read anew at each call
    headings: tuple[str, ...] = ()  # if the format has its own; otherwise a row may hold them
    part: str = ""  # the sheet, or the list within a JSON document
    unit: str = "line"
    delimiter: str = ""
    hidden: bool = False

    def place(self, number: int) -> str:
        return f"{self.unit} {number}" + (f" of {self.part}" if self.part else "")
