"""The rows of a text, CSV, TSV or JSON Lines file, as people and spreadsheets save them."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from explorer.refusal import Refusal

PROBLEM_COLUMNS = ("problem", "question", "expression")  # the first one present is read
ANSWER_COLUMN = "answer"
DELIMITERS = "\t,;|"  # a lone column is read with the first, which keeps its commas
HEADER_SEARCH_LINES = 50
# A question, or a first cell that is two numbers and an operator.
NOT_A_TITLE = re.compile(r'\?|^"?\d+ *[-+*/×x÷−] *\d+"? *(?:[=,;|\t]|$)')
FORMATS = "text, CSV, TSV or JSON Lines"


class Row(NamedTuple):
    line: int
    problem: str
    answer: str = ""
    fault: str = ""  # why the row cannot be read


def decode(data: bytes, name: str) -> str:
    from bs4 import UnicodeDammit  # slow to import

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if data.startswith((b"PK\x03\x04", b"%PDF", b"{\\rtf")) or text[:1000].count("\0") > 3:
        raise Refusal(f"{name} is not a plain text file; save it as {FORMATS}, in UTF-8.")
    return text


def read_rows(text: str, name: str) -> Iterator[Row]:
    """Every row that is not blank. The contents decide the format, since names often lie."""
    opening = [line for _, line in islice(lines(text), HEADER_SEARCH_LINES)]
    if re.match(r'\s*\[\s*[{"]', text):
        raise Refusal(f"{name} is a JSON list; save it as JSON Lines, one object on each line.")
    if any(line.startswith("{") for line in opening[:3]):
        return (json_row(number, line) for number, line in lines(text))
    if header := find_header(text):
        return table_rows(text, name, header)
    if name.lower().endswith((".csv", ".tsv")) and re.search(r'[,;\t"]', text):
        raise Refusal(
            f"{name} has no column named problem, question or expression; add a header row."
        )
    return (text_row(number, line) for number, line in lines(text))


def lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        if line := line.strip():
            yield number, line


def text_row(number: int, line: str) -> Row:
    # Two columns pasted from a spreadsheet: the tab must not pass for a thousands separator.
    if columns := re.fullmatch(r"([^\t]*[0-9=?]) *\t\s*(-?[0-9][^\t]*)", line[:2000]):
        return Row(number, columns[1], columns[2])
    return Row(number, line)


def json_row(number: int, line: str) -> Row:
    try:
        record = json.loads(line, parse_int=str, parse_float=str, parse_constant=str)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        return Row(number, line, fault="The line is not one whole JSON object.")
    values = {column_name(key): value for key, value in record.items()}
    problem, answer = values.get(problem_column(values)), values.get(ANSWER_COLUMN)
    if not isinstance(problem, str):
        return Row(number, line, fault="The line has no problem, question or expression text.")
    return Row(number, problem, "" if answer is None else str(answer))


class Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]


def find_header(text: str) -> Header | None:
    """Of the first lines that name a problem column, the fullest: a title may be 'Problems'."""
    headers = []
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        if number > HEADER_SEARCH_LINES:
            break
        for delimiter in DELIMITERS:
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))
            columns = list(map(column_name, cells))
            if problem_column(columns):
                headers.append(Header(number, delimiter, columns))
    return max(headers, key=lambda header: sum(map(bool, header.columns)), default=None)


def table_rows(text: str, name: str, header: Header) -> Iterator[Row]:
    columns = header.columns
    problem_key = problem_column(columns)
    for key in (problem_key, ANSWER_COLUMN):
        if columns.count(key) > 1:
            raise Refusal(f"{name} has more than one {key} column; rename all but one.")
    for number, line in takewhile(lambda row: row[0] < header.line, lines(text)):
        if NOT_A_TITLE.search(line[:2000]):
            fault = f"The row stands above the header on line {header.line}; move it below."
            yield Row(number, line, fault=fault)
    body = islice(io.StringIO(text, newline=None), header.line, None)
    trimmed = (line.rstrip(" \n") + "\n" for line in body)
    reader = csv.reader(trimmed, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    number = header.line + 1
    try:
        for cells in reader:
            values = dict(zip(columns, cells, strict=False))
            if "".join(cells[len(columns) :]).strip():
                fault = "The row has more cells than the header; put the problem in quotes."
                yield Row(number, header.delimiter.join(cells), fault=fault)
            elif "".join(cells).strip():
                yield Row(number, values.get(problem_key, ""), values.get(ANSWER_COLUMN, ""))
            number = header.line + reader.line_num + 1
    except csv.Error:
        raise Refusal(
            f"Line {number} of {name} has a cell that is too long or a stray quotation mark; "
            "mend that line."
        ) from None


def column_name(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip().lower().rstrip(":").removesuffix("s")


def problem_column(columns: Iterable[str]) -> str:
    present = set(columns)
    return next((name for name in PROBLEM_COLUMNS if name in present), "")
