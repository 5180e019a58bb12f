"""Files of problems. `text`, `records` and `workbook` make tables, `layout` finds the problems
and the keys in a table, and `problem_file` turns its rows into questions."""

from explorer.problems.files.problem_file import MAX_BYTES, ProblemFile, RowNote
from explorer.problems.files.summary import FileSummary
from explorer.problems.files.table import FORMATS

__all__ = ["FORMATS", "MAX_BYTES", "FileSummary", "ProblemFile", "RowNote"]
