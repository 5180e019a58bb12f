"""Finds challenges by name."""

import os
import pkgutil
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from explorer.catalog.own_files import run_file
from explorer.challenges import course
from explorer.challenges.challenge import Challenge
from explorer.compiler import Graph, GraphBuilder
from explorer.problems.typed import quoted
from explorer.programs import SymbolProgram, SymbolPrompt
from explorer.refusal import Refusal

# The paths of a teacher's files are in the environment, so that the app and its workers get them.
CHALLENGE_FILES = "CARRYLAB_CHALLENGES"


def challenges() -> dict[str, Challenge]:
    """By name, in the order in which to try them."""
    found = [*_course(), *map(_read, _own_files())]
    return {each.name: each for each in sorted(found, key=lambda each: each.order)}


def challenge(name: str) -> Challenge:
    if name not in (known := challenges()):
        raise Refusal(
            f"There is no challenge called {quoted(name)}; choose one of {', '.join(known)}, "
            "or add its file with --challenge."
        )
    return known[name]


def solution(name: str, build: Callable[[GraphBuilder, SymbolPrompt], Graph]) -> SymbolProgram:
    """A student's function as a whole program, which is called my-NAME."""
    program = replace(challenge(name), build=build, summary=f"A solution to {name}.")
    program.name = f"my-{name}"
    return program


def add_challenge(path: Path) -> None:
    """Run a teacher's Python file, and list its challenge here and in child processes."""
    file = str(path.resolve())
    if file not in _own_files():
        if (name := _read(file).name) in challenges():
            raise Refusal(f"There is already a challenge called {name}; rename the one in {path}.")
        os.environ[CHALLENGE_FILES] = os.pathsep.join([*_own_files(), file])


@cache
def _course() -> list[Challenge]:
    modules = pkgutil.iter_modules(course.__path__, f"{course.__name__}.")
    return [pkgutil.resolve_name(f"{module.name}:CHALLENGE") for module in modules]


def _own_files() -> list[str]:
    return [file for file in os.environ.get(CHALLENGE_FILES, "").split(os.pathsep) if file]


@cache
def _read(file: str) -> Challenge:
    found = run_file(file).get("CHALLENGE")
    if not isinstance(found, Challenge):
        raise Refusal(f"{file} defines no challenge; end it with CHALLENGE = Challenge(...).")
    found.domain()  # so that a bad example is refused now, and not in front of a class
    return found
