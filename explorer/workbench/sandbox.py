"""A few workers that read programs. Text goes in, and only plain data or a plan comes out."""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, LifoQueue
from typing import Any, ParamSpec, TypeVar

from explorer.refusal import Refusal
from explorer.vocabulary import Vocabulary
from explorer.workbench import limits
from explorer.workbench.building import Built, Frame
from explorer.workbench.limits import Mistake

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

WORKERS = 4
PATIENCE_SECONDS = 10 * limits.SECONDS  # by the clock, which is all that Windows goes by
TOO_SLOW = f"The program is still going after {limits.SECONDS} seconds; give it less to work out."
TOO_LATE = f"The program is still going after {PATIENCE_SECONDS} seconds; simplify it, or retry."
STOPPED = "The program could not be read to its end; simplify it, or try again."
_ALSO_PLAIN = Built, Frame, Vocabulary, Mistake, Refusal


class _Unpacker(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module.startswith("explorer.compiler.") and name.isidentifier():
            found = vars(sys.modules[module])[name]
            if isinstance(found, type) and found.__module__ == module:
                return found
        for kind in _ALSO_PLAIN:
            if (kind.__module__, kind.__name__) == (module, name):
                return kind
        raise pickle.UnpicklingError(f"{module}.{name} is no part of a plan.")


class _Worker:
    def __init__(self) -> None:
        # With one hash seed, a set has the same order for the student and for the teacher.
        settings = {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONHASHSEED": "0"}
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "explorer.workbench.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | settings,
        )
        self.is_spent = False

    def ask(self, task: str, arguments: tuple[object, ...]) -> object:
        assert self.process.stdin and self.process.stdout
        self.is_spent = True  # unless it says otherwise
        watchdog = threading.Timer(PATIENCE_SECONDS, self.process.kill)
        watchdog.start()
        try:
            pickle.dump((task, arguments), self.process.stdin)
            self.process.stdin.flush()
            result = _Unpacker(self.process.stdout).load()
            self.is_spent = _Unpacker(self.process.stdout).load()
        except (EOFError, OSError, pickle.UnpicklingError):
            was_late = watchdog.finished.is_set()
            self.close()
            if sys.platform != "win32" and self.process.returncode == -signal.SIGPROF:
                return Mistake(TOO_SLOW)
            # The machine may be to blame for these, so they are not the program's mistakes.
            raise Refusal(TOO_LATE if was_late else STOPPED) from None
        finally:
            watchdog.cancel()
        return result

    def close(self) -> None:
        with suppress(OSError), self.process:  # leaving closes the pipes and waits
            self.process.kill()


class Sandbox:
    """Workers start when they are first needed, and end when this process does."""

    def __init__(self, workers: int = WORKERS) -> None:
        self._idle: LifoQueue[_Worker | None] = LifoQueue()
        for _ in range(workers):
            self._idle.put(None)

    def run(
        self, task: Callable[Arguments, Result], *arguments: Arguments.args, **_: Arguments.kwargs
    ) -> Result:
        """`task` is one of those in `building`."""
        try:
            worker = self._idle.get(timeout=PATIENCE_SECONDS)
        except Empty:
            raise Refusal("The server is busy reading programs; try again in a moment.") from None
        try:
            if worker is None or worker.process.poll() is not None:
                worker = _Worker()
            result = worker.ask(task.__name__, arguments)
        finally:
            if worker and worker.is_spent:
                worker.close()
                worker = None
            self._idle.put(worker)
        if isinstance(result, Mistake):
            raise result
        return result  # type: ignore[return-value]

    def close(self) -> None:
        for worker in filter(None, list(self._idle.queue)):
            worker.close()


SANDBOX = Sandbox()
atexit.register(SANDBOX.close)
