"""A process that does long work at low priority, one piece at a time, and dies with its parent.

It is a plain subprocess: `multiprocessing` would start it by running `__main__` again, which under
Streamlit is a page. Pickles travel only over its two pipes, and are never stored.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, BinaryIO, Literal, TypeAlias

from explorer.collector import import_for_good
from explorer.refusal import Refusal

Tell: TypeAlias = Callable[[Any], bool]  # reports progress, and returns True if it is time to stop
Work: TypeAlias = Callable[[Tell], Any]  # must be picklable: a `partial` of a module's function
Reply: TypeAlias = tuple[Literal["progress", "done", "failed"], bytes]

NICENESS = 10
SECONDS_BETWEEN_REPORTS = 0.2


class Worker:
    """The server's end of the pipes."""

    def __init__(self, preload: Sequence[str]) -> None:
        one_thread = {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, *preload],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | one_thread | {"PYTHONPATH": os.pathsep.join(sys.path)},
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),  # on Windows
        )

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def send(self, work: bytes | None) -> None:
        """Pickled work to start, or None to stop the work in hand."""
        assert self.process.stdin
        pickle.dump(work, self.process.stdin)
        self.process.stdin.flush()

    def receive(self) -> Reply:
        assert self.process.stdout
        reply: Reply = pickle.load(self.process.stdout)
        return reply

    def close(self) -> None:
        with suppress(OSError), self.process:  # leaving closes the pipes and waits
            self.process.kill()


def serve(preload: Sequence[str]) -> None:
    """The worker's end."""
    if sys.platform != "win32":
        os.nice(NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that a stray print cannot garble a reply
    # On Windows, loading numpy and its like hangs while any thread waits on standard input.
    requests = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    import_for_good(*preload)
    orders: SimpleQueue[tuple[bytes, threading.Event]] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, orders), daemon=True).start()

    def reply(kind: str, content: object) -> None:
        pickle.dump((kind, pickle.dumps(content)), replies)
        replies.flush()

    while True:
        _do(*orders.get(), reply)


def _listen(requests: BinaryIO, orders: SimpleQueue[tuple[bytes, threading.Event]]) -> None:
    stop = threading.Event()
    try:
        while True:
            if work := pickle.load(requests):
                stop = threading.Event()
                orders.put((work, stop))
            else:
                stop.set()
    finally:
        os._exit(0)  # the pipe closes when the server ends, however it ends


def _do(work: bytes, stop: threading.Event, reply: Callable[[str, object], None]) -> None:
    due = 0.0

    def tell(progress: object) -> bool:
        nonlocal due
        if time.monotonic() >= due:
            reply("progress", progress)
            due = time.monotonic() + SECONDS_BETWEEN_REPORTS
        return stop.is_set()

    try:
        reply("done", pickle.loads(work)(tell))
    except Refusal as refusal:
        reply("failed", str(refusal))
    except Exception as error:
        traceback.print_exc()
        reply("failed", f"The job failed ({type(error).__name__}); the server's log has the cause.")


if __name__ == "__main__":
    serve(sys.argv[1:])
