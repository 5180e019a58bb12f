"""`train`."""

from argparse import ArgumentError, ArgumentParser, BooleanOptionalAction
from dataclasses import asdict
from typing import Annotated, Any

import typer

from explorer import catalog
from explorer.cli.shared import AsJson, Out, Overwrite, ProgramFiles, import_runtime, print_fields
from explorer.problems.typed import quoted
from explorer.refusal import Refusal
from explorer.training.history import HISTORY_FILE, History, check_run_destination
from explorer.training.task import Recipe, Task


def train(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A trained model from 'list'.")],
    out: Out,
    recipe: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="--OPTION VALUE",
            help="Changes to the recipe: --layers, --hidden-size, --mlp-size, --heads, --steps, "
            "--batch-size, --learning-rate, or any other field of the recipe in history.json.",
        ),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="For the weights and the examples.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in DIR.")] = False,
    device: Annotated[
        str, typer.Option(metavar="NAME", help="Where to train: cpu, or a GPU such as cuda.")
    ] = "cpu",
    force: Overwrite = False,
    program: ProgramFiles = None,
    as_json: AsJson = False,
) -> None:
    """Train a model from random weights."""
    task = catalog.task(model)
    check_run_destination(out, resume, force)
    if resume and (out / HISTORY_FILE).exists() and (begun := History.read(out)).name == model:
        task = task.as_begun(begun.recipe)  # no option need be repeated
    options = read_options(task, recipe or []) | ({} if seed is None else {"seed": seed})
    task = task.with_options(**options)
    catalog.check_memory(model, task.parameters, catalog.MEMORY_CAP, "a smaller size")

    import_runtime()
    from tqdm import tqdm

    from explorer.training import loop

    with tqdm(total=task.recipe.steps, unit=" steps", delay=1, mininterval=1, leave=False) as bar:

        def show(progress: loop.Progress) -> None:
            points = progress.history.points
            validation = f", validation {points[-1].accuracy:.1%}" if points else ""
            bar.set_postfix_str(f"loss {progress.loss:.4f}{validation}", refresh=False)
            bar.update(progress.history.step - bar.n)

        history = loop.train(task, out, resume=resume, force=force, device=device, report=show)
    result = {
        "folder": str(out),
        "parameters": history.parameters,
        "steps": history.step,
        "seconds": history.seconds,
        "validation_accuracy": history.best.accuracy if history.best else None,
    }
    print_fields(result, as_json)


def read_options(task: Task[Recipe], arguments: list[str]) -> dict[str, Any]:
    """Each field of the task's recipe is an option, so a new task needs no change here."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    flags = []
    for name, default in asdict(task.recipe).items():
        flags.append(flag := "--" + name.replace("_", "-"))
        if isinstance(default, bool):
            parser.add_argument(flag, action=BooleanOptionalAction)
        elif isinstance(default, tuple):
            parser.add_argument(flag, nargs="+", type=type(default[0]) if default else str)
        else:
            parser.add_argument(flag, type=type(default))
    try:
        given, unknown = parser.parse_known_args(arguments)
    except ArgumentError as error:
        raise Refusal(f"Bad {error}; see 'carrylab train --help'.") from None
    if unknown:
        raise Refusal(f"{task.name} has no option {quoted(unknown[0])}; it has {' '.join(flags)}.")
    return {k: tuple(v) if type(v) is list else v for k, v in vars(given).items() if v is not None}
