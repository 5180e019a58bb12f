"""Finding a token by what it is, wherever it is."""

from explorer.challenges import Challenge, Cost
from explorer.compiler import Graph, GraphBuilder, back, first
from explorer.programs import SymbolPrompt


def solve(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    is_star = g.token("is a star", lambda token: token == "*")
    follows_star = g.let("follows a star", back(1, is_star))
    return prompt.answer(first(follows_star, prompt.token))


CHALLENGE = Challenge(
    "spot",
    solve,
    order=40,
    task="Write the symbol that follows the first star. There always is one.",
    hint="first(flag, value) reads a value at the first token whose flag is 1, however far back. "
    "Make a flag that is 1 just after a star.",
    alphabet="abc*",
    length=40,
    truth=lambda text: text.partition("*")[2][:1] or "?",
    examples=["ab*ca", "*a*b", "cccccccc*b", "a**c"],
    par=Cost(layers=3, parameters=3_400, tokens=2),
)
