"""Pays with width: as in hardware, every column finds its carry at the same moment."""

from itertools import count

from explorer.calculators import captions
from explorer.calculators.calculator import Calculator
from explorer.calculators.columns import column_totals, compare, digit_products, weigh
from explorer.calculators.reading import VOCABULARY, Prompt, read_prompt
from explorer.calculators.splitting import divide_by_ten, store
from explorer.calculators.writing import write_answer
from explorer.compiler import Graph, GraphBuilder, Value, constant, sign, where
from explorer.problems.arithmetic.places import place

BLOCK = 16  # the most signals that are weighed in one sum


def lookahead(width: int, ops: str) -> Graph:
    g = GraphBuilder(VOCABULARY)
    prompt = read_prompt(g, width, ops)
    order, negative = compare(g, prompt)
    products = carry_save(g, digit_products(g, prompt))
    totals = column_totals(g, prompt, order, [[column] for column in products])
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
    bits = g.target.largest.bit_length() - 1  # every signal in a verdict takes one
    while (start := len(verdicts)) < len(signals):
        verdict, own = weigh(blocks), constant(0)
        size = max(1, min(BLOCK, bits - len(blocks)))
        for i, column_signal in enumerate(signals[start : start + size]):
            own += 2**i * column_signal
            verdicts.append(verdict + 2 ** len(blocks) * own)
        blocks.append(g.let(f"signal of the block from the {place(start)}", sign(own)))
    return verdicts


def carry_save(g: GraphBuilder, products: list[list[Value]]) -> list[Value]:
    """Shrink every column to 18 or less, so that the carries still to come are 0 or 1.

    In each round, all columns at once keep their low part and hand the rest to the left.
    """
    if not products:
        return []
    with g.stage("multiply digits"):
        columns = [
            store(g, f"{place(i)} products", x, "product", i) for i, x in enumerate(products)
        ]
    columns.append(constant(0))
    with g.stage("carry-save"):
        for rounds in count(1):
            # Dividing by 100, where a whole column fits, takes a tenth of the neurons.
            shift = 2 if 300 < max(column.high for column in columns) <= g.target.largest else 1
            split = (
                divmod(x, 100) if shift == 2 else divide_by_ten(g, f"the {place(i)}", x, column=i)
                for i, x in enumerate(columns)
            )
            handed_on, kept = zip(*split, strict=True)
            columns = [*kept[:shift], *map(Value.__add__, kept[shift:], handed_on)]
            if max(column.high for column in columns) <= 18:
                break
            label = f"after {rounds} carry-save"
            columns = [g.let(f"{place(i)} {label}", x, "product", i) for i, x in enumerate(columns)]
    return columns


CALCULATOR = Calculator(
    "lookahead",
    lookahead,
    pays_with="width",
    summary="Works as a chip does. Every column finds its carry in the same layer.",
    narration=captions.LOOKAHEAD,
)
