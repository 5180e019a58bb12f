"""What each column holds before any carry arrives. Calculators differ in what they do next."""

from collections.abc import Sequence
from itertools import zip_longest

from explorer.calculators.reading import Prompt
from explorer.compiler import GraphBuilder, Operand, Value, add_up, sign, where
from explorer.problems.arithmetic.places import place

GROUP = 6  # digits that float32 can compare as one number


def compare(g: GraphBuilder, prompt: Prompt) -> tuple[Value, Value]:
    """(order, negative): `order` has the sign of left − right; `negative` flags the answer."""
    gaps = [a - b for a, b in zip(prompt.left, prompt.right, strict=True)]
    with g.stage("compare"):
        signs = []
        for start in range(0, len(gaps), GROUP):
            gap = add_up(10**i * gap for i, gap in enumerate(gaps[start : start + GROUP]))
            signs.append(g.let(f"order from the {place(start)}", sign(gap), "order", start))
        # Each group outweighs all the groups below it together.
        order = add_up(2**i * group for i, group in enumerate(signs))
        return order, g.let("answer is negative", where(prompt.subtracting, order < 0, 0))


def digit_products(prompt: Prompt) -> list[Value]:
    """For each column of a long multiplication, the sum of the digit products that land in it."""
    if "*" not in prompt.operator_is:
        return []
    columns: list[list[Value]] = [[] for _ in range(2 * len(prompt.left) - 1)]
    for i, a in enumerate(prompt.left):
        for j, b in enumerate(prompt.right):
            columns[i + j].append(a * b)
    return [add_up(products) for products in columns]


def column_total(prompt: Prompt, a: Operand, b: Operand, order: Value, products: Operand) -> Value:
    """A subtraction takes the smaller operand from the larger, so its columns may be negative."""
    return prompt.by_operator({"+": a + b, "-": sign(order) * (a - b), "*": products})


def column_totals(
    g: GraphBuilder, prompt: Prompt, order: Value, products: Sequence[Value]
) -> list[Value]:
    with g.stage("column totals"):
        return [
            g.let(f"{place(i)} total", column_total(prompt, a, b, order, product), "total", i)
            for i, (a, b, product) in enumerate(
                zip_longest(prompt.left, prompt.right, products, fillvalue=0)
            )
        ]
