"""A remainder, and what a value's range costs."""

from explorer.challenges import Challenge, Cost
from explorer.compiler import Graph, GraphBuilder
from explorer.programs import SymbolPrompt


def solve(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    is_x = g.token("is an x", lambda token: token == "x")
    _, odd = g.divide("pairs", g.count("x's so far", is_x), 2)
    return prompt.answer(g.id("E") + odd)


CHALLENGE = Challenge(
    "parity",
    solve,
    order=60,
    task="Write E if x occurs an even number of times, and O if odd.",
    hint="Count them, and take the remainder: g.divide() is a layer quicker than % on a value "
    "with so wide a range. Symbols are numbered in order, so O is one more than E.",
    alphabet="xo",
    writes="EO",
    length=64,
    truth=lambda text: "EO"[text.count("x") % 2],
    examples=["xoxx", "oo", "xxxxxoxxxxx"],
    par=Cost(layers=5, parameters=11_000, tokens=2),
)
