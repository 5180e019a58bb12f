"""How large a problem a program can do within a budget, and what stops it there."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from explorer.programs.program import Given, Program
from explorer.scaling.costs import Cost, costs, options_among
from explorer.scaling.series import Series
from explorer.sizes import Sizes

# A larger size can have a few parameters less, since widths are rounded up to suit the heads.
# One that overshoots the parameters by this factor has no larger sibling that fits.
HOPELESS = 1.5
NEARBY = 32  # sizes that are tried one by one, past a refusal or such an overshoot


class Budget(NamedTuple):
    layers: int
    parameters: int  # dense
    tokens: int

    def exceeded_by(self, sizes: Sizes) -> dict[str, int]:
        needs = Budget(sizes.layers, sizes.parameters, sizes.max_new_tokens)._asdict()
        return {name: need for name, need in needs.items() if need > getattr(self, name)}


class Reach(NamedTuple):
    program: Program
    label: str
    best: Cost | None  # the largest that fits, if any does
    larger: Cost | None  # the next size that can be counted, if there is one
    lacking: dict[str, int]  # what that would need

    @property
    def size(self) -> int:
        return self.best.size if self.best else 0


def reach(program: Program, budget: Budget, **wanted: Given) -> Reach:
    """Plans only a few sizes, by bisection. Those that the program refuses are passed over."""
    every = range(1, program.size.largest_counted + 1)

    def counted(sizes: Iterable[int]) -> Iterator[Cost]:
        return (cost for size in sizes for cost in costs([program], [size], **wanted))

    def after(size: int) -> Cost | None:
        return next(counted(every[max(size, program.size.smallest - 1) :][:NEARBY]), None)

    def last_within(limit: Budget) -> int:
        def is_beyond(size: int) -> bool:
            return not (cost := after(size - 1)) or bool(limit.exceeded_by(cost.total))

        return bisect_left(every, True, key=is_beyond)

    generous = budget._replace(parameters=int(budget.parameters * HOPELESS))
    hopeful = every[: min(last_within(generous), last_within(budget) + NEARBY)]
    best = next((c for c in counted(reversed(hopeful)) if not budget.exceeded_by(c.total)), None)
    larger = after(best.size if best else 0)
    lacking = budget.exceeded_by(larger.total) if larger else {}
    ops = (options_among(program, wanted) or {}).get("ops", "")
    return Reach(program, Series(program.name, ops, "built", ()).label, best, larger, lacking)
