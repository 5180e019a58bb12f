"""Whatever befalls a write, the folder is the old one or the new one."""

import errno
import os
import shutil
import signal
import sys
from itertools import count
from pathlib import Path

import pytest

from explorer import load
from explorer.refusal import Refusal
from explorer.runtime import checkpoint, folders, swap
from explorer.runtime.folders import read_whole, staged

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="Writers are stopped in forked processes."),
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
]

MINE = {"notes.txt": b"mine", "drafts/one.txt": b"mine too"}
OLD = {"index.json": b'{"format_version": 1}', "kept": b"old", "stale": b"old"}
NEW = {"index.json": b'{"format_version": 2}', "kept": b"new", "added": b"new"}
CHANGES = {f"os.{n}" for n in ("mkdir", "rename", "remove", "rmdir", "link", "symlink", "chmod")}


@pytest.fixture(params=["links", "no links"])
def has_links(request, monkeypatch):
    monkeypatch.setattr(swap, "HAS_LINKS", request.param == "links")
    return swap.HAS_LINKS


def fill(folder, files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def write(folder, files=NEW, force=True):
    with staged(folder, force, marker="index.json", stale=["stale"]) as new:
        fill(new, files)


def seen(folder):
    """The files, as any program would read them."""
    files = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
    return {name: p.read_bytes() for name, p in files.items() if not name.startswith(".")}


def is_tidy(folder):
    return not any(p.is_symlink() or p.name.startswith(".") for p in folder.iterdir())


def kill(_):
    os.kill(os.getpid(), signal.SIGKILL)


def struck(operation, fault, act):
    """Run `act` in a fork, and call `fault` before each of its file operations from that one on.

    Returns False if it made fewer. A refusal is the only way in which it may fail.
    """
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, 1, -signal.SIGKILL), f"an error escaped at operation {operation}"
        return status != 0
    done, status = count(), 2

    def watch(event, arguments):
        changes = event in CHANGES or (event == "open" and arguments[2] & (os.O_RDWR | os.O_WRONLY))
        if changes and next(done) >= operation:
            fault(event)

    try:
        sys.addaudithook(watch)
        act()
        status = int(next(done) > operation)
    except Refusal:
        status = 1
    finally:
        os._exit(status)


def strikes(start, fault, act):
    """Yields a copy of `start` as a fault at each file operation of `act` leaves it."""
    for operation in count():
        folder = shutil.copytree(start, start.with_name(f"{start.name}-{operation}"), symlinks=True)
        if not struck(operation, fault, lambda folder=folder: act(folder)):
            return
        yield folder


def test_an_export_killed_at_each_file_operation_leaves_a_whole_checkpoint(learner, tmp_path):
    old, new = fill(tmp_path / "old", MINE), fill(tmp_path / "new", MINE)
    checkpoint.save(load("ripple", digits=1, ops="+"), old, force=True)
    (old / "model.onnx").write_bytes(b"the old weights")

    def export(folder):
        checkpoint.save(learner, folder, force=True)

    export(new)
    wholes, found = [seen(old), seen(new)], []
    for folder in strikes(old, kill, export):
        found.append(wholes.index(seen(folder)))
        export(folder)
        assert seen(folder) == seen(new) and is_tidy(folder)
    assert found == sorted(found) and min(found.count(0), found.count(1)) > 10


@pytest.mark.parametrize("before", [{}, OLD | MINE])
def test_opening_a_folder_after_a_kill_finds_it_whole_and_tidies_it(has_links, before, tmp_path):
    after = NEW | (MINE if before else {})
    found = []
    for folder in strikes(fill(tmp_path / "out", before), kill, write):
        plainly = seen(folder)
        found.append([before, after].index(read_whole(folder, seen)))
        assert plainly == seen(folder) or not has_links
        assert is_tidy(folder)
        write(folder, force=bool(seen(folder)))
        assert seen(folder) == after and is_tidy(folder)
    assert found == sorted(found) and set(found) == {0, 1}


def test_a_full_disk_at_each_file_operation_is_refused(has_links, tmp_path):
    def full(event):
        if event not in ("os.remove", "os.rmdir", "os.rename"):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    found = []
    for folder in strikes(fill(tmp_path / "out", OLD | MINE), full, write):
        found.append([OLD | MINE, NEW | MINE].index(seen(folder)))
        assert is_tidy(folder)
    assert found.count(0) > 8


@pytest.mark.parametrize("room", [100, 1500, 10_000])
def test_an_export_that_does_not_fit_is_refused_and_leaves_nothing(room, learner, tmp_path):
    import resource

    def export():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        checkpoint.save(learner, tmp_path / "exports" / "out")

    assert struck(10**6, kill, export)
    assert list(tmp_path.iterdir()) == []


def test_the_tokenizers_failure_to_write_is_refused_too(learner, tmp_path):
    backend = checkpoint.tokenizer(learner.vocabulary).backend_tokenizer
    with pytest.raises(Refusal, match="No such file"), staged(tmp_path, False, None) as new:
        backend.save(str(new / "missing" / "tokenizer.json"))


def test_a_second_writer_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "LOCK_SECONDS", 0)
    with staged(tmp_path, force=False, marker="index.json") as new:
        fill(new, OLD)
        with pytest.raises(Refusal, match="Another"):
            write(tmp_path)
        assert read_whole(tmp_path, seen) == {}
    assert seen(tmp_path) == OLD and is_tidy(tmp_path)


def test_a_disk_without_links_is_written_to(tmp_path, monkeypatch):
    def unsupported(*_):
        raise OSError(errno.EPERM, os.strerror(errno.EPERM))

    monkeypatch.setattr(Path, "symlink_to", unsupported)
    write(fill(tmp_path, OLD))
    assert seen(tmp_path) == NEW and is_tidy(tmp_path)


def test_the_folder_stays_the_one_that_a_shell_is_in(tmp_path, monkeypatch):
    monkeypatch.chdir(fill(tmp_path, OLD | {f"{folders.STAGING_PREFIX}a1b2/file": b"abandoned"}))
    write(Path())
    assert seen(Path()) == NEW and is_tidy(Path())


def test_a_reader_never_mixes_two_writes(tmp_path):
    pending = [NEW]

    def read(folder):
        index = (folder / "index.json").read_bytes()
        if pending:
            write(folder, pending.pop())
        return index, (folder / "kept").read_bytes()

    assert read_whole(fill(tmp_path, OLD), read) == (NEW["index.json"], NEW["kept"])


def test_a_reader_and_a_writer_wait_for_each_other_as_windows_needs(tmp_path, monkeypatch):
    def denied_twice(act):
        denials = [PermissionError(errno.EACCES, "Access is denied")] * 2

        def attempt(*arguments):
            if denials:
                raise denials.pop()
            return act(*arguments)

        return attempt

    monkeypatch.setattr(swap, "HAS_LINKS", False)
    monkeypatch.setattr(Path, "replace", denied_twice(Path.replace))
    write(fill(tmp_path, OLD))
    assert read_whole(tmp_path, denied_twice(seen)) == NEW
