"""The sizes of the calculators at each width, counted from their plans."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from cachetools import LRUCache, cached

from explorer.calculators.calculator import Calculator
from explorer.compiler.sizes import Sizes, measure, measure_stages
from explorer.refusal import Refusal
from explorer.runtime.report import spreadsheet_csv


@dataclass(frozen=True)
class Cost:
    calculator: str
    digits: int
    ops: str
    total: Sizes
    stages: Mapping[str, Sizes]


def cost_of(calculator: Calculator, digits: int, ops: str) -> Cost:
    outcome = _cost_or_refusal(calculator, digits, ops)
    if isinstance(outcome, str):
        raise Refusal(outcome)
    return outcome


def costs(calculators: Iterable[Calculator], widths: Sequence[int], ops: str) -> list[Cost]:
    """Each calculator with those of `ops` that it does, at those of `widths` that it reaches."""
    return [
        outcome
        for calculator in calculators
        for _, outcome in _outcomes(calculator, widths, ops)
        if isinstance(outcome, Cost)
    ]


def gaps(calculators: Iterable[Calculator], widths: Sequence[int], ops: str) -> list[str]:
    """A note on each calculator that `costs` leaves out at a width that it claims to reach."""
    notes = []
    for calculator in calculators:
        outcomes = _outcomes(calculator, widths, ops)
        if refused := {digits: why for digits, why in outcomes if isinstance(why, str)}:
            listed = ", ".join(map(str, refused))
            notes.append(f"Left out: {calculator.name} at {listed} digits. {refused[min(refused)]}")
    return notes


def _outcomes(
    calculator: Calculator, widths: Sequence[int], ops: str
) -> list[tuple[int, Cost | str]]:
    its_ops = calculator.operators_among(ops)
    return [
        (digits, _cost_or_refusal(calculator, digits, its_ops))
        for digits in widths
        if its_ops and digits <= calculator.size.largest_counted
    ]


# A cost takes a few kilobytes, and the plan that it was counted from is let go.
@cached(LRUCache(2000), condition=threading.Condition())
def _cost_or_refusal(calculator: Calculator, digits: int, ops: str) -> Cost | str:
    try:
        plan = calculator.projection(digits, ops)
    except Refusal as refusal:
        return str(refusal)
    return Cost(calculator.name, digits, ops, measure(plan), measure_stages(plan))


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
