"""The one queue for long work. It has two lanes, so that a quick job never waits for a long one."""

import pickle
import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from explorer.paths import data_folder
from explorer.refusal import Refusal
from explorer.ui.backend.worker import Work, Worker

LONGEST_LINE = 32  # in each lane: a whole class may click at once
JOBS_PER_VISITOR = 3
KEPT_BYTES = 50_000_000  # of finished jobs' results; the oldest go first
_JOB_BYTES = 50_000  # what a job is charged beyond its result, which bounds their number too
WORKER_DIED = "The background worker stopped unexpectedly, perhaps for lack of memory; try again."

State = Literal["waiting", "running", "done", "cancelled", "failed"]


@dataclass(eq=False)
class Job:
    """Pages read these fields. Only the queue writes them."""

    about: Any  # whatever the page wants to remember of it
    quick: bool
    work: bytes = field(repr=False)
    mark: Path = field(repr=False)  # a file that is there while the job is live
    state: State = "waiting"
    stopping: bool = False
    started: float = 0.0  # by time.monotonic(), at its first report of progress
    progress: Any = None  # the last that the work told
    result: Any = None
    error: str = ""
    size: int = _JOB_BYTES

    @property
    def live(self) -> bool:
        return self.state in ("waiting", "running")


@dataclass
class _Lane:
    line: deque[Job] = field(default_factory=deque)  # the first is being served
    worker: Worker | None = None


class JobQueue:
    def __init__(self, preload: Sequence[str] = ()) -> None:
        """Nothing starts until it is needed. Workers import the modules in `preload` at once."""
        self._preload = preload
        self._lanes = {True: _Lane(), False: _Lane()}
        self._jobs: dict[tuple[str, str], Job] = {}  # by visitor and key, oldest first
        self._lock = threading.RLock()

    def submit(self, visitor: str, key: str, work: Work, quick: bool, about: Any = None) -> Job:
        """The job replaces a finished one that the visitor had under this key."""
        job, lane = Job(about, quick, pickle.dumps(work), _mark(visitor, key)), self._lanes[quick]
        with self._lock:
            live = [k for (owner, k), old in self._jobs.items() if owner == visitor and old.live]
            if key in live:
                raise Refusal("That job is already under way; wait for it, or cancel it.")
            if len(live) >= JOBS_PER_VISITOR:
                raise Refusal(
                    f"You already have {len(live)} jobs under way; wait for one, or stop one."
                )
            if len(lane.line) >= LONGEST_LINE:
                raise Refusal(
                    f"The server is busy, with {len(lane.line)} jobs in line; "
                    "please try again in a minute."
                )
            self.forget(visitor, key)
            self._jobs[visitor, key] = job
            lane.line.append(job)
            with suppress(OSError):  # the job is worth more than word of its loss
                job.mark.parent.mkdir(parents=True, exist_ok=True)
                job.mark.touch()
            if len(lane.line) == 1:
                self._serve_next(lane)
        return job

    def find(self, visitor: str, key: str) -> Job | None:
        return self._jobs.get((visitor, key))

    def was_dropped(self, visitor: str, key: str) -> bool:
        """Whether such a job was live when the server last stopped."""
        return not self.find(visitor, key) and _mark(visitor, key).exists()

    def forget(self, visitor: str, key: str) -> None:
        """Drop the job, and cancel it if it is live."""
        with self._lock:
            if job := self._jobs.pop((visitor, key), None):
                self.cancel(job)
            with suppress(OSError):
                _mark(visitor, key).unlink()

    def ahead_of(self, job: Job) -> int:
        with self._lock:
            return self._lanes[job.quick].line.index(job) if job.live else 0

    def cancel(self, job: Job) -> None:
        """A running job stops when it next reports progress."""
        with self._lock:
            job.stopping = job.live
            if job.state == "waiting":
                self._finish(job, "cancelled")

    def warm(self, quick: bool) -> Worker:
        """Start a lane's worker now, so that the first job need not wait for its imports."""
        with self._lock:
            lane = self._lanes[quick]
            if lane.worker is None or not lane.worker.alive:
                lane.worker = Worker(self._preload)
            return lane.worker

    def close(self) -> None:
        with self._lock:
            for lane in self._lanes.values():
                for job in list(lane.line):
                    self.cancel(job)
                if lane.worker:
                    lane.worker.close()

    def _serve_next(self, lane: _Lane) -> None:
        if lane.line and lane.line[0].state == "waiting":
            lane.line[0].state = "running"
            threading.Thread(target=self._serve, args=(lane.line[0],), daemon=True).start()

    def _serve(self, job: Job) -> None:
        worker = None
        state: State = "failed"
        try:
            worker = self.warm(job.quick)
            state = _follow(job, worker)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):  # a broken pipe, any way
            job.error = WORKER_DIED
            if worker:
                worker.close()
        finally:
            self._finish(job, state)

    def _finish(self, job: Job, state: State) -> None:
        with self._lock:
            job.state, job.work = state, b""
            if job in self._jobs.values():  # or else the mark is its successor's
                with suppress(OSError):
                    job.mark.unlink()
            others = [key for key, old in self._jobs.items() if not old.live and old is not job]
            kept = job.size + sum(self._jobs[key].size for key in others)
            while others and kept > KEPT_BYTES:
                kept -= self._jobs.pop(others.pop(0)).size
            self._lanes[job.quick].line.remove(job)
            self._serve_next(self._lanes[job.quick])


def _mark(visitor: str, key: str) -> Path:
    return data_folder() / "jobs" / f"{visitor}-{key}"


def _follow(job: Job, worker: Worker) -> State:
    worker.send(job.work)
    while True:
        kind, content = worker.receive()
        if kind == "progress":
            job.started, job.progress = job.started or time.monotonic(), pickle.loads(content)
            if job.stopping:
                worker.send(None)
        elif kind == "failed":
            job.error = pickle.loads(content)
            return "failed"
        elif job.stopping:
            return "cancelled"
        else:
            job.result, job.size = pickle.loads(content), job.size + len(content)
            return "done"


QUEUE = JobQueue(preload=("explorer.training.loop", "explorer.runtime.intervene"))
