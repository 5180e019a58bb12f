"""Finds models by name."""

import os
from pathlib import Path

from explorer.calculators.calculator import Calculator
from explorer.catalog.built_in import COMPILED, TRAINED
from explorer.catalog.model_entry import Entry, Settings
from explorer.catalog.own_files import PROGRAM_FILES, program_files, read_entry
from explorer.problems.typed import quoted
from explorer.programs.program import Given, Program
from explorer.refusal import Refusal
from explorer.training.task import Recipe, Task


def entries() -> list[Entry]:
    return [*COMPILED, *map(read_entry, program_files()), *TRAINED]


def names() -> list[str]:
    return [found.name for found in entries()]


def entry(name: str) -> Entry:
    return _among(entries(), name, "a model")


def settings_for(name: str, *given: Given, **wanted: Given) -> Settings:
    """
    >>> settings_for("reversed-adder", digits=5, ops="+*", length=9).values
    {'digits': 5, 'ops': '+', 'precision': 'float32'}
    """
    return entry(name).settings(*given, **wanted)


def programs() -> list[Program]:
    return [found.program for found in entries() if found.kind == "compiled" and found.program]


def program(name: str) -> Program:
    found = _among([e for e in entries() if e.kind == "compiled"], name, "a compiled model").maker
    assert isinstance(found, Program)
    return found


def calculators() -> list[Calculator]:
    return [calculator(found.name) for found in entries() if found.group == "calculator"]


def calculator(name: str) -> Calculator:
    found = _among([e for e in entries() if e.group == "calculator"], name, "a calculator").maker
    assert isinstance(found, Calculator)
    return found


def task(name: str) -> Task[Recipe]:
    """The task with the recipe that made the shipped weights."""
    found = _among(list(TRAINED), name, "a trained model").maker
    assert isinstance(found, Task)
    return found


def add_program(path: Path) -> None:
    """Run a user's Python file, and list its program here and in child processes."""
    file = str(path.resolve())
    name = read_entry(file).name
    if file not in program_files():
        if name in names():
            raise Refusal(f"There is already a model called {name}; rename the one in {path}.")
        os.environ[PROGRAM_FILES] = os.pathsep.join([*program_files(), file])


def _among(offered: list[Entry], name: str, what: str) -> Entry:
    by_name = {found.name: found for found in offered}
    if name not in by_name:
        raise Refusal(f"{quoted(name)} is not {what}; choose one of {', '.join(by_name)}.")
    return by_name[name]
