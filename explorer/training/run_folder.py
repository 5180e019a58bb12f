"""A training run on disk.

`training.safetensors` holds all that resuming needs. The checkpoint and `history.json` beside it
are copies of its parts, and are replaced together with it.
"""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import safetensors.torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from explorer.refusal import Refusal
from explorer.runtime import checkpoint
from explorer.runtime.checkpoint_files import OPTIONAL_FILES
from explorer.runtime.folders import is_ours, replacing
from explorer.runtime.manifest import MANIFEST, WEIGHTS
from explorer.runtime.model import Model
from explorer.training.history import HISTORY_FILE, STATE_FILE, History, check_run_destination
from explorer.training.learner import set_weights
from explorer.training.task import Recipe, Task

PARTS = ("weights", "best", "moments")
MAY_CHANGE = ("compile", "bfloat16")  # options that suit a machine, and a run may move to another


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

    def write(self, new: Path) -> None:
        """The files that change during a run."""
        (new / STATE_FILE).write_bytes(self.to_bytes())
        (new / WEIGHTS).write_bytes(safetensors.torch.save(self.best, {"format": "pt"}))
        (new / HISTORY_FILE).write_bytes(self.history.to_json().encode())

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


def begin_run(folder: Path, snapshot: Snapshot, model: Model) -> None:
    """Write every file into the claimed folder. `model` is given the best weights."""
    ours = (folder / STATE_FILE).is_file() or is_ours(folder / MANIFEST)
    set_weights(model.llama, snapshot.best)
    with replacing(folder, ours, stale=OPTIONAL_FILES) as new:
        checkpoint.write(model, new)
        snapshot.write(new)


def save_run(folder: Path, snapshot: Snapshot) -> None:
    with replacing(folder, ours=True) as new:
        snapshot.write(new)


def saved_run(folder: Path, task: Task[Recipe], resume: bool, force: bool) -> Snapshot | None:
    """The run to go on with, or None if a new one may start in `folder`."""
    check_run_destination(folder, resume, force)
    if not resume or not (folder / STATE_FILE).is_file():
        return None
    snapshot = Snapshot.read(folder / STATE_FILE)
    before = {"model": snapshot.history.name, **task.recipe.completed(snapshot.history.recipe)}
    now = {"model": task.name, **asdict(task.recipe)}
    for option, value in before.items():
        if now.get(option) != value and option not in MAY_CHANGE:
            raise Refusal(
                f"The run in {folder} began with {option} {value}, not {now.get(option)}; "
                "resume it with the same options, or choose another folder."
            )
    return snapshot._replace(history=replace(snapshot.history, recipe=asdict(task.recipe)))
