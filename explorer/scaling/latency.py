"""Times real answers on this machine, token by token."""

import time
from collections.abc import Sequence
from typing import Any

from explorer import catalog
from explorer.programs.program import Given, Program
from explorer.scaling.costs import Cost, costs
from explorer.scaling.series import Series, compiled_series
from explorer.sizes import FLOAT_BYTES

REPEATS = 3


def time_answers(
    programs: Sequence[Program], sizes: Sequence[int], memory_cap: int, **wanted: Given
) -> list[Series]:
    """At each size that can be built within the cap: the quickest of a few long answers."""
    fitting = [
        cost
        for cost in costs(programs, sizes, **wanted)
        if not cost.total.projected and cost.total.parameters * FLOAT_BYTES <= memory_cap
    ]
    return compiled_series(fitting, lambda cost: {"answer_seconds": _seconds(cost, memory_cap)})


def _seconds(cost: Cost, memory_cap: int) -> float:
    values: dict[str, Any] = cost.values
    model = catalog.choose_program(cost.program, memory_cap, **values).load()
    question = model.domain.read(model.domain.longest)
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        model.token_by_token([question])
        times.append(time.perf_counter() - started)
    return min(times)
