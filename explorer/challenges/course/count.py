"""Counting, with one head that looks at every token."""

from explorer.challenges import Challenge, Cost
from explorer.compiler import Graph, GraphBuilder
from explorer.programs import SymbolPrompt


def solve(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    is_x = g.token("is an x", lambda token: token == "x")
    return prompt.answer(g.id("0") + g.count("x's so far", is_x))


CHALLENGE = Challenge(
    "count",
    solve,
    order=50,
    task="Write how many times x occurs.",
    hint="g.count(name, flag) says how many tokens so far have the flag.",
    alphabet="xo",
    writes="0123456789",
    length=9,
    truth=lambda text: text.count("x"),
    examples=["xoxxo", "ooo", "xxxxxxxxx"],
    par=Cost(layers=4, parameters=14_000, tokens=2),
)
