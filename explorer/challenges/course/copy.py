"""Writing more than one token, by following a pointer."""

from explorer.challenges import Challenge, Cost
from explorer.compiler import Graph, GraphBuilder
from explorer.programs import SymbolPrompt


def solve(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    letter = g.at("letter due", prompt.written + 1, prompt.token)
    return prompt.answer(letter, length=prompt.length)


CHALLENGE = Challenge(
    "copy",
    solve,
    order=70,
    task="Write the whole problem again.",
    hint="The graph runs again for every token that it writes, and prompt.written says how many "
    "are done. g.at(name, position, value) reads a value at any position. Tell prompt.answer the "
    "length.",
    alphabet="abcde",
    length=16,
    truth=lambda text: text,
    examples=["bead", "decade", "c"],
    par=Cost(layers=4, parameters=14_000, tokens=17),
)
