"""Problem files: text, CSV, TSV or JSON Lines, as people and spreadsheets save them."""

from typing import NamedTuple


class RowNote(NamedTuple):
    line: int
    text: str
    reason: str
