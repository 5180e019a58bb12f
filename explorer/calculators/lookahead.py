"""Pays with width: as in hardware, every column finds its carry at the same moment."""

from explorer.calculators import captions
from explorer.calculators.calculator import Calculator
from explorer.calculators.columns import column_totals, compare, digit_products
from explorer.calculators.reading import VOCABULARY, Prompt, read_prompt
from explorer.calculators.writing import write_answer
from explorer.compiler import Graph, GraphBuilder, Value, add_up, constant, sign, where
from explorer.problems.arithmetic.places import place

BLOCK = 16  # signals that float32 can weigh in one sum


def lookahead(width: int, ops: str) -> Graph:
    g = GraphBuilder(VOCABULARY)
    prompt = read_prompt(g, width, ops)
    order, negative = compare(g, prompt)
    totals = column_totals(g, prompt, order, carry_save(g, digit_products(prompt)))
    if "*" not in ops:
        totals.append(constant(0))  # room for the last carry

    with g.stage("generate and propagate"):
        signals = [
            g.let(f"{place(column)} signal", signal(prompt, total), "signal", column)
            for column, total in enumerate(totals[:-1])
        ]
        verdicts = look_ahead(g, signals)

    with g.stage("carry"):
        direction = 1 - 2 * prompt.subtracting  # a borrow is a carry of −1
        sums, carry = [], constant(0)
        for column, verdict in enumerate(verdicts):  # no turn of this loop waits for another
            passed_on = (verdict > 0) * direction
            kept = g.let(f"kept in the {place(column)}", totals[column] - 10 * passed_on)
            sums.append(kept + carry)
            carry = g.let(f"carry into the {place(column + 1)}", passed_on, "carry", column + 1)
        sums.append(totals[-1] + carry)
        digits = [g.let(f"{place(i)} digit", digit, "digit", i) for i, digit in enumerate(sums)]

    return write_answer(g, prompt, digits, negative, early_digits=sums)


def signal(prompt: Prompt, total: Value) -> Value:
    """1 if the column generates a carry, 0 if it would propagate one, −1 if it would stop one."""
    return where(prompt.subtracting, sign(-total), sign(total - 9))


def look_ahead(g: GraphBuilder, signals: list[Value]) -> list[Value]:
    """For each column, a number that is positive if a carry leaves it.

    The nearest signal that is not 0 decides, so each one gets twice the weight of the one before.
    """
    verdicts: list[Value] = []
    blocks: list[Value] = []  # each earlier block, boiled down to one signal
    for start in range(0, len(signals), BLOCK):
        verdict = add_up(2**i * block for i, block in enumerate(blocks))
        own = constant(0)
        for i, column_signal in enumerate(signals[start : start + BLOCK]):
            own += 2**i * column_signal
            verdicts.append(verdict + 2 ** len(blocks) * own)
        blocks.append(g.let(f"signal of the block from the {place(start)}", sign(own)))
    return verdicts


def carry_save(g: GraphBuilder, products: list[Value]) -> list[Value]:
    """Shrink every column to 18 or less, so that the carries still to come are 0 or 1.

    In each round, all columns at once keep their low part and hand the rest to the left.
    """
    columns = [*products, constant(0)] if products else []
    rounds = 0
    while (largest := max((column.high for column in columns), default=0)) > 18:
        label = f"after {rounds} carry-save" if rounds else "products"
        with g.stage("carry-save" if rounds else "multiply digits"):
            columns = [g.let(f"{place(i)} {label}", x, "product", i) for i, x in enumerate(columns)]
        shift = 2 if largest > 300 else 1  # dividing by 100 takes a tenth of the neurons
        handed_on, kept = zip(*(divmod(column, 10**shift) for column in columns), strict=True)
        columns = [*kept[:shift], *map(Value.__add__, kept[shift:], handed_on)]
        rounds += 1
    return columns


CALCULATOR = Calculator(
    "lookahead",
    lookahead,
    pays_with="width",
    summary="Works as a chip does. Every column finds its carry in the same layer.",
    narration=captions.LOOKAHEAD,
)
