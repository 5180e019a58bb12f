"""Pays with layers: as on paper, each column waits for the carry from the one before it."""

from explorer.calculators import captions
from explorer.calculators.calculator import Calculator
from explorer.calculators.columns import column_totals, compare, digit_products
from explorer.calculators.reading import VOCABULARY, read_prompt
from explorer.calculators.splitting import divide_by_ten
from explorer.calculators.writing import write_answer
from explorer.compiler import Graph, GraphBuilder, constant
from explorer.problems.arithmetic.places import place


def ripple(width: int, ops: str) -> Graph:
    g = GraphBuilder(VOCABULARY)
    prompt = read_prompt(g, width, ops)
    order, negative = compare(g, prompt)
    totals = column_totals(g, prompt, order, digit_products(g, prompt))

    with g.stage("carry"):
        digits, carry = [], constant(0)
        for column, total in enumerate(totals):  # one layer for each turn of this loop
            # divmod(total + carry, 10). A borrow is a carry of −1.
            carry, digit = divide_by_ten(g, f"the {place(column)}", total, carry)
            digits.append(g.let(f"{place(column)} digit", digit, "digit", column))
            carry = g.let(f"carry into the {place(column + 1)}", carry, "carry", column + 1)

    return write_answer(g, prompt, [*digits, carry], negative)


CALCULATOR = Calculator(
    "ripple",
    ripple,
    pays_with="layers",
    summary="Works as on paper. The carry moves one column in each layer.",
    narration=captions.RIPPLE,
)
