"""Giving tokens a meaning."""

from explorer.challenges import Challenge, Cost
from explorer.compiler import Graph, GraphBuilder, back
from explorer.programs import SymbolPrompt


def solve(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    doubled = g.token("digit, doubled", lambda token: 2 * int(token) % 10 if token.isdigit() else 0)
    return prompt.answer(g.id("0") + back(1, doubled))


CHALLENGE = Challenge(
    "double",
    solve,
    order=20,
    task="Double the number, and write only the last digit of the result.",
    hint="g.token(name, meaning) gives each token any number you like, for free. Tokens such as "
    '= need one too. The id of the digit d is g.id("0") + d.',
    alphabet="0123456789",
    length=3,
    truth=lambda number: 2 * int(number) % 10,
    examples=["17", "4", "905"],
    par=Cost(layers=3, parameters=2_300, tokens=2),
)
