"""Sorts digits without moving one: it counts how many are at most 0, at most 1, and so on."""

from explorer.compiler import Graph, GraphBuilder, Value, add_up
from explorer.programs import SymbolProgram, SymbolPrompt

DIGITS = "0123456789"


def at_most(g: GraphBuilder, digit: str) -> Value:
    return g.token(f"is at most {digit}", lambda token: token in DIGITS and token <= digit)


def sort(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    with g.stage("count"):
        counts = []
        for digit in DIGITS[:-1]:
            so_far = g.count(f"digits up to {digit} so far", at_most(g, digit))
            counts.append(prompt.at_equals(f"digits up to {digit}", so_far))
    # Once all the digits up to 3 have been written, the next is above 3.
    digit_due = add_up(prompt.written >= count for count in counts)
    return prompt.answer(g.id("0") + digit_due, length=prompt.length)


PROGRAM = SymbolProgram(
    "sort",
    sort,
    alphabet=DIGITS,
    truth=sorted,
    examples=["3141", "9876543210", "20202", "5"],
    pays_with="counts",
    summary="Sorts the digits by counting them. One head keeps nine running counts.",
)
