"""Figures against width, each marked with how it is known: ours, and other systems'."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import cache
from itertools import groupby
from typing import Literal

from explorer.paths import ASSETS
from explorer.problems.arithmetic.problem import OPERATORS
from explorer.scaling.costs import Cost

Basis = Literal["built", "projected", "trained", "measured", "published"]
Measured = Mapping[str, float]  # "digits", and some of `measures.NAMES`


@dataclass(frozen=True)
class Series:
    system: str
    ops: str
    basis: Basis
    points: tuple[Measured, ...]
    resembles: str = ""  # the model of ours whose colour it borrows
    method: str = ""
    source: str = ""

    @property
    def label(self) -> str:
        """
        >>> Series("lookup", "+", "projected", ()).label
        'lookup (+ only, projected)'
        """
        notes = [f"{' '.join(self.ops)} only"] if self.ops != OPERATORS else []
        notes += [self.basis] if self.basis not in ("built", "trained") else []
        return f"{self.system} ({', '.join(notes)})" if notes else self.system

    def having(self, measure: str) -> list[Measured]:
        return [point for point in self.points if measure in point]


def compiled_series(found: Iterable[Cost]) -> list[Series]:
    runs = groupby(found, lambda cost: (cost.calculator, cost.ops, cost.total.projected))
    return [
        Series(
            name,
            ops,
            "projected" if projected else "built",
            tuple({"digits": cost.digits} | asdict(cost.total) for cost in run),
        )
        for (name, ops, projected), run in runs
    ]


@cache
def trained_adders() -> Series:
    record = json.loads((ASSETS / "experiments" / "adder_widths.json").read_bytes())
    points = tuple(
        run
        | {"train_seconds": run["cpu_seconds"], "accuracy": 100 * run["correct"] / run["tested"]}
        for run in record["points"]
    )
    return Series("trained-adder", "+", "trained", points, method=record["method"])


@cache
def other_systems() -> tuple[Series, ...]:
    record = json.loads((ASSETS / "other_systems.json").read_bytes())
    return tuple(Series(**each | {"points": tuple(each["points"])}) for each in record["systems"])
