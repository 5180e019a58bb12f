"""From a name or a folder to a model. Every check is made before torch is imported."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.catalog.listing import entry, names, task
from explorer.compiler.plan import Plan
from explorer.paths import SHIPPED_MODELS
from explorer.problems.domain import Domain
from explorer.problems.typed import quoted
from explorer.programs.program import Program
from explorer.programs.settings import Values
from explorer.refusal import Refusal
from explorer.runtime.folders import read_whole
from explorer.runtime.manifest import check_folder
from explorer.sizes import FLOAT_BYTES, measure

if TYPE_CHECKING:
    from explorer.runtime.compiled import CompiledModel
    from explorer.runtime.model import Model

MEMORY_CAP = 2_000_000_000  # bytes of weights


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
    **settings: Any,
) -> "Model":
    """A new model, compiled now or read from its folder. Nobody else holds it."""
    return choose(name_or_folder, digits, ops, memory_cap, **settings).load()


def choose(
    name_or_folder: str | Path,
    digits: int | None = None,
    ops: str | None = None,
    memory_cap: int = MEMORY_CAP,
    **settings: Any,
) -> Choice:
    settings |= {"digits": digits, "ops": ops}
    if name_or_folder in names():
        if program := entry(str(name_or_folder)).program:
            return choose_program(program, memory_cap, **settings)
        return choose_folder(shipped_folder(str(name_or_folder)), memory_cap, **settings)
    if not str(name_or_folder) or not os.path.exists(name_or_folder):  # noqa: PTH110 (never raises)
        raise Refusal(
            f"There is no model or folder called {quoted(str(name_or_folder), 200)}; "
            f"choose one of {', '.join(names())}, or a folder written by train or export."
        )
    return choose_folder(Path(name_or_folder), memory_cap, **settings)


def choose_program(program: Program, memory_cap: int, /, **settings: Any) -> Choice:
    values = program.values(**settings)
    plan, domain = program.plan(**values), program.domain(**values)
    parameters, size = measure(plan).parameters, program.size
    check_memory(program.at(values[size.name]), parameters, memory_cap, f"fewer {size.unit}")
    return Choice(program.name, domain, parameters, partial(_build, program, values, plan, domain))


def choose_folder(folder: Path, memory_cap: int, /, **settings: Any) -> Choice:
    manifest, parameters = read_whole(folder, check_folder)
    made_with = {**manifest.domain.settings, "precision": manifest.precision}
    for name, value in settings.items():
        if value is not None and value != made_with.get(name):
            raise Refusal(
                f"The weights of {manifest.name} are already made, and --{name} cannot change "
                "them; leave it out."
            )
    check_memory(manifest.name, parameters, memory_cap, "a smaller model")
    program = entry(manifest.name).program if manifest.name in names() else None
    domain = program.with_truth(manifest.domain) if program else manifest.domain
    return Choice(manifest.name, domain, parameters, partial(_read_folder, folder, domain))


def shipped_folder(name: str) -> Path:
    folder = SHIPPED_MODELS / task(name).name
    if not folder.is_dir():
        raise Refusal(
            f"The weights of {name} are missing from this installation; reinstall Carry Lab, "
            f"or make them with: carrylab train {name} --out DIR"
        )
    return folder


def check_memory(what: str, parameters: int, memory_cap: int, remedy: str) -> None:
    if parameters * FLOAT_BYTES > memory_cap:
        raise Refusal(
            f"{what} has {parameters:,} parameters, which need "
            f"{parameters * FLOAT_BYTES / 1e6:,.0f} MB, over the memory cap of "
            f"{memory_cap / 1e6:,.0f} MB; choose {remedy}."
        )


def _build(program: Program, values: Values, plan: Plan, domain: Domain) -> "CompiledModel":
    from explorer.runtime.compiled import compile_model

    return compile_model(program.name, plan, domain, partial(program.graph_for, values))


def _read_folder(folder: Path, domain: Domain) -> "Model":
    from explorer.runtime import checkpoint

    return replace(checkpoint.load(folder), domain=domain)
