"""Replacing several files of a folder in one step. The caller holds the folder's lock.

Renaming the folder itself would strand a shell that is inside it, and would have to take the
user's other files along. So the names stay where they are, and for a moment each is a link:

    config.json -> WORK/current/config.json        WORK/current -> old

`old` holds the very files that were there, so nothing has changed until one rename points `current`
at `new`. Then each link gives way to the file that it shows. Killed anywhere in this, the folder
reads as all old or all new, to any program.

Where there are no links, as on Windows, the one step is to rename `new` to `ready`. Its files are
then moved one by one, by whoever next opens the folder if need be.
"""

import errno
import os
import shutil
import time
from collections.abc import Collection
from pathlib import Path

WORK = ".carrylab-partial-write"
NEW, OLD, CURRENT, READY, STALE = "new", "old", "current", "ready", "stale"
HAS_LINKS = os.name == "posix"
OPEN_FILE_SECONDS = 5.0  # how long another program may keep a file from being replaced


def begin(folder: Path) -> Path:
    """An empty folder for the new files."""
    settle(folder)
    (folder / WORK).mkdir()
    (folder / WORK / NEW).mkdir()
    return folder / WORK / NEW


def commit(folder: Path, stale: Collection[str]) -> None:
    """Put the new files in force, and those named in `stale` out of it. `settle` must follow."""
    work = folder / WORK
    written = list((work / NEW).iterdir())
    for path in written:
        with path.open("rb+") as file:
            os.fsync(file.fileno())  # some disks say that they are full only now
    leaving = {name for name in stale if (folder / name).is_file()} - {p.name for p in written}
    names = sorted([*leaving, *(path.name for path in written)])
    if HAS_LINKS and _link_old_files(folder, names):
        for name in names:
            _point(folder / name, Path(WORK, CURRENT, name), work)
        _point(work / CURRENT, Path(NEW), work)
    else:
        (work / STALE).mkdir()
        for name in leaving:
            (work / STALE / name).touch()
        (work / NEW).rename(work / READY)


def settle(folder: Path) -> None:
    """Leave the files that are in force as plain files, and nothing of the work. It may be
    interrupted at any point, and run again."""
    work = folder / WORK
    if not work.exists():
        return
    for link in filter(is_link, list(folder.iterdir())):
        if link.exists():
            link.resolve().replace(link)
        else:
            link.unlink()
    if is_half_moved(folder):
        for path in (work / STALE).iterdir():
            if (folder / path.name).exists():
                _move_when_closed(folder / path.name, work / "removed")
        for path in list((work / READY).iterdir()):
            _move_when_closed(path, folder / path.name)
        (work / READY).rmdir()
    shutil.rmtree(work)


def is_link(path: Path) -> bool:
    return path.is_symlink() and path.readlink() == Path(WORK, CURRENT, path.name)


def is_half_moved(folder: Path) -> bool:
    return (folder / WORK / READY).exists()


def _link_old_files(folder: Path, names: Collection[str]) -> bool:
    """False on a disk that has no links, such as a memory stick."""
    work = folder / WORK
    (work / OLD).mkdir()
    try:
        (work / CURRENT).symlink_to(OLD)
        for name in names:
            if (folder / name).exists():
                (work / OLD / name).hardlink_to((folder / name).resolve())
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        return False
    return True


def _point(link: Path, target: Path, work: Path) -> None:
    (work / "link").symlink_to(target)
    (work / "link").replace(link)


def _move_when_closed(source: Path, target: Path) -> None:
    """Windows will not move or replace a file while it is open, as when a page is reading it."""
    deadline = time.monotonic() + OPEN_FILE_SECONDS
    while True:
        try:
            source.replace(target)
            return
        except PermissionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.02)
