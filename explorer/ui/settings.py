"""The few values that name a model in the app."""

from dataclasses import dataclass

from explorer import catalog
from explorer.calculators.calculator import Calculator
from explorer.problems.arithmetic import OPERATORS
from explorer.problems.domain import Domain

PICKABLE_TRAINED = ("trained-adder",)  # the others have pages of their own


@dataclass(frozen=True)
class Settings:
    """Names one model. Hashable and picklable, so it keys caches and travels to workers."""

    name: str = "ripple"
    digits: int = 3
    ops: str = OPERATORS

    @property
    def is_compiled(self) -> bool:
        return catalog.kind(self.name) == "compiled"

    @property
    def domain(self) -> Domain:
        entry = catalog.entry(self.name)
        return (
            entry.domain(self.digits, self.ops) if isinstance(entry, Calculator) else entry.domain
        )


def pickable() -> list[str]:
    return [*(calculator.name for calculator in catalog.calculators()), *PICKABLE_TRAINED]


def settings_for(name: str, digits: int = 3, ops: str = OPERATORS) -> Settings:
    """Keeps only what applies to the model, so that one model has one key."""
    entry = catalog.entry(name)
    if not isinstance(entry, Calculator):
        return Settings(name)
    return Settings(name, digits, entry.operators_among(ops) or entry.operators)
