"""A pointer that moves the other way."""

from explorer.challenges import Challenge, Cost
from explorer.compiler import Graph, GraphBuilder
from explorer.programs import SymbolPrompt


def solve(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    letter = g.at("letter due", prompt.length - prompt.written, prompt.token)
    return prompt.answer(letter + g.id("A") - g.id("a"), length=prompt.length)


CHALLENGE = Challenge(
    "reverse",
    solve,
    order=80,
    task="Write the problem backwards, in capitals.",
    hint="Start the pointer at prompt.length. Each capital's id is the same distance from its "
    "small letter's.",
    alphabet="abcde",
    writes="ABCDE",
    length=16,
    truth=lambda text: text[::-1].upper(),
    examples=["bead", "decade", "c"],
    par=Cost(layers=4, parameters=14_000, tokens=17),
)
