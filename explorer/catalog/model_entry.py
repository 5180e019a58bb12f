"""One model of the catalog, and one choice of its settings."""

from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import Literal

from explorer.problems.domain import Domain
from explorer.programs.program import Given, Program
from explorer.programs.settings import Values
from explorer.training.task import Recipe, Task


@dataclass(frozen=True)
class Entry:
    """All that the app and the commands know of a model before they load it."""

    name: str
    source: str | Program  # or "module:name" of a program or a task, imported when first needed
    group: Literal["calculator", "program", "trained"]
    colour: str
    marker: str = "hexagon"  # on charts, by Plotly's name
    races: bool = False  # whether it is in the race that the Carry page opens with
    has_own_page: bool = False  # if not, it is offered on the pages that models share
    rewrites: bool = False  # whether it shows its working line by line
    is_listed: bool = True  # if not, it is one visitor's own, and no name leads to it

    @cached_property
    def maker(self) -> Program | Task[Recipe]:
        """The program to compile, or the task with the recipe that made the shipped weights."""
        if not isinstance(self.source, str):
            return self.source
        found = resolve_name(self.source)
        return found() if self.group == "trained" else found  # type: ignore[no-any-return]

    @property
    def program(self) -> Program | None:
        return self.maker if isinstance(self.maker, Program) else None

    @property
    def has_paper(self) -> bool:
        """Whether the carry player can draw its working."""
        return self.group != "program" or self.rewrites

    @property
    def kind(self) -> str:
        return "trained" if self.group == "trained" else "compiled"

    @property
    def pays_with(self) -> str:
        return self.maker.pays_with

    @property
    def summary(self) -> str:
        return self.maker.summary

    def settings(self, *given: Given, **wanted: Given) -> "Settings":
        """Keeps only as much of `wanted` as applies here, so that one model has one key."""
        if not (program := self.program):
            return Settings(self)
        kept = {program.size.name: wanted.get(program.size.name)}
        for option in program.options:
            kept[option.name] = option.offered(str(wanted.get(option.name) or "")) or None
        return Settings(self, tuple(program.values(*given, **kept).items()))


@dataclass(frozen=True)
class Settings:
    """Names one model. Hashable and picklable, so it keys caches and travels to workers."""

    entry: Entry
    pairs: tuple[tuple[str, int | str], ...] = ()

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def values(self) -> Values:
        """Empty for a trained model."""
        return dict(self.pairs)

    @property
    def size(self) -> int | None:
        return int(self.pairs[0][1]) if self.pairs else None

    @property
    def is_compiled(self) -> bool:
        return self.entry.kind == "compiled"

    @property
    def domain(self) -> Domain:
        maker = self.entry.maker
        return maker.domain(**self.values) if isinstance(maker, Program) else maker.domain

    def __reduce__(self) -> tuple[object, ...]:
        if not self.entry.is_listed:
            return Settings, (self.entry, self.pairs)
        # A program is code, which a worker looks up for itself.
        return _settings_named, (self.name, self.pairs)


def _settings_named(name: str, pairs: tuple[tuple[str, int | str], ...]) -> Settings:
    from explorer.catalog import entry

    return Settings(entry(name), pairs)
