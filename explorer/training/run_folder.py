"""A training run on disk, safe against a kill at any moment.

`training.safetensors` holds all that resuming needs, and is replaced in one step. The checkpoint
and `history.json` beside it are copies of its parts, which a resumed run writes again.
"""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import safetensors.torch
from filelock import FileLock, Timeout
from safetensors import SafetensorError, safe_open
from torch import Tensor

from explorer.refusal import Refusal
from explorer.runtime import checkpoint
from explorer.runtime.folders import STAGING_PREFIX, check_replaceable, is_ours
from explorer.runtime.manifest import MANIFEST, WEIGHTS
from explorer.runtime.model import Model
from explorer.runtime.onnx_export import ONNX_FILES
from explorer.training.history import HISTORY_FILE, STATE_FILE, History, check_run_destination
from explorer.training.learner import set_weights
from explorer.training.task import Recipe, Task

PARTS = ("weights", "best", "moments")
LOCK_FILE = f"{STAGING_PREFIX}lock"  # with this prefix, the folder still counts as empty


class Snapshot(NamedTuple):
    history: History  # carries the format version
    weights: dict[str, Tensor]
    best: dict[str, Tensor]
    moments: dict[str, Tensor]
    losses: list[float]  # of the steps since the last validation

    def to_bytes(self) -> bytes:
        # Copied, because safetensors refuses to store one tensor under two names.
        tensors = {
            f"{part}/{name}": tensor.clone()
            for part in PARTS
            for name, tensor in getattr(self, part).items()
        }
        notes = {"history": self.history.to_json(), "losses": json.dumps(self.losses)}
        return safetensors.torch.save(tensors, notes)

    @classmethod
    def read(cls, path: Path) -> "Snapshot":
        parts: dict[str, dict[str, Tensor]] = {part: {} for part in PARTS}
        try:
            with safe_open(path, "pt") as file:
                notes = file.metadata()
                history, losses = History.from_json(notes["history"]), json.loads(notes["losses"])
                for key in file.keys():  # noqa: SIM118 (not a dict)
                    part, name = key.split("/")
                    parts[part][name] = file.get_tensor(key).clone()
        except (SafetensorError, KeyError, TypeError, json.JSONDecodeError) as error:
            raise Refusal(f"{path} is damaged; start again with --force.") from error
        return cls(history, parts["weights"], parts["best"], parts["moments"], losses)


class RunFolder:
    def __init__(self, folder: Path, model: Model) -> None:
        """`model` is given the best weights whenever they are to be written."""
        self.folder, self.model = folder, model
        self.staging = folder / f"{STAGING_PREFIX}training"

    def begin(self, snapshot: Snapshot) -> None:
        """Write every file, including those that never change during a run."""
        ours = (self.folder / STATE_FILE).is_file() or is_ours(self.folder / MANIFEST)
        shutil.rmtree(self.staging, ignore_errors=True)
        set_weights(self.model.llama, snapshot.best)
        names = checkpoint.save(self.model, self.staging)
        try:
            check_replaceable(self.folder, [*names, HISTORY_FILE], ours)
        except Refusal:
            shutil.rmtree(self.staging)
            raise
        for name in ONNX_FILES if ours else ():  # they hold weights that are being replaced
            (self.folder / name).unlink(missing_ok=True)
        self.save(snapshot)

    def save(self, snapshot: Snapshot) -> None:
        self.staging.mkdir(exist_ok=True)
        self._stage(STATE_FILE, snapshot.to_bytes())
        self._stage(WEIGHTS, safetensors.torch.save(snapshot.best, {"format": "pt"}))
        self._stage(HISTORY_FILE, snapshot.history.to_json().encode())
        # The state first; the history last, so that it never tells of weights not yet there.
        order = {STATE_FILE: -1, HISTORY_FILE: 1}
        for path in sorted(self.staging.iterdir(), key=lambda path: order.get(path.name, 0)):
            path.replace(self.folder / path.name)
        self.staging.rmdir()

    def _stage(self, name: str, content: bytes) -> None:
        with (self.staging / name).open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def claimed(folder: Path, resume: bool, force: bool) -> Iterator[None]:
    """Keep other trainings out. The system drops the lock even if its process is killed."""
    check_run_destination(folder, resume, force)  # before the lock is written into it
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / LOCK_FILE).acquire(blocking=False)
    except Timeout:
        raise Refusal(
            f"Another training is running in {folder}; wait for it, or choose another folder."
        ) from None
    with lock:
        try:
            yield
        finally:
            with suppress(OSError):  # Windows will not while it is open, but does on release
                (folder / LOCK_FILE).unlink()


def saved_run(folder: Path, task: Task[Recipe], resume: bool, force: bool) -> Snapshot | None:
    """The run to go on with, or None if a new one may start in `folder`."""
    check_run_destination(folder, resume, force)
    if not resume or not (folder / STATE_FILE).is_file():
        return None
    snapshot = Snapshot.read(folder / STATE_FILE)
    before = {"model": snapshot.history.name, **task.recipe.completed(snapshot.history.recipe)}
    now = {"model": task.name, **asdict(task.recipe)}
    for option, value in before.items():
        if now.get(option) != value:
            raise Refusal(
                f"The run in {folder} began with {option} {value}, not {now.get(option)}; "
                "resume it with the same options, or choose another folder."
            )
    return snapshot
