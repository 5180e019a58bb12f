"""The sheets of an .xlsx workbook as tables. No formula is ever worked out here."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from explorer.problems.files.table import FORMATS, MOST_UNPACKED, Cell, Row, Stored, Table
from explorer.refusal import Refusal

TYPED_SUM = re.compile(r"=([0-9 .()%]*[-+*/^][-+*/^0-9 .()%]*)")
AS_TEXT = "format the column as text, and type it again."


def workbook_tables(data: bytes) -> list[Table]:
    from openpyxl import load_workbook  # slow to import

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
                raise Refusal(f"It unpacks to over {MOST_UNPACKED >> 20} MB; split it.")
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            values, formulas = (
                load_workbook(io.BytesIO(data), read_only=True, data_only=only).worksheets
                for only in (True, False)
            )
            return [
                Table(
                    list(rows(sheet, typed)).__iter__,
                    part=sheet.title,
                    unit="row",
                    hidden=sheet.sheet_state != "visible",
                )
                for sheet, typed in zip(values, formulas, strict=True)
            ]
    except Refusal:
        raise
    except Exception:  # openpyxl has no one error for a file that it cannot read
        raise Refusal(f"It is damaged, or not a workbook; save it as {FORMATS}.") from None


def rows(values: Any, formulas: Any) -> Iterator[Row]:
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # some programs state them wrongly, and rows would be lost
    both = zip(values.iter_rows(), formulas.iter_rows(values_only=True), strict=True)
    for number, (cells, typed) in enumerate(both, start=1):
        if cells and (row := Row(number, list(map(cell, cells, typed)))).filled:
            yield row


def cell(saved: Any, typed: object) -> Cell:
    value = saved.value
    formula = typed if isinstance(typed, str) and typed != value else ""
    typed_sum = found[1] if (found := TYPED_SUM.fullmatch(formula)) else ""
    if value is None:
        fault = "The formula has no saved value; open the workbook, and save it again."
        return Stored(formula, typed_sum, fault) if formula and saved.data_type == "n" else ""
    if isinstance(value, str | bool):
        return str(value)
    if not isinstance(value, int | float):
        return Stored(
            str(value), fault=f"The spreadsheet made the cell a date or a time; {AS_TEXT}"
        )
    return Stored(as_shown(value, saved.number_format or ""), typed_sum)


def as_shown(value: float, number_format: str) -> str:
    """With every digit that a spreadsheet keeps, and with the zeros and the % that it shows.

    >>> as_shown(123, "0000"), as_shown(0.25, "0%"), as_shown(0.1 + 0.2, "0.0")
    ('0123', '25%', '0.3')
    """
    if number_format.endswith("%"):
        return f"{100 * value:.15g}%"
    if abs(value) >= 1e15:
        return f"{value:.14e}"
    is_padded = re.fullmatch("0+", number_format) and value == int(value)
    return f"{value:.15g}".zfill(len(number_format) if is_padded else 0)
