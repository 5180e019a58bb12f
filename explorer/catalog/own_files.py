"""Programs that users bring in Python files, on the command line. Never through the browser."""

import os
import sys
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from zlib import crc32

from explorer.calculators.calculator import Calculator
from explorer.catalog.model_entry import Entry
from explorer.colours import spare_colour
from explorer.problems.kinds import KINDS
from explorer.programs.program import Program, line_in, mistake_in
from explorer.refusal import Refusal

# The files' paths are in the environment, so that the app and its workers get them.
PROGRAM_FILES = "CARRYLAB_CALCULATORS"


def program_files() -> list[str]:
    return [file for file in os.environ.get(PROGRAM_FILES, "").split(os.pathsep) if file]


def run_file(file: str) -> dict[str, object]:
    """The names that it defines."""
    if not Path(file).is_file():
        raise Refusal(f"There is no file {file}; give the path of a Python file.")
    spec = spec_from_file_location(f"carrylab_program_{crc32(os.fsencode(file)):x}", file)
    if spec is None or spec.loader is None:
        raise Refusal(f"{file} is not a Python file; its name must end in .py.")
    module = sys.modules[spec.name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Refusal as refusal:
        raise Refusal(f"{file} was refused{line_in(file, refusal)}. {refusal}") from refusal
    except Exception as error:
        raise mistake_in(file, error) from error
    return vars(module)


@cache
def read_entry(file: str) -> Entry:
    defined = run_file(file)
    found = defined.get("PROGRAM", defined.get("CALCULATOR"))
    if not isinstance(found, Program):
        raise Refusal(
            f"{file} defines no program; end it with PROGRAM = SymbolProgram(...) "
            "or CALCULATOR = Calculator(...)."
        )
    domain = found.domain_for(found.values())
    KINDS.setdefault(domain.kind, type(domain))  # the file may bring its own kind of problems
    group = "calculator" if isinstance(found, Calculator) else "program"
    return Entry(found.name, found, group, spare_colour(found.name))  # type: ignore[arg-type]
