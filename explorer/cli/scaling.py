"""`scaling`."""

from pathlib import Path
from typing import Annotated

import typer

from explorer import catalog
from explorer.calculators.calculator import WIDEST_PROJECTION
from explorer.cli.shared import AsJson, Ops, ProgramFiles, print_json, print_table, readable
from explorer.problems.arithmetic.problem import OPERATORS, read_operators
from explorer.refusal import Refusal
from explorer.runtime.folders import check_destination, staged
from explorer.scaling.costs import as_csv, as_rows, costs, gaps

SHORT_HEADINGS = {
    "hidden_size": "hidden",
    "mlp_width": "mlp",
    "nonzero_parameters": "non-zero",
    "max_new_tokens": "tokens",
    "sequential_steps": "steps",
    "cache_bytes": "cache",
}


def scaling(
    out: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write a CSV file.")] = None,
    digits: Annotated[
        int, typer.Option(min=1, max=WIDEST_PROJECTION, help="The widest operands to size.")
    ] = 32,
    ops: Ops = None,
    by_stage: Annotated[bool, typer.Option("--by-stage", help="Add a row for each stage.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    program: ProgramFiles = None,
    as_json: AsJson = False,
) -> None:
    """Size every calculator at every width, without building one."""
    ops = OPERATORS if ops is None else read_operators(ops)
    if out:
        check_file(out, force)
    calculators, widths = catalog.calculators(), range(1, digits + 1)
    rows = as_rows(costs(calculators, widths, ops), by_stage)
    if out:
        file = out.resolve()
        check_file(out, force)  # again, since the planning took a while
        with staged(file.parent, force=True, marker=None) as new:
            (new / file.name).write_bytes(as_csv(rows))
        typer.echo(f"Wrote {len(rows):,} rows to {out}.", err=as_json)
    if as_json:
        print_json(rows)
    elif not out:
        headings = [SHORT_HEADINGS.get(key, key).upper() for key in rows[0]]
        print_table([headings, *([cell(value) for value in row.values()] for row in rows)])
    for gap in gaps(calculators, widths, ops):
        typer.echo(gap, err=True)


def check_file(file: Path, force: bool) -> None:
    if file.exists() and not file.is_file():
        raise Refusal(f"{file} is not a file; give --out a name such as scaling.csv.")
    if file.exists() and not force:
        raise Refusal(f"The file {file} already exists; choose another name, or add --force.")
    check_destination(file.resolve().parent, force=True)


def cell(value: object) -> str:
    """A projected size can have over a hundred digits. CSV and JSON keep them all."""
    return f"{value:.2e}" if isinstance(value, int) and value >= 10**12 else readable(value)
