"""Times real answers on this machine, token by token."""

import time
from collections.abc import Sequence

from explorer import catalog
from explorer.calculators.calculator import Calculator
from explorer.compiler.sizes import FLOAT_BYTES
from explorer.scaling.costs import costs
from explorer.scaling.series import Series

REPEATS = 3


def time_answers(
    calculator: Calculator, widths: Sequence[int], ops: str, memory_cap: int
) -> Series:
    """At each width that can be built within the cap: the quickest of a few long answers."""
    fitting = [
        cost.digits
        for cost in costs([calculator], widths, ops)
        if not cost.total.projected and cost.total.parameters * FLOAT_BYTES <= memory_cap
    ]
    points = tuple(
        {"digits": digits, "answer_seconds": _seconds(calculator, digits, ops, memory_cap)}
        for digits in fitting
    )
    return Series(calculator.name, ops, "built", points)


def _seconds(calculator: Calculator, digits: int, ops: str, memory_cap: int) -> float:
    model = catalog.choose_program(calculator, memory_cap, digits=digits, ops=ops).load()
    question = model.domain.read(model.domain.longest)
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        model.token_by_token([question])
        times.append(time.perf_counter() - started)
    return min(times)
