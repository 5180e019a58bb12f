"""A program: a graph for each choice of its settings, and the problems that it then takes."""

import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace

from explorer import collector
from explorer.compiler import Graph
from explorer.compiler.facts import only_counting
from explorer.compiler.passes import make_plan
from explorer.compiler.plan import Plan
from explorer.compiler.target import TARGETS, compiling_for
from explorer.problems.domain import Domain
from explorer.programs.settings import PRECISION, Option, Size, Values
from explorer.refusal import Refusal
from explorer.sizes import Sizes, measure

Given = int | str | None  # None stands for the default


class Program(ABC):
    """Its methods take the settings in order or by name: `plan(8, "+")`, `plan(digits=8)`."""

    name: str
    build: Callable[..., Graph]  # the author's function
    pays_with: str
    summary: str
    size: Size
    job: str  # programs that do the same job are compared with each other
    options: tuple[Option, ...] = (PRECISION,)  # without that one, it is compiled for float32

    @abstractmethod
    def graph_for(self, values: Values) -> Graph: ...

    @abstractmethod
    def domain_for(self, values: Values) -> Domain: ...

    @property
    def file(self) -> str:
        """Where the author's function is written."""
        code = getattr(getattr(self.build, "func", self.build), "__code__", None)
        return code.co_filename if code else self.name

    def with_truth(self, stored: Domain) -> Domain:
        """A checkpoint's domain, with whatever it could not store."""
        return stored

    def domain(self, *given: Given, **named: Given) -> Domain:
        return self.domain_for(self._buildable(self.values(*given, **named)))

    def plan(self, *given: Given, **named: Given) -> Plan:
        return self._plan(self._buildable(self.values(*given, **named)))

    def projection(self, *given: Given, **named: Given) -> Plan:
        """The plan of a size that may be too large to build."""
        values = self.values(*given, **named)
        if self._is_projected(values):
            return replace(self._plan(values), projected=True)
        return self._plan(self._buildable(values))

    def sizes(self, *given: Given, **named: Given) -> Sizes:
        return measure(self.projection(*given, **named))

    def values(self, *given: Given, **named: Given) -> Values:
        """Every setting, in its one spelling."""
        defaults: Values = {self.size.name: self.size.default}
        defaults |= {option.name: option.default for option in self.options}
        wanted = [*zip(defaults, given, strict=False), *named.items()]
        values = defaults | {name: value for name, value in wanted if value is not None}
        if unknown := values.keys() - defaults.keys():
            raise Refusal(
                f"{self.name} has no setting called {min(unknown)}; it takes {', '.join(defaults)}."
            )
        if type(size := values[self.size.name]) is not int:
            raise Refusal(f"The {self.size.name} must be a whole number, not {size!r}.")
        return values | {o.name: o.read(str(values[o.name]), self.name) for o in self.options}

    def at(self, size: int | str) -> str:
        """As in 'ripple at 3 digits'."""
        return f"{self.name} at {size:,} {self.size.unit.removesuffix('s' if size == 1 else '')}"

    def _is_projected(self, values: Values) -> bool:
        return self.size.largest < int(values[self.size.name]) <= self.size.projected

    def _buildable(self, values: Values) -> Values:
        size, largest = int(values[self.size.name]), self.size.largest
        if self._is_projected(values):
            sizes = measure(self._plan(values))
            raise Refusal(
                f"{self.at(size)} would have a projected {_in_full(sizes.parameters)} parameters "
                f"({_in_full(sizes.weight_bytes / 1e9)} GB); "
                f"choose at most {largest} {self.size.unit}."
            )
        smallest, unit = self.size.smallest, self.size.unit
        if not smallest <= size <= largest:
            raise Refusal(f"{self.name} takes {smallest} to {largest:,} {unit}, not {size:,}.")
        return values

    @collector.paused()
    def _plan(self, values: Values) -> Plan:
        target = TARGETS[str(values.get(PRECISION.name, PRECISION.default))]
        counting = only_counting() if self._is_projected(values) else nullcontext()
        try:
            with counting, compiling_for(target):
                graph = self.graph_for(values)
            if not isinstance(graph, Graph):
                raise Refusal("Its function must return the graph that it has built.")
            return make_plan(graph)
        except Refusal as refusal:
            which = self.at(values[self.size.name])
            where = line_in(self.file, refusal)
            raise Refusal(f"{which} cannot be compiled{where}. {refusal}") from refusal
        except Exception as error:  # the code may be a reader's own
            raise mistake_in(self.file, error) from error


def mistake_in(file: str, error: Exception) -> Refusal:
    cause = f"{type(error).__name__}: {error}"
    return Refusal(f"{file} failed{line_in(file, error)} ({cause}); mend it and try again.")


def line_in(file: str, error: Exception) -> str:
    """Points to the last line of a program's file that ran."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    return f" at line {frames[-1].lineno}" if frames else ""


def _in_full(size: float) -> str:
    """
    >>> _in_full(2.354), _in_full(588e6), _in_full(3.02e67)
    ('2.35', '588,000,000', '3.0 × 10^67')
    """
    if size >= 1e15:
        return f"{size:.1e}".replace("e+", " × 10^")
    return f"{size:,.0f}" if size >= 100 else f"{size:.3g}"
