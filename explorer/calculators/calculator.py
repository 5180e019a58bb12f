"""A calculator: a program for two whole numbers and an operator."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from explorer.calculators.narration import Narration
from explorer.compiler import Graph
from explorer.problems.arithmetic.domains import ArithmeticDomain, TwoOperandDomain
from explorer.problems.arithmetic.problem import OPERATORS
from explorer.programs.program import Program
from explorer.programs.settings import PRECISION, Option, Size, Values

WIDEST_PROJECTION = 64
OPERATOR_SIGNS = {"+": "+", "-": "−", "*": "×"}

# What a node is on paper, for pictures. A role with no column changes column from token to
# token, and the node whose role is "column" says which one it is at.
Role: TypeAlias = Literal[
    "left", "right", "order", "product", "lots", "total", "signal", "carry", "digit", "minus",
    "column",
]  # fmt: skip


@dataclass(eq=False)
class Calculator(Program):
    name: str
    build: Callable[[int, str], Graph]  # from a width in digits and some of "+-*"
    pays_with: str = "its own design"
    summary: str = "A calculator of your own."
    operators: str = OPERATORS
    default_digits: int = 3
    max_digits: int = 32
    projects: bool = False  # whether wider ones can be sized, though never built
    problems: Callable[[int, str], TwoOperandDomain] = ArithmeticDomain
    narration: Narration = field(default_factory=Narration)
    job: str = field(default="arithmetic", init=False)

    def __post_init__(self) -> None:
        widths = self.default_digits, self.max_digits
        projected = WIDEST_PROJECTION if self.projects else 0
        self.size = Size("digits", *widths, "digits", "Width in digits", projected)
        signs = {op: sign for op, sign in OPERATOR_SIGNS.items() if op in self.operators}
        self.options = Option("ops", "Operators", signs, "".join(signs), several=True), PRECISION

    def graph_for(self, values: Values) -> Graph:
        return self.build(int(values["digits"]), str(values["ops"]))

    def domain_for(self, values: Values) -> TwoOperandDomain:
        return self.problems(int(values["digits"]), str(values["ops"]))
