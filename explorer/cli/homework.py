"""`challenges` and `grade`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from explorer.challenges import Challenge, Cost, challenge, challenges
from explorer.cli.shared import AsJson, ChallengeFiles, print_json, print_table, readable
from explorer.problems.files.text import decode
from explorer.refusal import Refusal
from explorer.runtime.report import spreadsheet_csv
from explorer.workbench import limits
from explorer.workbench.marking import Marks, mark

LARGEST_FILE = 5 * limits.SOURCE_BYTES  # no encoding makes a program of the limit larger
NOT_TEXT = "This is not a plain text file; hand in the .py file that the Workbench downloads."


def list_challenges(
    check: Annotated[
        bool, typer.Option("--check", help="Mark each reference solution, and hold it to its par.")
    ] = False,
    own: ChallengeFiles = None,
    as_json: AsJson = False,
) -> None:
    """List the Workbench's challenges."""
    rows: list[dict[str, Any]] = []
    for task in challenges().values():
        rows.append({"name": task.name, "task": task.task, "par": task.par._asdict()})
        rows[-1] |= {"budget": task.budget._asdict()} | (_checked(task) if check else {})
    if as_json:
        print_json(rows)
    else:
        last = "message" if check else "task"
        lines = [(row["name"], *map(readable, row["par"].values()), row[last]) for row in rows]
        print_table([tuple(map(str.upper, ("name", *Cost._fields, last))), *lines])
    raise typer.Exit(not all(row.get("passed", True) for row in rows))


def grade(
    name: Annotated[str, typer.Argument(metavar="CHALLENGE", help="A name from 'challenges'.")],
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", readable=False, help="Solutions, or folders of them."),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write the marks as a spreadsheet too.")
    ] = None,
    own: ChallengeFiles = None,
    as_json: AsJson = False,
) -> None:
    """Mark solutions to a challenge. They are read, and never run as Python."""
    task = challenge(name)
    if out and (out.suffix.lower() != ".csv" or out.is_dir() or not out.parent.is_dir()):
        raise Refusal(f"--out takes a .csv file in a folder that exists, not {out}.")
    files = [f for path in paths for f in _files(path) if not out or f.resolve() != out.resolve()]
    if not files:
        raise Refusal("There are no files to mark; name solutions, or a folder that holds some.")
    rows = [_row(file, _mark_file(task, file)) for file in files]
    if as_json:
        print_json(rows)
    else:
        order = "file", "passed", *Cost._fields, "message"
        print_table([[*map(str.upper, order)], *([_cell(row[k]) for k in order] for row in rows)])
    if out:
        out.write_bytes(spreadsheet_csv(list(rows[0]), [list(row.values()) for row in rows]))
    raise typer.Exit(not all(row["passed"] for row in rows))


def _checked(task: Challenge) -> dict[str, Any]:
    marks = mark(task, task.reference)
    is_within_par = marks.cost is not None and not marks.cost.over(task.par)
    costs = f" It costs {tuple(marks.cost)}." if marks.cost else ""
    return {"passed": marks.passed and is_within_par, "message": marks.message + costs}


def _files(path: Path) -> list[Path]:
    """All that a folder holds, so that no student goes unmarked for a file's name."""
    if not path.is_dir():
        return [path]

    def is_wanted(file: Path) -> bool:
        parts = file.relative_to(path).parts
        return not file.is_dir() and not any(part.startswith((".", "__")) for part in parts)

    return sorted(filter(is_wanted, path.rglob("*")))


def _mark_file(task: Challenge, file: Path) -> Marks:
    try:
        if not file.is_file():
            return Marks(False, "There is no such file; check the path.")
        if (size := file.stat().st_size) > LARGEST_FILE:
            limit = f"a program has at most {limits.SOURCE_BYTES:,}"
            return Marks(False, f"The file has {size:,} bytes, and {limit}.")
        source = decode(file.read_bytes(), "plain text")
    except OSError as error:
        return Marks(False, f"The file cannot be read: {error.strerror}.")
    except Refusal:
        return Marks(False, NOT_TEXT)
    try:
        return mark(task, source)
    except Exception as error:  # whatever one file leads to, the rest are marked
        return Marks(False, f"Marking failed ({type(error).__name__}); mark this one by hand.")


def _row(file: Path, marks: Marks) -> dict[str, Any]:
    cost = marks.cost._asdict() if marks.cost else dict.fromkeys(Cost._fields)
    return {"file": str(file), "passed": marks.passed, "message": marks.message, **cost}


def _cell(value: object) -> str:
    """A file's name could hold codes that steer the terminal."""
    text = "" if value is None else readable(value)
    return text if text.isprintable() else ascii(text)
