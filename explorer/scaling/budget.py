"""How large a problem a program can do within a budget, and what stops it there."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from explorer.programs.program import Given, Program
from explorer.programs.settings import PRECISION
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
    precision: str = PRECISION.default

    def exceeded_by(self, sizes: Sizes) -> dict[str, int]:
        needs = {
            "layers": sizes.layers,
            "parameters": sizes.parameters,
            "tokens": sizes.max_new_tokens,
        }
        return {name: need for name, need in needs.items() if need > getattr(self, name)}


class Reach(NamedTuple):
    program: Program
    label: str
    best: Cost | None  # the largest that fits, if any does
    larger: Cost | None  # the next size that can be counted, if there is one
    lacking: dict[str, int]  # what that would need
    is_too_coarse: bool = False  # whether the next size is refused, though float32 could do it

    @property
    def size(self) -> int:
        return self.best.size if self.best else 0


def reach(program: Program, budget: Budget, **wanted: Given) -> Reach:
    """Plans only a few sizes, by bisection. Those that the program refuses are passed over."""
    every = range(1, program.size.largest_counted + 1)
    wanted[PRECISION.name] = budget.precision

    def counted(sizes: Iterable[int]) -> Iterator[Cost]:
        return (cost for size in sizes for cost in costs([program], [size], **wanted))

    def is_too_coarse(size: int) -> bool:
        finer = wanted | {PRECISION.name: PRECISION.default}
        return not costs([program], [size], **wanted) and bool(costs([program], [size], **finer))

    def after(size: int) -> Cost | None:
        if is_too_coarse(size + 1):  # and so are all beyond it
            return None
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
    label = Series(program.name, ops, "built", ()).label
    return Reach(program, label, best, larger, lacking, is_too_coarse(best.size + 1 if best else 1))
