"""How a file was read, in the words that the command and the pages both show."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from explorer.problems.files.layout import Columns
from explorer.problems.typed import quoted

MOST_LISTED = 8


class FileSummary(NamedTuple):
    name: str
    columns: tuple[Columns, ...]  # for each sheet or list that was read
    asked: int
    keys: int  # how many of the rows asked had one
    remarks: tuple[str, ...]

    def about_columns(self) -> list[str]:
        several = len(self.columns) > MOST_LISTED
        more = [f"{len(self.columns) - MOST_LISTED:,} more parts were read."] if several else []
        return [*filter(None, map(described, self.columns[:MOST_LISTED])), *more]

    def about_keys(self) -> list[str]:
        if not self.keys:
            return [
                "No key was found, so no answer of the file's was checked; "
                "head a column 'answer', or end each problem with = and its answer."
            ]
        if self.keys < self.asked:
            return [f"No key was found for {self.asked - self.keys:,} of {self.asked:,} problems."]
        return []

    def sentences(self) -> list[str]:
        columns = self.about_columns() or ["Each line was read as one problem."]
        return [*columns, *self.about_keys(), *self.remarks]

    def results(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "columns": [columns._asdict() for columns in self.columns],
            "keys_found": self.keys,
            "notes": self.sentences(),
        }


def described(columns: Columns) -> str:
    """
    >>> described(Columns("Week 1", "Question", "3", ("Name",)))
    "In 'Week 1', problems are from column 'Question' and keys from column 3. Not used: 'Name'."
    """
    part, problem, key, unused = columns
    if columns == ("", "1", None, ()):
        return ""
    opening = f"In {quoted(part)}, problems" if part else "Problems"
    keys = f" and keys from column {shown(key)}" if key else ""
    rest = f" Not used: {listed(unused)}." if unused else ""
    return f"{opening} are from column {shown(problem)}{keys}.{rest}"


def shown(name: str) -> str:
    return name if name.isdecimal() else quoted(name, 40)


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_LISTED:,} more" if len(names) > MOST_LISTED else ""
    return ", ".join(map(shown, names[:MOST_LISTED])) + more
