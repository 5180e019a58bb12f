"""Writing a set of files into a user's folder, all or none, and reading them so. No torch."""

import os
import re
import shutil
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from explorer.refusal import Refusal
from explorer.runtime import swap

STAGING_PREFIX = ".carrylab-partial-"  # what is named so does not count as a folder's contents
LOCK_FILE = f"{STAGING_PREFIX}lock"
LOCK_SECONDS = 0.5  # enough for a small write to end, and far too little for an export
READ_SECONDS = 5.0  # how long a reader tries again while files change under it

T = TypeVar("T")


@contextmanager
def staged(
    folder: Path, force: bool, marker: str | None, stale: Collection[str] = ()
) -> Iterator[Path]:
    """Yield an empty folder, whose files replace those in `folder` once all of them are written.

    Our own file named `marker` shows that an earlier write filled `folder`. Only then are files of
    the same names replaced, and those named in `stale` removed. Every other file stays. With no
    marker, the user has named the very files to replace.
    """
    check_destination(folder, force)
    with claimed(folder):
        check_destination(folder, force)  # another writer may have finished meanwhile
        with replacing(folder, marker is None or is_ours(folder / marker), stale) as new:
            yield new


@contextmanager
def claimed(folder: Path, seconds: float | None = None) -> Iterator[None]:
    """Keep other writers out. The system drops the lock even if its process is killed."""
    with ExitStack() as ending:
        with _refusing_failed_writes(folder):
            for missing in reversed([p for p in (folder, *folder.parents) if not p.exists()]):
                missing.mkdir(exist_ok=True)
                ending.callback(_quietly, missing.rmdir)  # which fails once it holds a file
            try:
                wait = LOCK_SECONDS if seconds is None else seconds
                ending.enter_context(FileLock(folder / LOCK_FILE, timeout=wait))
            except Timeout:
                raise Refusal(
                    f"Another training or export is writing into {folder}; "
                    "wait for it, or choose another folder."
                ) from None
            # Windows will not remove it while it is open, but does on release.
            ending.callback(_quietly, (folder / LOCK_FILE).unlink)
            swap.settle(folder)
        yield


@contextmanager
def replacing(folder: Path, ours: bool, stale: Collection[str] = ()) -> Iterator[Path]:
    """One write, as `staged` makes it, into a folder that is already `claimed`."""
    with _refusing_failed_writes(folder):
        try:
            new = swap.begin(folder)
            yield new
            _check_replaceable(folder, [path.name for path in new.iterdir()], ours)
            swap.commit(folder, stale if ours else ())
        finally:
            swap.settle(folder)
        for abandoned in folder.glob(f"{STAGING_PREFIX}*/"):  # by a killed 0.2.0 or earlier
            shutil.rmtree(abandoned, ignore_errors=True)


def read_whole(folder: Path, read: Callable[[Path], T]) -> T:
    """What `read` makes of the folder, from the files of one write and never of two."""
    deadline = time.monotonic() + READ_SECONDS
    while time.monotonic() < deadline:
        _settle_if_abandoned(folder)
        before = _identities(folder)
        try:
            result = read(folder)
        except Exception as error:
            # Windows denies a file to readers while it is being replaced.
            denied = isinstance(error.__cause__ or error, PermissionError) and not swap.HAS_LINKS
            if not denied and _is_unchanged(folder, before):
                raise
        else:
            if _is_unchanged(folder, before):
                return result
        time.sleep(0.01)
    if swap.is_half_moved(folder):
        raise Refusal(
            f"A write into {folder} is unfinished; close the programs that have its files open, "
            "or copy it to where you may write."
        )
    return read(folder)


def check_destination(folder: Path, force: bool) -> None:
    """Refuse now, before any long work, what `staged` would refuse afterwards."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise Refusal(f"{existing} is a file, not a folder; choose another place to write.")
    if not os.access(existing, os.W_OK):
        raise Refusal(f"{existing} cannot be written to; choose another folder.")
    _settle_if_abandoned(folder)
    if not force and contents(folder):
        raise Refusal(f"The folder {folder} is not empty; choose another, or add --force.")


def contents(folder: Path) -> list[Path]:
    """What the folder holds, apart from a write in progress."""
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return [path for path in paths if not path.name.startswith(STAGING_PREFIX) and path.exists()]


def is_ours(path: Path) -> bool:
    """Anyone may have a `results.json`, but ours open with their format version."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return re.match(rb'\s*\{\s*"format_version"', file.read(100)) is not None


def _check_replaceable(folder: Path, names: Collection[str], ours: bool) -> None:
    """Refuse to write over a subfolder, or over any file if the folder is not `ours`."""
    for path in sorted(folder / name for name in names):
        if path.is_dir() or (path.exists() and not ours):
            raise Refusal(
                f"{path} was not written by Carry Lab and would be lost; "
                "move it, or choose another folder."
            )


def _settle_if_abandoned(folder: Path) -> None:
    if (folder / LOCK_FILE).exists() or (folder / swap.WORK).exists():
        # A writer that is still alive has the lock, and will settle the folder itself.
        with suppress(Refusal), claimed(folder, seconds=0):
            pass


def _identities(folder: Path) -> dict[str, tuple[int, int]]:
    """Differs once a file has been replaced, or a link has come to show another."""
    found = {}
    for path in contents(folder):
        with suppress(OSError):
            found[path.name] = path.lstat().st_ino, path.stat().st_ino
    return found


def _is_unchanged(folder: Path, before: dict[str, tuple[int, int]]) -> bool:
    return not swap.is_half_moved(folder) and _identities(folder) == before


@contextmanager
def _refusing_failed_writes(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # safetensors and tokenizers give the system's error only as text.
        number = re.search(r"\(os error (\d+)\)", str(error))
        if isinstance(error, Refusal) or not (number or isinstance(error, OSError)):
            raise
        cause = os.strerror(int(number[1])) if number else getattr(error, "strerror", None)
        raise Refusal(
            f"Writing into {folder} failed ({cause or error}); "
            "check the disk's free space, or choose another folder."
        ) from error


def _quietly(remove: Callable[[], None]) -> None:
    with suppress(OSError):
        remove()
