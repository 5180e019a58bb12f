"""The `carrylab` command. Each command checks its input before it imports torch."""

import io
import sys
from collections.abc import Sequence
from typing import NoReturn

import typer

from explorer.cli import app, figure, homework, models, scaling, train, verify
from explorer.refusal import Refusal

BAD_INPUT = 2

cli = typer.Typer(
    help="See what a transformer pays to do arithmetic.",
    add_completion=False,
    rich_markup_mode=None,
)
cli.command("app")(app.app)
cli.command("list")(models.list_models)
cli.command("compile")(models.compile_program)
# A problem such as -5+3 is not an option: it must reach the parser, which says what is wrong.
cli.command("run", context_settings={"ignore_unknown_options": True})(models.run)
cli.command("verify")(verify.verify)
cli.command("train", context_settings={"ignore_unknown_options": True})(train.train)
cli.command("export")(models.export)
cli.command("figure", context_settings={"ignore_unknown_options": True})(figure.figure)
cli.command("scaling")(scaling.scaling)
cli.command("challenges")(homework.list_challenges)
cli.command("grade")(homework.grade)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a file's text, on any console
    try:
        # Left to itself, typer expands the * of a product into file names on Windows.
        status = typer.main.get_command(cli).main(
            arguments or ["--help"], "carrylab", standalone_mode=False, windows_expand_args=False
        )
    except Refusal as refusal:
        refuse(str(refusal))
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "carrylab")
        refuse(f"{error.format_message().rstrip('.')}; see '{command} --help'.")
    except OSError as error:
        refuse(f"{error.strerror or error}: {error.filename or 'a file'}; check the path and disk.")
    sys.exit(status or 0)


def refuse(message: str) -> NoReturn:
    typer.echo("carrylab: " + " ".join(message.split()), err=True)
    sys.exit(BAD_INPUT)
