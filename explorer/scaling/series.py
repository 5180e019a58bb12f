"""Figures against size, each marked with how it is known: ours, and other systems'."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import cache
from itertools import groupby
from typing import Any, Literal

from explorer.paths import ASSETS
from explorer.problems.arithmetic.problem import OPERATORS
from explorer.programs.settings import Size
from explorer.scaling.costs import Cost

Basis = Literal["built", "projected", "trained", "measured", "published"]
Measured = Mapping[str, float]  # the size by its name, and some of `measures.NAMES`
DIGITS = Size("digits", unit="digits")


@dataclass(frozen=True)
class Series:
    system: str
    ops: str  # empty for a program that has no operators
    basis: Basis
    points: tuple[Measured, ...]
    resembles: str = ""  # the model of ours whose colour it borrows
    method: str = ""
    source: str = ""
    size: Size = DIGITS  # what its points are set against

    @property
    def label(self) -> str:
        """
        >>> Series("lookup", "+", "projected", ()).label
        'lookup (+ only, projected)'
        """
        notes = [f"{' '.join(self.ops)} only"] if self.ops not in ("", OPERATORS) else []
        notes += [self.basis] if self.basis not in ("built", "trained") else []
        return f"{self.system} ({', '.join(notes)})" if notes else self.system

    def having(self, measure: str) -> list[Measured]:
        return [point for point in self.points if measure in point]


def compiled_series(
    found: Iterable[Cost], figures: Callable[[Cost], Measured] = lambda cost: asdict(cost.total)
) -> list[Series]:
    runs = groupby(found, lambda c: (c.program, str(c.values.get("ops", "")), c.total.projected))
    return [
        Series(
            program.name,
            ops,
            "projected" if projected else "built",
            tuple({program.size.name: cost.size, **figures(cost)} for cost in run),
            size=program.size,
        )
        for (program, ops, projected), run in runs
    ]


def series_rows(shown: Iterable[Series], name_column: str = "model") -> list[dict[str, Any]]:
    return [
        {name_column: series.system}
        | ({"ops": series.ops} if series.ops else {})
        | {**point, "basis": series.basis}
        | ({"source": series.source} if series.source else {})
        for series in shown
        for point in series.points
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
def other_systems(job: str) -> tuple[Series, ...]:
    """Other people's models that do this job."""
    found = []
    for each in json.loads((ASSETS / "other_systems.json").read_bytes())["systems"]:
        if each.pop("job") == job:
            size = DIGITS if DIGITS.name in each["points"][0] else Size()
            found.append(
                Series(**{"ops": ""} | each | {"points": tuple(each["points"])}, size=size)
            )
    return tuple(found)
