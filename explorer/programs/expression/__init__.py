"""`expression` does all of school arithmetic. Start at `machine`, which calls each part in turn."""

from explorer.compiler import Graph
from explorer.problems.expression.domain import ExpressionDomain
from explorer.programs.expression.machine import expression
from explorer.programs.program import Program
from explorer.programs.settings import Size, Values


class ExpressionProgram(Program):
    name = job = "expression"
    build = staticmethod(expression)
    pays_with = "tokens"
    summary = (
        "Works out any expression a step at a time: brackets, negative numbers, powers, "
        "fractions, decimals and percentages."
    )
    size = Size("digits", 12, 32, "digits", "Most digits of a number")

    def graph_for(self, values: Values) -> Graph:
        return expression(int(values["digits"]))

    def domain_for(self, values: Values) -> ExpressionDomain:
        return ExpressionDomain(int(values["digits"]))


PROGRAM = ExpressionProgram()
