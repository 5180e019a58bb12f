"""The one list of models. Nothing here imports torch until weights are asked for."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING
from zlib import crc32

from explorer.calculators.calculator import Calculator, mistake_in
from explorer.compiler.plan import Plan
from explorer.compiler.sizes import FLOAT_BYTES, measure
from explorer.paths import SHIPPED_MODELS
from explorer.problems.domain import Domain
from explorer.problems.typed import quoted
from explorer.refusal import Refusal
from explorer.runtime.manifest import check_folder
from explorer.training.task import Recipe, Task

if TYPE_CHECKING:
    from explorer.runtime.compiled import CompiledModel
    from explorer.runtime.model import Model

# Each is imported when it is first needed.
CALCULATORS = {
    "ripple": "explorer.calculators.ripple:CALCULATOR",
    "lookahead": "explorer.calculators.lookahead:CALCULATOR",
    "scratchpad": "explorer.calculators.scratchpad:CALCULATOR",
    "lookup": "explorer.calculators.lookup:CALCULATOR",
    "reversed-adder": "explorer.calculators.reversed_adder:CALCULATOR",
}
TASKS = {
    "trained-adder": "explorer.training.adder:AdderTask",
    "trained-scratchpad": "explorer.training.school:SchoolTask",
    "word-direct": "explorer.training.words:WordDirectTask",
    "word-tool": "explorer.training.words:WordToolTask",
}

MEMORY_CAP = 2_000_000_000  # bytes of weights
# Paths of users' calculator files, in the environment so that the app and its workers get them.
CALCULATOR_FILES = "CARRYLAB_CALCULATORS"

Entry = Calculator | Task[Recipe]  # both have a name, pays_with and a summary


def names() -> list[str]:
    return [*CALCULATORS, *own_calculators(), *TASKS]


def kind(name: str) -> str:
    return "trained" if name in TASKS else "compiled"


def entry(name: str) -> Entry:
    return task(name) if name in TASKS else calculator(name)


def calculators() -> list[Calculator]:
    return [calculator(name) for name in names() if name not in TASKS]


def calculator(name: str) -> Calculator:
    if name in CALCULATORS:
        found: Calculator = resolve_name(CALCULATORS[name])
        return found
    own = own_calculators()
    if name not in own:
        choices = ", ".join([*CALCULATORS, *own])
        raise Refusal(f"{quoted(name)} is not a compiled model; choose one of {choices}.")
    return own[name]


def task(name: str) -> Task[Recipe]:
    """The task with the recipe that made the shipped weights."""
    if name not in TASKS:
        raise Refusal(f"{quoted(name)} is not a trained model; choose one of {', '.join(TASKS)}.")
    found: Task[Recipe] = resolve_name(TASKS[name])()
    return found


def shipped_folder(name: str) -> Path:
    folder = SHIPPED_MODELS / task(name).name  # importing the task defines its kind of problems
    if not folder.is_dir():
        raise Refusal(
            f"The weights of {name} are missing from this installation; reinstall Carry Lab, "
            f"or make them with: carrylab train {name} --out DIR"
        )
    return folder


@dataclass(frozen=True)
class Choice:
    """A model that has passed every check, and whose weights are not yet loaded."""

    name: str
    domain: Domain
    parameters: int
    load: Callable[[], "Model"]


def load(
    name_or_folder: str | Path,
    digits: int | None = None,
    ops: str | None = None,
    memory_cap: int = MEMORY_CAP,
) -> "Model":
    """A new model, compiled now or read from its folder. Nobody else holds it."""
    return choose(name_or_folder, digits, ops, memory_cap).load()


def choose(
    name_or_folder: str | Path,
    digits: int | None = None,
    ops: str | None = None,
    memory_cap: int = MEMORY_CAP,
) -> Choice:
    if isinstance(name_or_folder, str) and name_or_folder in names():
        if name_or_folder in TASKS:
            return choose_folder(shipped_folder(name_or_folder), digits, ops, memory_cap)
        return choose_calculator(calculator(name_or_folder), digits, ops, memory_cap)
    if not str(name_or_folder) or not os.path.exists(name_or_folder):  # noqa: PTH110 (never raises)
        raise Refusal(
            f"There is no model or folder called {quoted(str(name_or_folder), 200)}; "
            f"choose one of {', '.join(names())}, or a folder written by train or export."
        )
    for name in names():
        entry(name)  # the folder may be for any of their kinds of problem
    return choose_folder(Path(name_or_folder), digits, ops, memory_cap)


def choose_calculator(
    chosen: Calculator, digits: int | None, ops: str | None, memory_cap: int
) -> Choice:
    digits = chosen.default_digits if digits is None else digits
    ops = chosen.operators if ops is None else ops
    plan, domain = chosen.plan(digits, ops), chosen.domain(digits, ops)
    parameters = measure(plan).parameters
    check_memory(f"{chosen.name} at {digits} digits", parameters, memory_cap, "fewer digits")
    return Choice(chosen.name, domain, parameters, partial(build, chosen.name, plan, domain))


def choose_folder(folder: Path, digits: int | None, ops: str | None, memory_cap: int) -> Choice:
    manifest, parameters = check_folder(folder)
    for option, value in (("digits", digits), ("ops", ops)):
        if value is not None and value != getattr(manifest.domain, option, None):
            raise Refusal(
                f"The weights of {manifest.name} are already made, and --{option} cannot change "
                "them; leave it out."
            )
    check_memory(manifest.name, parameters, memory_cap, "a smaller model")
    return Choice(manifest.name, manifest.domain, parameters, partial(read_folder, folder))


def check_memory(what: str, parameters: int, memory_cap: int, remedy: str) -> None:
    if parameters * FLOAT_BYTES > memory_cap:
        raise Refusal(
            f"{what} has {parameters:,} parameters, which need "
            f"{parameters * FLOAT_BYTES / 1e6:,.0f} MB, over the memory cap of "
            f"{memory_cap / 1e6:,.0f} MB; choose {remedy}."
        )


def build(name: str, plan: Plan, domain: Domain) -> "CompiledModel":
    from explorer.runtime.compiled import compile_model

    return compile_model(name, plan, domain)


def read_folder(folder: Path) -> "Model":
    from explorer.runtime import checkpoint

    return checkpoint.load(folder)


def add_calculator(path: Path) -> None:
    """Run a user's Python file, and list its `CALCULATOR` here and in child processes."""
    file = str(path.resolve())
    name = read_calculator(file).name
    if file not in calculator_files():
        if name in names():
            raise Refusal(f"There is already a model called {name}; rename the one in {path}.")
        os.environ[CALCULATOR_FILES] = os.pathsep.join([*calculator_files(), file])


def calculator_files() -> list[str]:
    return [file for file in os.environ.get(CALCULATOR_FILES, "").split(os.pathsep) if file]


def own_calculators() -> dict[str, Calculator]:
    return {found.name: found for found in map(read_calculator, calculator_files())}


@cache
def read_calculator(file: str) -> Calculator:
    if not Path(file).is_file():
        raise Refusal(f"There is no file {file}; give the path of a calculator's Python file.")
    spec = spec_from_file_location(f"carrylab_calculator_{crc32(os.fsencode(file)):x}", file)
    if spec is None or spec.loader is None:
        raise Refusal(f"{file} is not a Python file; its name must end in .py.")
    module = sys.modules[spec.name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise mistake_in(file, error) from error
    found = getattr(module, "CALCULATOR", None)
    if not isinstance(found, Calculator):
        raise Refusal(f"{file} defines no calculator; end it with CALCULATOR = Calculator(...).")
    return found
