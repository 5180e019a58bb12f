"""A file of problems as questions for any domain, with a note on all that was not plain."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, Self

from explorer.problems.domain import Domain, Question
from explorer.problems.files.layout import Layout
from explorer.problems.files.marking import EITHER_MARK, is_true, read_problem, with_key
from explorer.problems.files.records import is_json, json_tables, parquet_tables
from explorer.problems.files.summary import FileSummary, listed
from explorer.problems.files.table import FORMATS, Row, Stored
from explorer.problems.files.text import decode, text_layout
from explorer.problems.files.workbook import AS_TEXT, workbook_tables
from explorer.problems.keys import COMMA, POINT, by_decimal_mark, conclusion
from explorer.problems.symbols import NO_ANSWER
from explorer.problems.typed import quoted
from explorer.refusal import Refusal

MAX_BYTES = 20 * 2**20
NOTED_CHARACTERS = 200
ROWS_ADVISED = 10
SEPARATED = re.compile(r"[0-9][.,][0-9]")
SPACED = re.compile(r"[0-9]{1,3} [0-9]{3}(?![0-9])")
SPACED_SYMBOLS = re.compile(r"\S{1,12}\s+\S{2,12}")
THOUSANDS = re.compile(r"[0-9]{1,3},[0-9]{3}(?![0-9])")
LAST_COMMA = re.compile(THOUSANDS.pattern + "$")

Advise = Callable[[str], str]  # from a refused problem to a sentence on what would take it


class RowNote(NamedTuple):
    line: int
    text: str
    reason: str
    place: str  # "line 3", or "row 3 of Week 1"


class ProblemFile:
    """Iterate for the questions. A whole pass leaves `skipped`, `errors` and `summary` complete.

    Lines of text are read as they are needed, so they cost little more memory than the file.
    """

    def __init__(self, data: bytes, name: str, domain: Domain, advise: Advise | None = None):
        if len(data) > MAX_BYTES:
            raise Refusal(
                f"{name} is larger than {MAX_BYTES >> 20} MB; split it into smaller files."
            )
        self.data, self.name, self.domain, self.advise = data, name, domain, advise
        try:
            self.layouts, self.left_out = worth_reading(layouts(data, name, domain))
            self.columns = tuple(layout.columns() for layout in self.layouts)
            self.rows, self.marks = self.survey()
        except RecursionError:
            raise Refusal(f"{name} is nested too deeply; save it as JSON Lines.") from None
        except Refusal as refusal:
            raise Refusal(f"{name} cannot be read. {refusal}") from None
        if not self.rows:
            raise Refusal(f"{name} holds no problems; put one on each line, as {FORMATS}.")
        if next(iter(self), None) is None:
            first = self.skipped[0]
            raise Refusal(
                f"No row of {name} can be run ({self.rows:,} read). "
                f"{first.place[0].upper()}{first.place[1:]}: {first.reason} "
                f"{' '.join(self.summary.about_columns())}".strip()
            )

    @classmethod
    def open(cls, path: Path, domain: Domain, advise: Advise | None = None) -> Self:
        try:
            with path.open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise Refusal(f"{path} cannot be read ({error.strerror}); check the path.") from None
        return cls(data, path.name, domain, advise)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.data, self.name, self.domain, self.advise)

    def __len__(self) -> int:
        return self.rows

    def __iter__(self) -> Iterator[Question]:
        self.skipped: list[RowNote] = []  # unreadable, or outside the domain
        self.errors: list[RowNote] = []  # the file's own answer is wrong
        self.remarks: dict[str, str] = {}  # one of each kind, about the first row that needed it
        self.keys = 0
        for layout in self.layouts:
            for row in layout.rows():
                try:
                    question = self.question(layout, row)
                except Refusal as refusal:
                    self.skipped.append(note(layout, row, str(refusal)))
                else:
                    yield question

    @property
    def summary(self) -> FileSummary:
        titles = [row.whole for layout in self.layouts for row in layout.titles]
        remarks = [f"Taken for a title: {listed(titles)}."] if titles else []
        if self.left_out:
            remarks.append(f"Left out, as hidden or without problems: {listed(self.left_out)}.")
        asked = self.rows - len(self.skipped)
        return FileSummary(
            self.name, self.columns, asked, self.keys, (*remarks, *self.remarks.values())
        )

    def survey(self) -> tuple[int, str]:
        """The number of rows, and each decimal mark that some key can only be read with."""
        rows, marks = 0, set[str]()
        for layout in self.layouts:
            for row in layout.rows():
                rows += 1
                key = row.cell(layout.key) or row.text(layout.problem[0]).partition("=")[2]
                if isinstance(key, str) and SEPARATED.search(key) and not row.fault:
                    meanings = by_decimal_mark(key)
                    if len(meanings) == 1 and SEPARATED.search(conclusion(key)):
                        marks.update(meanings)
        return rows, "".join(marks)

    def question(self, layout: Layout, row: Row) -> Question:
        if row.fault:
            raise Refusal(row.fault)
        question, inline_key = self.read(layout, row)
        cell, key = row.cell(layout.key), row.text(layout.key)
        fault = cell.fault if isinstance(cell, Stored) else ""
        marks = POINT if isinstance(cell, Stored) else self.marks or EITHER_MARK
        if isinstance(cell, Stored) and not fault and not self.domain.keys_are_values:
            key = self.as_symbols(layout, row, cell)
        if question.expected is None:
            if fault:
                raise Refusal(fault)
            # Only a file with semicolons gives cause to doubt the point that English uses.
            if marks == EITHER_MARK and not self.marks and layout.table.delimiter != ";":
                marks = self.assume_a_point(key or inline_key)
            question = with_key(self.domain, question, key or inline_key, marks)
        else:
            keys = filter(None, (key, inline_key))
            if wrong := [k for k in keys if fault or not is_true(self.domain, question, k, marks)]:
                reason = f"The file says {quoted(wrong[0])}, but the true answer is "
                self.errors.append(note(layout, row, fault or f"{reason}{question.expected}."))
        self.keys += bool(key or inline_key)
        return question

    def read(self, layout: Layout, row: Row) -> tuple[Question, str]:
        cell, text = row.cell(layout.problem[0]), row.problem(layout.problem)
        if not text:
            raise Refusal("The row has nothing in the column of problems.")
        if isinstance(cell, Stored) and not cell.formula:
            if cell.fault:
                raise Refusal(cell.fault)
            text = text if self.domain.keys_are_values else self.as_symbols(layout, row, cell)
        try:
            question, key = read_problem(self.domain, text, has_key=layout.key is not None)
            # To decline a problem is right, but must not count as having solved it.
            if question.expected == NO_ANSWER != row.text(layout.key):
                raise Refusal(self.domain.why_no_answer(question))
        except Refusal as refusal:
            if self.advise and len(self.skipped) < ROWS_ADVISED:
                advice = self.advise(text.removeprefix("=").partition("=")[0])
                raise Refusal(f"{refusal} {advice}".strip()) from None
            raise
        # A gap or a last comma may have stood before a key, and some files' commas are decimal.
        gaps = SPACED if self.domain.keys_are_values else SPACED_SYMBOLS
        doubts = [gaps] + [LAST_COMMA] * (layout.key is None) + [THOUSANDS] * (self.marks == COMMA)
        problem = text.removesuffix(key).rstrip(" =") if key else text
        for found in filter(None, (doubt.search(problem) for doubt in doubts)):
            if found[0] not in question.text:
                place = layout.table.place(row.number)
                remark = f"{quoted(found[0])} on {place} was read as one, and so was any like it."
                self.remarks.setdefault("joined", remark)
        return question, key

    def as_symbols(self, layout: Layout, row: Row, number: Stored) -> str:
        if "e" in number.text.lower():
            raise Refusal(f"The cell was stored as {number.text}, and has lost digits; {AS_TEXT}")
        if not number.text.startswith("0"):
            self.remarks.setdefault(
                "numbers",
                f"Some cells are numbers, first on {layout.table.place(row.number)}, so any "
                "leading zeros were lost; store them as text.",
            )
        return number.text.removesuffix(".0")

    def assume_a_point(self, key: str) -> str:
        if "," in key and len(meanings := by_decimal_mark(key)) > 1:
            remark = f"{quoted(conclusion(key))} is {meanings[POINT].text}"
            self.remarks.setdefault("commas", f"Commas were taken to separate thousands: {remark}.")
        return POINT


def layouts(data: bytes, name: str, domain: Domain) -> list[Layout]:
    """The contents decide the format, since names often lie."""
    if data.startswith(b"PK\x03\x04"):
        tables = workbook_tables(data)
    elif data.startswith(b"PAR1"):
        tables = parquet_tables(data)
    elif is_json(text := decode(data)):
        tables = json_tables(text)
    else:
        return [text_layout(text, name, domain)]
    return [Layout(table, domain) for table in tables]


def worth_reading(found: list[Layout]) -> tuple[list[Layout], list[str]]:
    """The sheets or lists that hold problems, and the names of the others."""
    filled = [layout for layout in found if next(iter(layout.table.rows()), None)]
    shown = [layout for layout in filled if not layout.table.hidden]

    def has_problems(layout: Layout) -> bool:
        problems = (row.problem(layout.problem) for row in layout.sample)
        return (
            layout.is_named or any(map(layout.has_truth, problems)) or layout.keyed(layout.key) > 0
        )

    read = list(filter(has_problems, shown)) or shown[:1]
    return read, [layout.table.part for layout in filled if layout not in read]


def note(layout: Layout, row: Row, reason: str) -> RowNote:
    text = row.whole if row.fault else row.problem(layout.problem) or row.whole
    return RowNote(row.number, text[:NOTED_CHARACTERS], reason, layout.table.place(row.number))
