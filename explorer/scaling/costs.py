"""What programs cost at each size, counted from their plans."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from cachetools import LRUCache, cached

from explorer.calculators.calculator import Calculator
from explorer.programs.program import Given, Program
from explorer.programs.settings import PRECISION, Values
from explorer.refusal import Refusal
from explorer.runtime.report import spreadsheet_csv
from explorer.sizes import Sizes, measure, measure_stages


@dataclass(frozen=True)
class Cost:
    program: Program
    values: Values
    total: Sizes
    stages: Mapping[str, Sizes]

    @property
    def size(self) -> int:
        return int(self.values[self.program.size.name])


def cost_of(program: Program, *given: Given, **named: Given) -> Cost:
    outcome = _cost_or_refusal(program, tuple(program.values(*given, **named).items()))
    if isinstance(outcome, str):
        raise Refusal(outcome)
    return outcome


def costs(programs: Iterable[Program], sizes: Sequence[int], **wanted: Given) -> list[Cost]:
    """Each program with as much of the `wanted` options as it has, at the sizes that it takes."""
    return [
        outcome
        for program in programs
        for outcome in _outcomes(program, sizes, wanted).values()
        if isinstance(outcome, Cost)
    ]


def gaps(programs: Iterable[Program], sizes: Sequence[int], **wanted: Given) -> list[str]:
    """A note on each program that `costs` leaves out at a size that it claims to take."""
    notes = []
    for program in programs:
        outcomes = _outcomes(program, sizes, wanted).items()
        if refused := {size: why for size, why in outcomes if isinstance(why, str)}:
            listed = f"{', '.join(map(str, refused))} {program.size.unit}"
            notes.append(f"Left out: {program.name} at {listed}. {refused[min(refused)]}")
    return notes


def options_among(program: Program, wanted: Mapping[str, Given]) -> dict[str, str] | None:
    """None if it offers nothing of what is wanted for one of its options."""
    chosen = {o.name: o.offered(str(wanted.get(o.name) or o.default)) for o in program.options}
    return chosen if all(chosen.values()) else None


def doublings(largest: int) -> list[int]:
    """
    >>> doublings(20)
    [1, 2, 4, 8, 16, 20]
    """
    return sorted({*(2**power for power in range(largest.bit_length())), largest})


def _outcomes(
    program: Program, sizes: Sequence[int], wanted: Mapping[str, Given]
) -> dict[int, Cost | str]:
    options = options_among(program, wanted)
    return {
        size: _cost_or_refusal(program, tuple(program.values(size, **options).items()))
        for size in sizes
        if options is not None and program.size.smallest <= size <= program.size.largest_counted
    }


# A cost takes a few kilobytes, and the plan that it was counted from is let go.
@cached(LRUCache(2000), condition=threading.Condition())
def _cost_or_refusal(program: Program, pairs: tuple[tuple[str, int | str], ...]) -> Cost | str:
    try:
        plan = program.projection(**dict(pairs))
    except Refusal as refusal:
        return str(refusal)
    return Cost(program, dict(pairs), measure(plan), measure_stages(plan))


def name_column(program: Program) -> str:
    return "calculator" if isinstance(program, Calculator) else "program"


def as_rows(found: Sequence[Cost], by_stage: bool = False) -> list[dict[str, Any]]:
    """The precision gets a column only if some of them are in 16 bits."""
    rows, default = [], PRECISION.default
    is_plain = all(cost.values.get(PRECISION.name, default) == default for cost in found)
    for cost in found:
        which = {name_column(cost.program): cost.program.name, **cost.values}
        if is_plain:
            which.pop(PRECISION.name, None)
        if by_stage:
            parts = {"total": cost.total, **cost.stages}
            rows += [which | {"stage": stage} | asdict(sizes) for stage, sizes in parts.items()]
        else:
            rows.append(which | asdict(cost.total))
    return rows


def as_table(rows: Sequence[Mapping[str, Any]]) -> tuple[list[str], list[list[Any]]]:
    """Every column that any row has, and a blank where a row lacks it."""
    headings = list(dict.fromkeys(key for row in rows for key in row))
    return headings, [[row.get(key, "") for key in headings] for row in rows]


def as_csv(rows: Sequence[Mapping[str, Any]]) -> bytes:
    return spreadsheet_csv(*as_table(rows))
