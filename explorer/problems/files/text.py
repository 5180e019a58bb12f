"""Plain text as a table: one problem a line, or columns as spreadsheets save and paste them."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest

from explorer.problems.domain import Domain
from explorer.problems.files.headings import key_columns
from explorer.problems.files.layout import Layout
from explorer.problems.files.table import FORMATS, Row, Table
from explorer.problems.typed import join_thousands
from explorer.refusal import Refusal

WIDE_GAP, ANY_GAP = re.compile(r"\s{2,}"), re.compile(r"\s+")
GAP_BETWEEN_NUMBERS = re.compile(r"(?<=[0-9?])\s+(?=-?[0-9])")  # a tab that became one space
GOES_ON_FROM_A_NUMBER = re.compile(r"000|-|[0-9]+/")  # 1 000 + 5, 1 -2, 1 1/2
# The line under the header of a Markdown table, and Excel's hint above a header.
RULE = re.compile(r"\|? ?:?-{2,}:? ?\|[-:| ]*|sep=.")
CODE_FENCE = re.compile(r"^```[a-z]*(?=\r?$)", re.MULTILINE)  # around what was copied from a page
KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports stop Excel from dropping a leading zero


def decode(data: bytes, formats: str = FORMATS) -> str:
    from bs4 import UnicodeDammit  # slow to import

    # Given nothing at all, it would log that characters were replaced.
    text = (
        UnicodeDammit(data or b"\n", user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    )
    other_formats = (b"PK\x03\x04", b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")
    if data.startswith(other_formats) or text[:1000].count("\0") > 3:
        raise Refusal(f"It is not a plain text file; save it as {formats}.")
    return CODE_FENCE.sub("", text)


def lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        if (line := line.strip()) and not RULE.fullmatch(line[:200]):
            yield number, line


def text_layout(text: str, name: str, domain: Domain) -> Layout:
    """Of the ways to split the lines, the one that makes most sense of them."""
    whole = Layout(Table(partial(whole_lines, text)), domain)
    tab, semicolon, bar, comma = (
        Layout(Table(partial(delimited, text, mark), delimiter=mark), domain) for mark in "\t;|,"
    )
    is_csv = name.lower().endswith((".csv", ".tsv"))
    if is_csv and all(len(row.cells) == 1 for row in comma.opening):
        whole = comma  # a lone column, whose quoted cells may hold line breaks

    split = [layout for layout in (tab, semicolon, bar, comma) if has_columns(layout)]
    headed = [s for s in split if is_headed(s)]
    if headed:
        return max(headed, key=lambda layout: len(list(filter(None, layout.headings))))

    # These marks also stand within problems, so a split must be borne out by the rows.
    gaps = [
        Layout(Table(partial(spaced, text, gap), delimiter=" "), domain)
        for gap in (WIDE_GAP, GAP_BETWEEN_NUMBERS if domain.keys_are_values else ANY_GAP)
    ]
    doubtful = [s for s in (comma, *gaps) if has_columns(s) and is_borne_out(s, whole)]
    if domain.keys_are_values:
        pairs = Layout(Table(partial(paired, text), ("odd lines", "even lines")), domain)
        are_keys = pairs.problem == (0,) and not any("=" in row.text(1) for row in pairs.sample)
        doubtful += [pairs] if are_keys and 2 * pairs.keyed(1) > len(pairs.sample) else []
    sure = [s for s in split if s is not comma or (is_csv and not could_be_thousands(s))]
    # If every key is wrong, a tab still parts columns, and a comma may well be part of a problem.
    candidates = [s for s in sure if s is tab] + doubtful + [whole] + sure
    if not domain.keys_are_values and whole.readable(whole.problem):
        candidates = [s for s in candidates if s in (tab, whole) or not is_list_of_symbols(s)]
    best = max(candidates, key=lambda s: (s.keyed(s.key), s.readable(s.problem)))
    if best is whole and is_csv and comma in split and domain.keys_are_values and not whole.header:
        raise Refusal(
            "Its commas may part columns or stand within problems; add a header row, "
            "such as problem,answer."
        )
    return best


def has_columns(layout: Layout) -> bool:
    if layout.header and len(layout.header.filled) > 1:
        return True
    split = sum(len(row.cells) > 1 for row in layout.sample)
    return split > 0 and (layout.table.delimiter == "\t" or 2 * split >= len(layout.sample))


def is_headed(layout: Layout) -> bool:
    if key_columns(layout.headings):
        return len(layout.headings) > 1
    return layout.is_named and len(layout.filled) > 1


def is_list_of_symbols(layout: Layout) -> bool:
    """As in 3,1,4,1, which is one problem."""
    return all(len(row.text(column)) == 1 for row in layout.sample for column in row.filled)


def is_borne_out(layout: Layout, whole: Layout) -> bool:
    keyed, readable = layout.keyed(layout.key), layout.readable(layout.problem)
    is_spaced = layout.table.delimiter == " "
    is_numbered = layout.counts_up(0) and len(layout.sample) > 1
    if is_spaced and not layout.domain.keys_are_values and layout.width > 2 + is_numbered:
        return False  # symbols in groups, of which one may look like the answer
    if 2 * keyed >= len(layout.sample) > 0:
        return True
    if is_spaced and is_numbered and layout.sample[0].text(0) == "1":
        goes_on = (GOES_ON_FROM_A_NUMBER.match(row.text(1)) for row in layout.sample)
        return readable > 0 and not all(goes_on)
    return keyed > 0 and readable > whole.readable(whole.problem) and not could_be_thousands(layout)


def could_be_thousands(layout: Layout) -> bool:
    """As in 12+34,460."""
    mark = layout.table.delimiter
    seams = (
        f"{row.text(column)}{mark}{row.text(column + 1)}"
        for row in layout.sample
        for column in range(len(row.cells) - 1)
    )
    return all(join_thousands(seam, mark) != seam for seam in seams)


def whole_lines(text: str) -> Iterator[Row]:
    for number, line in lines(text):
        in_quotes = line[0] == '"' and re.fullmatch(r'"([^"]*)"', line)
        yield Row(number, (in_quotes[1] if in_quotes else line,))


def spaced(text: str, gap: re.Pattern[str]) -> Iterator[Row]:
    return (Row(number, gap.split(line)) for number, line in lines(text))


def paired(text: str) -> Iterator[Row]:
    """A problem on one line, and its answer on the next."""
    each = lines(text)
    for (number, problem), (_, key) in zip_longest(each, each, fillvalue=(0, "")):
        yield Row(number, (problem, key))


def delimited(text: str, delimiter: str) -> Iterator[Row]:
    trimmed = (line.rstrip(" \n") + "\n" for line in io.StringIO(text, newline=None))
    reader = csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            joined = delimiter.join(cells)
            if "".join(cells).strip() and not RULE.fullmatch(joined[:200]):
                if '="' in joined:
                    cells = [m[1] if (m := KEPT_AS_TEXT.fullmatch(c)) else c for c in cells]
                yield Row(number, cells)
            number = reader.line_num + 1
    except csv.Error:
        raise Refusal(
            f"Line {number} has a cell that is too long, or a quotation mark out of place; "
            "mend that line."
        ) from None
