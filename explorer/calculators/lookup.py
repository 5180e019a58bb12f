"""Pays with parameters: no arithmetic at all, but one neuron for every problem there is."""

from functools import partial

from explorer.calculators import captions
from explorer.calculators.calculator import Calculator
from explorer.calculators.reading import VOCABULARY, read_prompt
from explorer.calculators.writing import write_answer
from explorer.compiler import Graph, GraphBuilder, constant
from explorer.problems.arithmetic.places import place
from explorer.problems.arithmetic.problem import Problem


def lookup(width: int, ops: str) -> Graph:
    g = GraphBuilder(VOCABULARY)
    prompt = read_prompt(g, width, ops)
    columns = 2 * width if "*" in ops else width + 1
    digits, negative = [constant(0)] * columns, constant(0)

    with g.stage("recall"):
        # One layer for each operator. With all three in one, Llama would pad the rest to match.
        for operator, asked in prompt.operator_is.items():
            table = partial(fact, operator, columns)
            *found, minus = g.recall(table, prompt.left + prompt.right, [9] * columns + [1], asked)
            digits = [
                g.let(
                    f"{place(i)} digit after the {operator} table", digits[i] + found[i], "digit", i
                )
                for i in range(columns)
            ]
            if operator == "-":
                negative = g.let("answer is negative", minus, "minus")

    return write_answer(g, prompt, digits, negative)


def fact(operator: str, columns: int, *digits: int) -> list[int]:
    """What one neuron stores: the digits of one answer, ones first, and whether it is negative."""
    right, left = divmod(sum(d * 10**i for i, d in enumerate(digits)), 10 ** (len(digits) // 2))
    result = Problem(left, operator, right).result
    return [*(abs(result) // 10**i % 10 for i in range(columns)), result < 0]


CALCULATOR = Calculator(
    "lookup",
    lookup,
    pays_with="parameters",
    summary="Knows every answer by heart. One neuron stores each fact, and nothing is carried.",
    default_digits=2,
    max_digits=2,
    projects=True,
    narration=captions.LOOKUP,
)
