"""Pays with a friendly format: written ones first, each digit gives away the next carry.

`478+365=` is continued `3480`. This is the trained adder's format, so the two are a fair match.
"""

from explorer.calculators import captions
from explorer.calculators.calculator import Calculator
from explorer.calculators.reading import VOCABULARY, count, read_prompt
from explorer.calculators.splitting import choose
from explorer.calculators.writing import finish
from explorer.compiler import Graph, GraphBuilder, Value, back, where
from explorer.problems.arithmetic.domains import ReversedAdditionDomain


def reversed_adder(width: int, ops: str) -> Graph:
    g = GraphBuilder(VOCABULARY)
    prompt = read_prompt(g, width, ops)
    column = count(g, "current column", prompt.answering - prompt.is_equals, width + 1, "column")

    with g.stage("column totals"):
        totals = list(map(Value.__add__, prompt.left, prompt.right))
        total = g.let("column total", choose(g, "column", column, [*totals, 0]), "total")

    with g.stage("carry"):
        # The digit just written is smaller than its column's total only if ten was carried.
        total_before = g.let("total of the column before", back(1, total))
        overflowed = where(prompt.is_equals, 0, prompt.digit < total_before)
        carry = g.let("carry into this column", overflowed, "carry")

    with g.stage("write the answer"):
        return finish(g, prompt, g.id("0") + (total + carry) % 10, width + 1)


CALCULATOR = Calculator(
    "reversed-adder",
    reversed_adder,
    pays_with="a friendly format",
    summary="Writes the sum backwards, so that the carry travels from token to token for free.",
    operators="+",
    problems=lambda digits, ops: ReversedAdditionDomain(digits),
    narration=captions.REVERSED_ADDER,
)
