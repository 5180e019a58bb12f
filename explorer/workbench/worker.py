"""The process in which programs are read. It answers one request at a time, and needs no torch.

The reader stops nearly every runaway by counting. For the rest, the system ends this process.
"""

import os
import pickle
import signal
import sys
from contextlib import suppress
from dataclasses import fields
from typing import Any, BinaryIO

from explorer.compiler import Graph, Value
from explorer.workbench import building, limits
from explorer.workbench.limits import Mistake

NICENESS = 5  # a runaway yields to the pages, and an edit still comes before long jobs
LONGEST_FORMULA = 400
MOST_KEPT_BLOCKS = 300_000  # the compiler's caches must not eat into the next visitor's memory
TASKS = {
    task.__name__: task
    for task in (building.build, building.true_answer, building.true_working, building.typical)
}
OUT_OF_MEMORY = f"The program needs over {limits.MEMORY // 10**6} MB of memory; make it smaller."


class _Packer(pickle.Pickler):
    def reducer_override(self, item: object) -> Any:
        if isinstance(item, Graph):  # without what it has cached
            return Graph, tuple(getattr(item, field.name) for field in fields(item))
        if not isinstance(item, Value):
            return NotImplemented
        text = str(item)  # this can take any time, so it is done here, within the limits
        text = text if len(text) <= LONGEST_FORMULA else text[:LONGEST_FORMULA] + "…"
        return Value, (item.nodes, item.units, item.constant, item.low, item.high, ("{}", text))


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    """Each reply is the result, and whether this worker has had enough."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    if sys.platform != "win32":
        os.nice(NICENESS)
    if sys.platform == "linux":  # other systems take this limit, and do not keep it
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (limits.MEMORY, limits.MEMORY))
    blocks = sys.getallocatedblocks()
    with suppress(EOFError, BrokenPipeError):  # the parent has gone
        while True:
            task, arguments = pickle.load(requests)
            if sys.platform != "win32":  # unhandled, its signal ends even a loop inside Python
                signal.setitimer(signal.ITIMER_PROF, limits.SECONDS)
            result: object
            try:
                result = TASKS[task](*arguments)
            except Mistake as mistake:
                result = Mistake(mistake.reason, mistake.line)  # without all that it refers to
            except MemoryError:
                result = Mistake(OUT_OF_MEMORY)
            _Packer(replies).dump(result)
            del result
            pickle.dump(_has_grown(blocks), replies)
            replies.flush()


def _has_grown(blocks: int) -> bool:
    return sys.getallocatedblocks() - blocks > MOST_KEPT_BLOCKS


if __name__ == "__main__":
    serve(sys.stdin.buffer, sys.stdout.buffer)
