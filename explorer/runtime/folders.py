"""Writing a set of files into a user's folder without losing anything. No torch."""

import os
import re
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from explorer.refusal import Refusal

STAGING_PREFIX = ".carrylab-partial-"


def check_destination(folder: Path, force: bool) -> None:
    """Refuse now, before any long work, what `staged` would refuse afterwards."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise Refusal(f"{existing} is a file, not a folder; choose another place to write.")
    if not os.access(existing, os.W_OK):
        raise Refusal(f"{existing} cannot be written to; choose another folder.")
    contents = folder.iterdir() if folder.exists() else ()
    if not force and any(not path.name.startswith(STAGING_PREFIX) for path in contents):
        raise Refusal(f"The folder {folder} is not empty; choose another, or add --force.")


@contextmanager
def staged(
    folder: Path, force: bool, marker: str | None, stale: Collection[str] = ()
) -> Iterator[Path]:
    """Yield an empty folder, whose files move into `folder` once all of them are written.

    Our own file named `marker` shows that an earlier write filled `folder`. Only then are files of
    the same names replaced, and those named in `stale` removed. Every other file stays. With no
    marker, the user has named the very files to replace.
    """
    check_destination(folder, force)
    folder.mkdir(parents=True, exist_ok=True)
    staging = Path(tempfile.mkdtemp(prefix=STAGING_PREFIX, dir=folder))
    new, old = staging / "new", staging / "old"
    try:
        new.mkdir()
        old.mkdir()
        yield new
        names = {path.name for path in new.iterdir()}
        ours = marker is None or is_ours(folder / marker)
        check_replaceable(folder, names, ours)
        leaving = [n for n in {*names, *(stale if ours else ())} if (folder / n).is_file()]
        move_together(
            [(folder / name, old / name) for name in leaving]
            + [(new / name, folder / name) for name in names]
        )
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def check_replaceable(folder: Path, names: Collection[str], ours: bool) -> None:
    """Refuse to write over a subfolder, or over any file if the folder is not `ours`."""
    for path in sorted(folder / name for name in names):
        if path.is_dir() or (path.exists() and not ours):
            raise Refusal(
                f"{path} was not written by Carry Lab and would be lost; "
                "move it, or choose another folder."
            )


def is_ours(path: Path) -> bool:
    """Anyone may have a `results.json`, but ours open with their format version."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return re.match(rb'\s*\{\s*"format_version"', file.read(100)) is not None


def move_together(moves: list[tuple[Path, Path]]) -> None:
    """Make all the moves or, if interrupted, none."""
    begun = []
    try:
        for source, target in moves:
            begun.append((source, target))
            source.replace(target)
    except BaseException:
        for source, target in reversed(begun):
            if not source.exists():
                target.replace(source)
        raise
