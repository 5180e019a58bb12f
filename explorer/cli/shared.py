"""The options and the ways of printing that the commands have in common."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from explorer import catalog


def add_calculators(paths: list[Path] | None) -> None:
    for path in paths or []:
        catalog.add_calculator(path)


ModelName = Annotated[
    str, typer.Argument(metavar="MODEL", help="A name from 'list', or a checkpoint folder.")
]
Digits = Annotated[
    int | None, typer.Option(help="Operand width of a compiled model.  [default: 3; lookup: 2]")
]
Ops = Annotated[
    str | None, typer.Option(help="Operators of a compiled model, any of +-*.  [default: all]")
]
Calculators = Annotated[
    list[Path] | None,
    typer.Option(
        "--calculator",
        metavar="FILE.py",
        callback=add_calculators,
        help="Run this file and add its CALCULATOR to the catalog.",
    ),
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")]
Force = Annotated[bool, typer.Option("--force", help="Write into a folder that is not empty.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]


def print_json(document: object) -> None:
    typer.echo(json.dumps(document, indent=2))


def print_fields(fields: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(fields)
    else:
        print_table([(key.replace("_", " "), readable(value)) for key, value in fields.items()])


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        typer.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def readable(value: object) -> str:
    match value:
        case None:
            return "unknown"
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:,.4f}".rstrip("0").rstrip(".")
        case list():
            return ", ".join(map(readable, value))
    return str(value)
