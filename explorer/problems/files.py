"""A file of problems as questions for any domain, with a note on each row that went amiss."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, Self

from explorer.problems.domain import Domain, Question
from explorer.problems.rows import FORMATS, Row, decode, read_rows
from explorer.problems.typed import MAX_CHARACTERS, join_thousands, quoted, tidy
from explorer.refusal import Refusal

MAX_BYTES = 20 * 2**20
NOTED_CHARACTERS = 200
NUMBER = re.compile(r"(-?)\$?0*([0-9]+)(?:[.,]([0-9]*?)0*)?")
FRACTION = re.compile(r"-?[0-9]+(\.[0-9]+|/0*[1-9][0-9]*)?")
MIXED_NUMBER = re.compile(r"(-?)([0-9]+) ([0-9]+/0*[1-9][0-9]*)")
WORD = r"(?<![a-zA-Z])(?!rem(?:ainder)? ?[0-9])[a-zA-Z]{3}"  # but for that of "20 remainder 5"
EXPONENT = re.compile(r"-?[0-9]\.?[0-9]*[eE][-+]?[0-9]{1,2}")  # as spreadsheets write 1.275E+03


class RowNote(NamedTuple):
    line: int
    text: str
    reason: str


class ProblemFile:
    """Iterate for the questions. A whole pass leaves `skipped` and `errors` complete.

    Rows are read as they are needed, so a large file costs little more memory than its text.
    """

    def __init__(self, data: bytes, name: str, domain: Domain) -> None:
        if len(data) > MAX_BYTES:
            raise Refusal(
                f"{name} is larger than {MAX_BYTES >> 20} MB; split it into smaller files."
            )
        self.name, self.domain, self.text = name, domain, decode(data, name)
        self.rows = sum(1 for _ in read_rows(self.text, name))
        self.skipped: list[RowNote] = []  # unreadable, or outside the domain
        self.errors: list[RowNote] = []  # the file's own answer is wrong
        if not self.rows:
            raise Refusal(f"{name} holds no problems; put one on each line, as {FORMATS}.")
        if next(iter(self), None) is None:
            line, _, reason = self.skipped[0]
            raise Refusal(
                f"No row of {name} can be run ({self.rows:,} read). Line {line}: {reason}"
            )

    @classmethod
    def open(cls, path: Path, domain: Domain) -> Self:
        try:
            with path.open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise Refusal(f"{path} cannot be read ({error.strerror}); check the path.") from None
        return cls(data, path.name, domain)

    def __iter__(self) -> Iterator[Question]:
        self.skipped, self.errors = [], []
        for row in read_rows(self.text, self.name):
            try:
                question = self.question(row)
            except Refusal as refusal:
                self.skipped.append(note(row, str(refusal)))
            else:
                yield question

    def __len__(self) -> int:
        return self.rows

    def question(self, row: Row) -> Question:
        if row.fault:
            raise Refusal(row.fault)
        # A spreadsheet keeps 12-4 from becoming a date if an apostrophe stands before it.
        problem, inline_answer = split_answer(tidy(row.problem.removeprefix("'")))
        question = self.domain.read(problem)
        answer = plain_answer(row.answer) or plain_answer(inline_answer)
        if question.expected is None:
            if not FRACTION.fullmatch(answer):
                cause = f"The answer {quoted(answer)} is not a number" if answer else "No answer"
                raise Refusal(f"{cause}; this model is scored against the file's answers.")
            return question._replace(expected=answer)
        if answer and not self.is_true(answer, question, question.expected):
            reason = f"The file says {quoted(answer)}, but the true answer is {question.expected}."
            self.errors.append(note(row, reason))
        return question

    def is_true(self, answer: str, question: Question, expected: str) -> bool:
        return same_answer(answer, expected) or any(
            same_answer(answer, spelling) for spelling in self.domain.other_spellings(question)
        )


def note(row: Row, reason: str) -> RowNote:
    return RowNote(row.line, row.problem[:NOTED_CHARACTERS], reason)


def split_answer(text: str) -> tuple[str, str]:
    """An equals sign starts the answer unless words or a question mark follow it.

    >>> split_answer("125/6 = q=20 r=5"), split_answer("1+2=?")
    (('125/6 ', ' q=20 r=5'), ('1+2=?', ''))
    """
    if sign := re.search(rf"(?<=.)=(?!.*(?:{WORD}|\?))", text):
        return text[: sign.start()], text[sign.end() :].strip("_")
    return text, ""


def plain_answer(answer: str) -> str:
    """
    >>> plain_answer("So she has 1,200.\\n#### $1,200.50"), plain_answer("−007.0")
    ('1200.5', '-7')
    """
    try:
        answer = tidy(answer.rpartition("####")[2][:MAX_CHARACTERS]).removeprefix("'")
    except Refusal:
        return ""
    if EXPONENT.fullmatch(answer):
        answer = f"{Decimal(answer):f}"
    answer = re.sub(r"^(-?\$?)(?=\.[0-9])", r"\g<1>0", answer)
    if number := NUMBER.fullmatch(join_thousands(answer)):
        sign, whole, decimals = number.groups()
        return sign + whole + (f".{decimals}" if decimals else "")
    return answer


def same_answer(first: str, second: str) -> bool:
    return meaning(first) == meaning(second)


def meaning(answer: str) -> Fraction | str:
    """
    >>> meaning("-1 3/4"), meaning("- 1.75"), meaning("20 R 5")
    (Fraction(-7, 4), Fraction(-7, 4), '20r5')
    """
    if mixed := MIXED_NUMBER.fullmatch(answer):
        sign, whole, part = mixed.groups()
        return Fraction(sign + whole) + Fraction(sign + part)
    text = answer.replace(" ", "").lower()
    return Fraction(text) if FRACTION.fullmatch(text) else text
