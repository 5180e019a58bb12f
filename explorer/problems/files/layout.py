"""Which columns of a table hold the problems and the keys: by their headings or, where those do
not tell, by what the model's domain can read in them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice, pairwise
from statistics import median_high
from typing import NamedTuple

from explorer.problems.domain import Domain, Question
from explorer.problems.files import headings as names
from explorer.problems.files.marking import SENTENCE_END, is_true, read_problem
from explorer.problems.files.table import Row, Table
from explorer.problems.keys import by_decimal_mark
from explorer.problems.symbols import NO_ANSWER
from explorer.problems.typed import quoted
from explorer.refusal import Refusal

ROWS_SAMPLED, MOST_COLUMNS = 60, 200
LABEL = re.compile(r"(?:Q|#|No\.?)? ?\(?([0-9]{1,9})[.):]?", re.I)
BARE_NUMBER = re.compile(r"-?[0-9.,]*")
NOT_A_TITLE = re.compile(r'\?|^"?\d+ *[-+*/×x÷−] *\d+"? *(?:[=,;|\t]|$)')


class Columns(NamedTuple):
    """What was read, for the user: headings, or numbers from 1 where there are none."""

    part: str
    problem: str
    key: str | None
    unused: tuple[str, ...]


@dataclass(frozen=True)
class Layout:
    table: Table
    domain: Domain

    @cached_property
    def opening(self) -> list[Row]:
        rows: list[Row] = []
        with suppress(Refusal):  # met again, and raised, if this table is the one that is read
            rows.extend(islice(self.table.rows(), ROWS_SAMPLED))
        return [row._replace(cells=row.cells[:MOST_COLUMNS]) for row in rows if not row.fault]

    @cached_property
    def header(self) -> Row | None:
        """Of the rows that name a column, the one that names most: a title may be 'Problems'."""
        if self.table.headings:
            return Row(0, self.table.headings)

        def merit(row: Row) -> tuple[int, int]:
            cells = texts(row)
            return bool(names.problem_columns(cells)) + bool(names.key_columns(cells)), len(
                row.filled
            )

        def could_head(row: Row) -> bool:
            cells = texts(row)
            if any(map(LABEL.fullmatch, cells[1:])):
                return False
            # For recall, "text" is a problem as well as a heading.
            return bool(names.key_columns(cells)) or not any(map(self.has_truth, cells))

        best = max(filter(could_head, self.opening), key=merit, default=None)
        if best and names.problem_columns(texts(best)):
            width = median_high([len(row.filled) for row in self.opening[-9:]])
            if len(best.filled) > 1 or width == 1:
                return best
        if not self.domain.keys_are_values:
            return best if best and names.key_columns(texts(best)) and merit(best)[1] > 1 else None
        for row in self.opening:  # headings that are not known, such as another language's
            if len(row.filled) > 1:
                return None if re.search(r"[\d?]", row.whole) or self.asked(row.whole) else row
        return None

    @cached_property
    def headings(self) -> list[str]:
        return texts(self.header) if self.header else []

    @cached_property
    def sample(self) -> list[Row]:
        return [row for row in self.opening if not self.header or row.number > self.header.number]

    @cached_property
    def filled(self) -> list[int]:
        return sorted({column for row in self.sample for column in row.filled})

    @cached_property
    def width(self) -> int:
        """A row with more cells has had its problem or its key split."""
        if self.header:
            return len(self.header.cells)
        widths = [len(row.cells) for row in self.sample] or [1]
        return max(widths) if self.parts_cleanly else median_high(widths)

    @property
    def parts_cleanly(self) -> bool:
        """Whether what parts the cells is never found within one."""
        return self.table.delimiter in ("", "\t")

    @cached_property
    def problem(self) -> tuple[int, ...]:
        """One column or, where a benchmark keeps the story and its question apart, two."""
        named = names.problem_columns(self.headings)
        keys = names.key_columns(self.headings)
        others = [c for c in self.filled if c not in keys and not self.holds_labels(c)]
        if candidates := [column for column in named if column in others]:
            column = max(candidates, key=lambda column: self.readable((column,)) > 0)
        elif others:
            # A key such as 3/4 can be read as a problem too, so one more readable row is no proof.
            enough = len(self.sample) / 2
            column = max(
                others, key=lambda c: (min(self.readable((c,)), enough), self.wordiness(c))
            )
        else:
            column = next(iter(named or self.filled), 0)
        for before in names.named(self.headings, names.BEFORE_THE_QUESTION):
            for after in names.named(self.headings, "question"):
                told = (self.asked(row.problem((before, after))) for row in self.sample)
                if self.domain.keys_are_values and any(q and q.expected is None for q in told):
                    return before, after
        return (column,)

    @cached_property
    def key(self) -> int | None:
        if named := [c for c in names.key_columns(self.headings) if c not in self.problem]:
            return max(named, key=lambda column: column in self.filled)
        after = [column for column in self.filled if max(self.problem) < column < self.width]
        if self.is_named:  # a column under an unknown heading must prove itself: it may be marks
            proven = [c for c in after if 2 * self.keyed(c, proven=True) > len(self.sample)]
            return next(iter(proven), None)
        scores = [self.keyed(column) for column in after]
        best = [c for c, score in zip(after, scores, strict=True) if score == max(scores)]
        return best[0] if len(best) == 1 or (best and self.keyed(best[0], proven=True)) else None

    @property
    def is_named(self) -> bool:
        return bool(names.problem_columns(self.headings))

    def asked(self, problem: str) -> Question | None:
        return tried(self.domain, problem)

    def has_truth(self, problem: str) -> bool:
        question = self.asked(problem)
        return question is not None and question.expected is not None

    def readable(self, columns: Sequence[int]) -> int:
        return sum(self.asked(row.problem(columns)) is not None for row in self.sample)

    def wordiness(self, column: int) -> int:
        return sum(len(re.sub(r"[\d.,\s]", "", row.text(column))) for row in self.sample)

    def keyed(self, column: int | None, proven: bool = False) -> int:
        """In how many sampled rows the column holds the true answer or, for a story, a number."""
        count = 0
        for row in self.sample:
            problem, key = row.problem(self.problem), row.text(column)
            if key and (question := self.asked(problem)):
                if question.expected is not None:
                    count += is_true(self.domain, question, key)
                elif not proven and self.could_end(problem):
                    count += not self.domain.keys_are_values or bool(by_decimal_mark(key))
        return count

    def could_end(self, problem: str) -> bool:
        """A story has commas and spaces of its own, and no truth to tell where its key begins."""
        is_story = self.domain.keys_are_values and not self.parts_cleanly
        return not is_story or bool(SENTENCE_END.search(problem))

    def holds_labels(self, column: int) -> bool:
        if self.domain.keys_are_values:  # a bare number is never a problem
            cells = (row.problem((column,)) for row in self.sample)
            return all(LABEL.fullmatch(text) or BARE_NUMBER.fullmatch(text) for text in cells)
        return self.counts_up(column) and len(self.filled) > 1 + (not self.header)

    def counts_up(self, column: int) -> bool:
        labels = [LABEL.fullmatch(row.text(column)) for row in self.sample if len(row.filled) > 1]
        numbers = [int(label[1]) for label in labels if label]
        steady = all(after == before + 1 for before, after in pairwise(numbers))
        return steady and len(numbers) == len(labels) and (len(numbers) > 1 or numbers == [1])

    def rows(self) -> Iterator[Row]:
        """Every row but the header and the titles above it."""
        start = self.header.number if self.header else 0
        for row in self.table.rows():
            if row.number > start:
                if len(row.cells) > self.width and self.table.delimiter and self.overflows(row):
                    fault = "The row has more cells than the others; put each in quotes."
                    row = row._replace(fault=fault)
                yield row
            elif row.number < start and row not in self.titles:
                place = self.table.place(start)
                yield row._replace(fault=f"The row stands above the header on {place}; move it.")

    def overflows(self, row: Row) -> bool:
        return any(column >= self.width for column in row.filled)

    @cached_property
    def titles(self) -> list[Row]:
        def is_problem(row: Row) -> bool:
            cells = (row.problem((column,)) for column in row.filled)
            return any(map(self.has_truth, cells)) or bool(NOT_A_TITLE.search(row.whole))

        start = self.header.number if self.header else 0
        return [row for row in self.opening if row.number < start and not is_problem(row)]

    def name(self, column: int) -> str:
        heading = self.headings[column] if column < len(self.headings) else ""
        return heading or str(column + 1)

    def columns(self) -> Columns:
        used = [*self.problem, *([] if self.key is None else [self.key])]
        spelt = [heading.lower() for heading in self.headings]
        for name in (self.name(column).lower() for column in used):
            if spelt.count(name) > 1:
                raise Refusal(f"There is more than one {quoted(name)} column; rename all but one.")
        return Columns(
            self.table.part,
            " + ".join(map(self.name, self.problem)),
            None if self.key is None else self.name(self.key),
            tuple(self.name(column) for column in self.filled if column not in used),
        )


def texts(row: Row) -> list[str]:
    return [row.text(column) for column in range(len(row.cells))]


@lru_cache(maxsize=1024)
def tried(domain: Domain, problem: str) -> Question | None:
    try:
        question, _ = read_problem(domain, problem)
    except Refusal:
        return None
    return None if question.expected == NO_ANSWER else question
