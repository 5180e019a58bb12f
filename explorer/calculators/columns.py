"""What each column holds before any carry arrives. Calculators differ in what they do next."""

from collections.abc import Sequence
from itertools import zip_longest

from explorer.calculators.reading import Prompt
from explorer.calculators.splitting import in_parts, store
from explorer.compiler import GraphBuilder, Operand, Value, add_up, sign, where
from explorer.problems.arithmetic.places import place


def compare(g: GraphBuilder, prompt: Prompt) -> tuple[Value, Value]:
    """(order, negative): `order` has the sign of left − right; `negative` flags the answer."""
    gaps = [a - b for a, b in zip(prompt.left, prompt.right, strict=True)]
    group = len(str(g.target.largest)) - 1  # digits that can be compared as one number
    with g.stage("compare"):
        signs = []
        for start in range(0, len(gaps), group):
            gap = add_up(10**i * gap for i, gap in enumerate(gaps[start : start + group]))
            signs.append(g.let(f"order from the {place(start)}", sign(gap), "order", start))
        if 9 * 2 ** len(signs) > g.target.largest:  # the order will be multiplied by a digit
            runs = [signs[start : start + 7] for start in range(0, len(signs), 7)]
            signs = [g.let(f"order of run {i}", sign(weigh(run))) for i, run in enumerate(runs, 1)]
        order = weigh(signs)
        return order, g.let("answer is negative", where(prompt.subtracting, order < 0, 0))


def weigh(signs: Sequence[Value]) -> Value:
    """Has the sign of the last that is not 0, since each outweighs all before it together."""
    return add_up(2**i * one for i, one in enumerate(signs))


def digit_products(g: GraphBuilder, prompt: Prompt) -> list[list[Value]]:
    """For each column of a long multiplication, the digit products in it, summed in parts."""
    if "*" not in prompt.operator_is:
        return []
    columns: list[list[Value]] = [[] for _ in range(2 * len(prompt.left) - 1)]
    for i, a in enumerate(prompt.left):
        for j, b in enumerate(prompt.right):
            columns[i + j].append(a * b)
    return [in_parts(g, products) for products in columns]


def column_total(
    prompt: Prompt, a: Operand, b: Operand, order: Value, products: Sequence[Operand]
) -> list[Value]:
    """In parts. A subtraction takes the smaller operand from the larger, so it may be negative."""
    first, *others = products
    return [
        prompt.by_operator({"+": a + b, "-": sign(order) * (a - b), "*": first}),
        *(prompt.by_operator({"+": 0, "-": 0, "*": part}) for part in others),
    ]


def column_totals(
    g: GraphBuilder, prompt: Prompt, order: Value, products: Sequence[Sequence[Value]]
) -> list[Value]:
    digits = zip_longest(prompt.left, prompt.right, range(len(products)), fillvalue=0)
    totals = []
    with g.stage("column totals"):
        for i, (a, b, _) in enumerate(digits):
            parts = column_total(prompt, a, b, order, products[i] if products else [0])
            totals.append(store(g, f"{place(i)} total", parts, "total", i))
    return totals
