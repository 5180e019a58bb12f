"""The sizes of the calculators at each width, counted from their plans."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from cachetools import LRUCache, cached

from explorer.calculators.calculator import WIDEST_PROJECTION, Calculator
from explorer.compiler.sizes import Sizes, measure, measure_stages
from explorer.runtime.report import spreadsheet_csv


@dataclass(frozen=True)
class Cost:
    calculator: str
    digits: int
    ops: str
    total: Sizes
    stages: Mapping[str, Sizes]


def widest(calculator: Calculator) -> int:
    """The last width that can be sized, whether or not it can be built."""
    return WIDEST_PROJECTION if calculator.projects else calculator.max_digits


# A cost takes a few kilobytes, and the plan that it was counted from is let go.
@cached(LRUCache(2000), condition=threading.Condition())
def cost_of(calculator: Calculator, digits: int, ops: str) -> Cost:
    plan, projected = calculator.projection(digits, ops), digits > calculator.max_digits
    stages = {
        stage: replace(sizes, projected=projected) for stage, sizes in measure_stages(plan).items()
    }
    return Cost(calculator.name, digits, ops, replace(measure(plan), projected=projected), stages)


def costs(calculators: Iterable[Calculator], widths: Sequence[int], ops: str) -> list[Cost]:
    """Each calculator with those of `ops` that it does, at those of `widths` that it reaches."""
    return [
        cost_of(calculator, digits, its_ops)
        for calculator in calculators
        if (its_ops := calculator.operators_among(ops))
        for digits in widths
        if digits <= widest(calculator)
    ]


def as_rows(found: Iterable[Cost], by_stage: bool = False) -> list[dict[str, Any]]:
    rows = []
    for cost in found:
        which = {"calculator": cost.calculator, "digits": cost.digits, "ops": cost.ops}
        if by_stage:
            parts = {"total": cost.total, **cost.stages}
            rows += [which | {"stage": stage} | asdict(sizes) for stage, sizes in parts.items()]
        else:
            rows.append(which | asdict(cost.total))
    return rows


def as_csv(rows: Sequence[Mapping[str, Any]]) -> bytes:
    return spreadsheet_csv(list(rows[0]), [list(row.values()) for row in rows])
