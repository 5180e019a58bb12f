"""A calculator: a function from a width and operators to a graph, with its limits."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace

from explorer import collector
from explorer.compiler import Graph
from explorer.compiler.passes import make_plan
from explorer.compiler.plan import Plan
from explorer.compiler.sizes import FLOAT_BYTES, Sizes, measure
from explorer.problems.arithmetic import OPERATORS, read_operators
from explorer.problems.arithmetic_domain import ArithmeticDomain, TwoOperandDomain
from explorer.refusal import Refusal

WIDEST_PROJECTION = 64


@dataclass(frozen=True)
class Calculator:
    name: str
    build: Callable[[int, str], Graph]  # from a width in digits and some of "+-*"
    pays_with: str = "its own design"
    summary: str = "A calculator of your own."
    operators: str = OPERATORS
    default_digits: int = 3
    max_digits: int = 32
    projects: bool = False  # whether wider ones can be sized, though never built
    problems: Callable[[int, str], TwoOperandDomain] = ArithmeticDomain

    @property
    def widest_sized(self) -> int:
        """The last width that can be sized, whether or not it can be built."""
        return WIDEST_PROJECTION if self.projects else self.max_digits

    def domain(self, digits: int, ops: str) -> TwoOperandDomain:
        return self.problems(digits, self._check(digits, ops))

    def plan(self, digits: int, ops: str) -> Plan:
        return self._plan(digits, self._check(digits, ops))

    def projection(self, digits: int, ops: str) -> Plan:
        """The plan of a width that may be too large to build."""
        if not self._is_projected(digits):
            return self.plan(digits, ops)
        return replace(self._plan(digits, self._check_operators(ops)), projected=True)

    def sizes(self, digits: int, ops: str) -> Sizes:
        return measure(self.projection(digits, ops))

    def operators_among(self, ops: str) -> str:
        """Those of `ops` that it can do, which may be none."""
        return "".join(op for op in OPERATORS if op in self.operators and op in ops)

    def _is_projected(self, digits: int) -> bool:
        return self.max_digits < digits <= self.widest_sized

    @collector.paused()
    def _plan(self, digits: int, ops: str) -> Plan:
        try:
            graph = self.build(digits, ops)
            if not isinstance(graph, Graph):
                raise Refusal("Its function must return the graph that finish() makes.")
            return make_plan(graph)
        except Refusal as refusal:
            raise Refusal(f"{self.name} cannot be compiled at width {digits}. {refusal}") from None
        except Exception as error:  # the code may be a reader's own
            _, *called = traceback.extract_tb(error.__traceback__)
            raise mistake_in(called[0].filename if called else self.name, error) from error

    def _check_operators(self, ops: str) -> str:
        ops = read_operators(ops)
        if not set(ops) <= set(self.operators):
            raise Refusal(f"{self.name} only does {' '.join(self.operators)}; choose from those.")
        return ops

    def _check(self, digits: int, ops: str) -> str:
        """Refuse settings that cannot be built, and spell the operators in the one way."""
        ops = self._check_operators(ops)
        if self._is_projected(digits):
            parameters = self.sizes(digits, ops).parameters
            raise Refusal(
                f"{self.name} at {digits} digits would have a projected {_in_full(parameters)} "
                f"parameters ({_in_full(parameters * FLOAT_BYTES / 1e9)} GB); "
                f"choose a width of at most {self.max_digits}."
            )
        if not 1 <= digits <= self.max_digits:
            raise Refusal(f"{self.name} takes 1 to {self.max_digits} digits, not {digits:,}.")
        return ops


def mistake_in(file: str, error: Exception) -> Refusal:
    """Points to the last line of a calculator's file that ran."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    place = f" at line {frames[-1].lineno}" if frames else ""
    return Refusal(
        f"{file} failed{place} ({type(error).__name__}: {error}); mend it and try again."
    )


def _in_full(size: float) -> str:
    """
    >>> _in_full(2.354), _in_full(588e6), _in_full(3.02e67)
    ('2.35', '588,000,000', '3.0 × 10^67')
    """
    if size >= 1e15:
        return f"{size:.1e}".replace("e+", " × 10^")
    return f"{size:,.0f}" if size >= 100 else f"{size:.3g}"
