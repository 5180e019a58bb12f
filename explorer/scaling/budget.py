"""How many digits a calculator can do within a budget, and what stops it there."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from explorer.calculators.calculator import Calculator
from explorer.compiler.sizes import Sizes
from explorer.scaling.costs import Cost, costs
from explorer.scaling.series import Series

# A wider calculator can be a little smaller, since widths are rounded up to suit the heads.
# One that overshoots the parameters by this factor has no wider sibling that fits.
HOPELESS = 1.5


class Budget(NamedTuple):
    layers: int
    parameters: int  # dense
    tokens: int

    def exceeded_by(self, sizes: Sizes) -> dict[str, int]:
        needs = Budget(sizes.layers, sizes.parameters, sizes.max_new_tokens)._asdict()
        return {name: need for name, need in needs.items() if need > getattr(self, name)}


class Reach(NamedTuple):
    calculator: str
    ops: str
    best: Cost | None  # the widest that fits, if any does
    wider: Cost | None  # the next width that can be sized, if there is one
    lacking: dict[str, int]  # what that would need

    @property
    def digits(self) -> int:
        return self.best.digits if self.best else 0

    @property
    def label(self) -> str:
        return Series(self.calculator, self.ops, "built", ()).label


def reach(calculator: Calculator, ops: str, budget: Budget) -> Reach:
    """Plans only a few widths, by bisection. Those that the calculator refuses are passed over."""
    widths = range(1, calculator.size.largest_counted + 1)
    generous = budget._replace(parameters=int(budget.parameters * HOPELESS))

    def sized(candidates: Iterable[int]) -> Iterator[Cost]:
        return (cost for digits in candidates for cost in costs([calculator], [digits], ops))

    def hopeless_from(digits: int) -> bool:
        cost = next(sized(widths[digits - 1 :]), None)
        return cost is None or bool(generous.exceeded_by(cost.total))

    hopeful = widths[: bisect_left(widths, True, key=hopeless_from)]
    best = next((c for c in sized(reversed(hopeful)) if not budget.exceeded_by(c.total)), None)
    wider = next(sized(widths[best.digits if best else 0 :]), None)
    lacking = budget.exceeded_by(wider.total) if wider else {}
    return Reach(calculator.name, ops, best, wider, lacking)
