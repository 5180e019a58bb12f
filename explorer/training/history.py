"""The record of a training run, as `history.json` holds it. Loads without torch."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from explorer.refusal import Refusal
from explorer.runtime.folders import check_destination, read_whole
from explorer.runtime.manifest import WEIGHTS

HISTORY_FILE = "history.json"
STATE_FILE = "training.safetensors"  # beside it in a run that can be resumed
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Point:
    """One validation."""

    step: int
    seconds: float  # of the run so far, validation and saving included
    loss: float  # mean training loss since the point before
    accuracy: float  # share of the validation questions answered exactly
    slices: dict[str, dict[str, float]]  # {"carry pattern": {"011": 0.97, ...}, ...}


@dataclass(frozen=True)
class History:
    name: str
    recipe: dict[str, Any]
    parameters: int
    step: int = 0  # steps done
    tokens: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    points: tuple[Point, ...] = ()

    @property
    def steps(self) -> int:
        """How many steps the whole run takes."""
        return int(self.recipe["steps"])

    @property
    def finished(self) -> bool:
        return self.step == self.steps

    @property
    def best(self) -> Point | None:
        """The point whose weights are kept. Of equals, the latest has the widest margins."""
        return max(self.points, key=lambda point: (point.accuracy, point.step), default=None)

    def to_json(self) -> str:
        return json.dumps({"format_version": FORMAT_VERSION, **asdict(self)}, indent=1) + "\n"

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        if stored.pop("format_version") > FORMAT_VERSION:
            raise Refusal("This run was written by a newer Carry Lab; upgrade to open it.")
        points = tuple(Point(**point) for point in stored.pop("points"))
        return cls(**stored, points=points)

    @classmethod
    def read(cls, folder: Path) -> Self:
        return read_whole(folder, cls._read)

    @classmethod
    def _read(cls, folder: Path) -> Self:
        try:
            return cls.from_json((folder / HISTORY_FILE).read_text(encoding="utf-8"))
        except Refusal:
            raise
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise Refusal(
                f"{folder} has no readable {HISTORY_FILE}; give a folder that `train` wrote."
            ) from error


def check_run_destination(folder: Path, resume: bool, force: bool) -> None:
    """Refuse a folder in which training would lose something."""
    check_destination(folder, force=True)  # which first settles a write that was killed
    if (folder / STATE_FILE).is_file():
        if not resume and not force:
            raise Refusal(
                f"The folder {folder} holds a training run; "
                "add --resume to go on with it, or --force to start again."
            )
    elif resume and (folder / WEIGHTS).exists():
        raise Refusal(
            f"{folder} holds a model but no {STATE_FILE}, so it cannot be resumed; "
            "train into another folder."
        )
    else:
        check_destination(folder, force)
