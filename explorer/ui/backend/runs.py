"""One visitor's training runs, on disk. Loads without torch."""

import json
import shutil
import threading
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from explorer.paths import data_folder
from explorer.refusal import Refusal
from explorer.training.adder import AdderRecipe, AdderTask
from explorer.training.history import HISTORY_FILE, History
from explorer.ui.backend.jobs import QUEUE
from explorer.ui.backend.worker import Tell

FORMAT_VERSION = 1
RUN_FILE = "run.json"  # written at the click, so a run that is still in line outlasts a restart
RUNS_PER_VISITOR = 12
RUNS_IN_ALL = 1000
_starting = threading.Lock()


@dataclass(frozen=True)
class StoredRun:
    folder: Path

    @property
    def number(self) -> int:
        return int(self.folder.name)

    @property
    def name(self) -> str:
        return f"run-{self.number}"

    @property
    def checkpoint(self) -> Path:
        return self.folder / "checkpoint"

    def task(self) -> AdderTask:
        try:
            stored = json.loads((self.folder / RUN_FILE).read_text(encoding="utf-8"))
            if stored["format_version"] > FORMAT_VERSION:
                raise Refusal(f"Run {self.number} is from a newer Carry Lab; upgrade to open it.")
            return AdderTask(AdderRecipe(**stored["recipe"]))
        except Refusal:
            raise
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise Refusal(f"Run {self.number} is damaged; delete it and train again.") from error

    def history(self) -> History:
        """As last saved. A run that has not begun has an empty one."""
        if (self.checkpoint / HISTORY_FILE).exists():
            return History.read(self.checkpoint)
        task = self.task()
        return History(task.name, asdict(task.recipe), task.parameters)

    def delete(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def runs_of(visitor: str) -> list[StoredRun]:
    """The latest first."""
    found = (_root() / visitor).glob(f"*/{RUN_FILE}")
    runs = [StoredRun(path.parent) for path in found if path.parent.name.isdecimal()]
    return sorted(runs, key=lambda run: -run.number)


def new_run(visitor: str, task: AdderTask) -> StoredRun:
    runs = runs_of(visitor)
    if len(runs) >= RUNS_PER_VISITOR:
        raise Refusal(f"You have {len(runs)} runs, the most that are kept; delete one first.")
    if sum(1 for _ in _root().glob(f"*/*/{RUN_FILE}")) >= RUNS_IN_ALL:
        raise Refusal("This server has no room for more runs; ask its host to clear old ones.")
    folder = _root() / visitor / str(runs[0].number + 1 if runs else 1)
    stored = {"format_version": FORMAT_VERSION, "recipe": asdict(task.recipe)}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / RUN_FILE).open("x", encoding="utf-8") as file:  # never over another run
            json.dump(stored, file, indent=1)
    except OSError as error:
        raise Refusal(
            f"The run cannot be stored ({error.strerror}); "
            "start the app with CARRYLAB_DATA set to a folder that it may write to."
        ) from error
    return StoredRun(folder)


def start(visitor: str, task: AdderTask) -> StoredRun:
    """Put a run in line, unless the very same one is under way, as after a double click."""
    with _starting:
        for run in runs_of(visitor):
            job = QUEUE.find(visitor, run.name)
            if job and job.live and not job.stopping and job.about == task.recipe:
                return run
        run = new_run(visitor, task)
        try:
            resume(visitor, run)
        except Refusal:
            run.delete()
            raise
        return run


def resume(visitor: str, run: StoredRun) -> None:
    work = partial(train_in_worker, run)
    QUEUE.submit(visitor, run.name, work, quick=False, about=run.task().recipe)


def train_in_worker(run: StoredRun, tell: Tell) -> None:
    """Starts the run, or goes on with it. It tells its history as it grows."""
    from explorer.training.loop import train

    train(run.task(), run.checkpoint, resume=True, report=lambda progress: tell(progress.history))


def _root() -> Path:
    return data_folder() / "runs"
