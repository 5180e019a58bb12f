"""How many digits a calculator can do within a budget, and what stops it there."""

from bisect import bisect_left
from typing import NamedTuple

from explorer.calculators.calculator import Calculator
from explorer.compiler.sizes import Sizes
from explorer.scaling.costs import Cost, cost_of, widest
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
    lacking: dict[str, int]  # what one more digit would need; empty at the widest that there is
    lack_is_projected: bool

    @property
    def digits(self) -> int:
        return self.best.digits if self.best else 0

    @property
    def label(self) -> str:
        return Series(self.calculator, self.ops, "built", ()).label


def reach(calculator: Calculator, ops: str, budget: Budget) -> Reach:
    """Plans only a few widths, by bisection."""

    def lacking(digits: int, allowed: Budget = budget) -> dict[str, int]:
        return allowed.exceeded_by(cost_of(calculator, digits, ops).total)

    generous = budget._replace(parameters=int(budget.parameters * HOPELESS))
    widths = range(1, widest(calculator) + 1)
    digits = bisect_left(widths, True, key=lambda width: bool(lacking(width, generous)))
    while digits and lacking(digits):
        digits -= 1
    best = cost_of(calculator, digits, ops) if digits else None
    needs = lacking(digits + 1) if digits + 1 in widths else {}
    return Reach(calculator.name, ops, best, needs, bool(needs) and digits >= calculator.max_digits)
