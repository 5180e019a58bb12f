"""The options and the ways of printing that the commands have in common."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from explorer import catalog
from explorer.challenges import add_challenge
from explorer.collector import import_for_good
from explorer.problems.typed import quoted
from explorer.programs.program import Given
from explorer.refusal import Refusal

if TYPE_CHECKING:
    from explorer.runtime.model import Model


def add_programs(paths: list[Path] | None) -> None:
    for path in paths or []:
        catalog.add_program(path)


def add_challenges(paths: list[Path] | None) -> None:
    for path in paths or []:
        add_challenge(path)


ModelName = Annotated[
    str, typer.Argument(metavar="MODEL", help="A name from 'list', or a checkpoint folder.")
]
Digits = Annotated[
    int | None, typer.Option(help="Operand width of a calculator.  [default: 3; lookup: 2]")
]
Ops = Annotated[
    str | None, typer.Option(help="Operators of a calculator, any of +-*.  [default: all]")
]
Length = Annotated[
    int | None, typer.Option(help="The most symbols in a program's problem.  [default: 32]")
]
Precision = Annotated[
    str | None,
    typer.Option(
        metavar="FORMAT", help="Compile for float32, float16 or bfloat16.  [default: float32]"
    ),
]
OtherSettings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="A setting that a program names itself."),
]
ProgramFiles = Annotated[
    list[Path] | None,
    typer.Option(
        "--program",
        "--calculator",
        metavar="FILE.py",
        callback=add_programs,
        help="Run this file and add its PROGRAM or CALCULATOR to the catalog.",
    ),
]
ChallengeFiles = Annotated[
    list[Path] | None,
    typer.Option(
        "--challenge",
        metavar="FILE.py",
        callback=add_challenges,
        help="Run this file and add its CHALLENGE to the Workbench's.",
    ),
]
ToolName = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Send word-tool's + - * calls to this compiled model, built with --digits and --ops.",
    ),
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")]
Overwrite = Annotated[bool, typer.Option("--force", help="Write into a folder that is not empty.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]


@cache
def import_runtime() -> None:
    """Torch and transformers take seconds, so a command calls this once its input has passed."""
    import_for_good("explorer.runtime.compiled")


def settings_from(others: list[str] | None, **named: Given) -> dict[str, Any]:
    """Those that were given, by their options or by `--set`."""
    settings = {name: value for name, value in named.items() if value is not None}
    for setting in others or []:
        name, equals, value = map(str.strip, setting.partition("="))
        if not (name and equals) or name in settings:
            raise Refusal(f"--set takes NAME=VALUE, once for each name, not {quoted(setting)}.")
        settings[name] = int(value) if value.isdecimal() and len(value) < 10 else value
    return settings


def choose_with_tool(model: str, settings: Mapping[str, Any], tool: str | None) -> catalog.Choice:
    if tool is None:
        return catalog.choose(model, **settings)
    caller = catalog.choose(model)
    if not caller.domain.uses_tool:
        raise Refusal(f"{caller.name} calls no tool; leave out --tool, or choose word-tool.")
    called = catalog.choose(catalog.program(tool).name, **settings)
    if not called.domain.keys_are_values:
        raise Refusal(f"{called.name} does no arithmetic; choose a tool such as expression.")

    def load() -> "Model":
        from explorer.runtime.compiled_tool import calling

        return calling(caller.load(), called.load())

    return replace(caller, load=load)


def print_json(document: object) -> None:
    typer.echo(json.dumps(document, indent=2))


def print_fields(fields: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(fields)
    else:
        rows = [
            (key.replace("_", " ") if number == 0 else "", line)
            for key, value in fields.items()
            for number, line in enumerate(readable(value).split("\n"))
        ]
        print_table(rows)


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
