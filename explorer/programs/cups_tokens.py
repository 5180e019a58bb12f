"""Pays with tokens: it writes the row after every swap, copying each cup from the row before.

12 35=ABCDE,BACDE=BAEDC
"""

from explorer.compiler import Graph, GraphBuilder, where
from explorer.programs import SymbolProgram, SymbolPrompt, cups

ROW = 6  # tokens: five cups and a mark


def cups_tokens(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    place_named, swaps = cups.read_places(g, prompt)
    with g.stage("read a swap"):
        row, place = g.divide("row being written", prompt.written, ROW)
        one = g.at("first place", 2 * row - 1, place_named)
        other = g.at("second place", 2 * row, place_named)
        source = cups.source(g, "this place", place, one, other)

    with g.stage("read the working"):
        row_before = prompt.length + 2 + ROW * (row - 1)
        copied = g.at("cup in the row before", row_before + source, prompt.token)

    with g.stage("write the working"):
        is_first_row = g.let("is the first row", row == 0)
        ends_row = g.let("ends a row", place == ROW - 1)
        answer_is_next = g.let("the answer is next", row == swaps - 1)
        cup = where(is_first_row, g.id("A") + place, copied)
        token = where(ends_row, where(answer_is_next, g.id("="), g.id(",")), cup)
    return prompt.answer(token, length=ROW // 2 * prompt.length + 5)


PROGRAM = SymbolProgram(
    "cups-tokens",
    cups_tokens,
    alphabet=cups.PLACES,
    writes=cups.CUPS + ",",
    truth=cups.final_row,
    working=lambda swaps: ",".join(list(cups.rows(swaps))[:-1]),
    examples=cups.EXAMPLES,
    sample=cups.random_swaps,
    size=cups.SIZE,
    job=cups.JOB,
    pays_with="tokens",
    summary="Follows five cups through swaps such as 12 35, writing the row after each one.",
)
