"""`scaling`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from explorer import catalog
from explorer.calculators.calculator import WIDEST_PROJECTION
from explorer.cli.files import check_file, write_file
from explorer.cli.shared import (
    AsJson,
    Ops,
    Precision,
    ProgramFiles,
    print_json,
    print_table,
    readable,
)
from explorer.problems.arithmetic.problem import read_operators
from explorer.programs.program import Program
from explorer.programs.settings import PRECISION
from explorer.refusal import Refusal
from explorer.scaling.costs import as_csv, as_rows, as_table, costs, doublings, gaps

Largest = Mapping[str, int | None]  # by the name of a size, as far as it was given

LARGEST = 32
SHORT_HEADINGS = {
    "hidden_size": "hidden",
    "mlp_width": "mlp",
    "nonzero_parameters": "non-zero",
    "weight_bytes": "bytes",
    "max_new_tokens": "tokens",
    "sequential_steps": "steps",
    "cache_bytes": "cache",
}


def scaling(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[MODEL]...", help="Compiled models.  [default: the calculators]"),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write a CSV file.")] = None,
    digits: Annotated[
        int | None,
        typer.Option(min=1, max=WIDEST_PROJECTION, help="The widest operands.  [default: 32]"),
    ] = None,
    length: Annotated[
        int | None,
        typer.Option(min=1, help="Size programs, up to this length.  [default: 32]"),
    ] = None,
    ops: Ops = None,
    precision: Precision = None,
    by_stage: Annotated[bool, typer.Option("--by-stage", help="Add a row for each stage.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    program: ProgramFiles = None,
    as_json: AsJson = False,
) -> None:
    """Count the sizes of compiled models as their problems grow, without building one."""
    wanted = {"ops": None if ops is None else read_operators(ops)}
    wanted["precision"] = None if precision is None else PRECISION.read(precision, "a model")
    if out:
        check_file(out, force)
    largest = {"digits": digits, "length": length}
    sizes = {each: sizes_of(each, largest) for each in chosen(names, largest, ops)}
    found = [cost for each in sizes for cost in costs([each], sizes[each], **wanted)]
    left_out = [gap for each in sizes for gap in gaps([each], sizes[each], **wanted)]
    if not found:
        raise Refusal(left_out[0] if left_out else "None of these models takes such settings.")
    rows = as_rows(found, by_stage)
    if out:
        write_file(out, as_csv(rows), force)
        typer.echo(f"Wrote {len(rows):,} rows to {out}.", err=as_json)
    if as_json:
        print_json(rows)
    elif not out:
        keys, table = as_table(rows)
        headings = [SHORT_HEADINGS.get(key, key).upper() for key in keys]
        print_table([headings, *([cell(value) for value in row] for row in table)])
    for gap in left_out:
        typer.echo(gap, err=True)


def chosen(names: list[str] | None, largest: Largest, ops: str | None) -> list[Program]:
    """With no names: the calculators or, if a length is given, the programs that take one."""
    if not names:
        programs: list[Program] = []
        if largest["digits"] or ops or not largest["length"]:
            programs += catalog.calculators()
        return programs + [
            entry.program
            for entry in catalog.entries()
            if entry.group == "program" and entry.program
            if isinstance(entry.source, Program)  # from a file that was just given
            or (largest["length"] and entry.program.size.name == "length")
        ]
    programs = [catalog.program(name) for name in dict.fromkeys(names)]
    taken = {setting for each in programs for setting in each.values()}
    for setting, value in {**largest, "ops": ops}.items():
        if value and setting not in taken:
            raise Refusal(f"There is no --{setting} for {' or '.join(names)}; leave it out.")
    return programs


def sizes_of(program: Program, largest: Largest) -> Sequence[int]:
    """Every width, but lengths by doubling, since they run to thousands."""
    size = program.size
    top = largest.get(size.name) or (LARGEST if size.name in largest else size.default)
    if size.name == "digits":
        return range(1, top + 1)
    return doublings(min(top, size.largest_counted))


def cell(value: object) -> str:
    """A projected size can have over a hundred digits. CSV and JSON keep them all."""
    return f"{value:.2e}" if isinstance(value, int) and value >= 10**12 else readable(value)
