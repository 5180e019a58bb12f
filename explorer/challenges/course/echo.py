"""Reading another token."""

from explorer.challenges import Challenge, Cost
from explorer.compiler import Graph, GraphBuilder, back
from explorer.programs import SymbolPrompt


def solve(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    return prompt.answer(back(1, prompt.token))


CHALLENGE = Challenge(
    "echo",
    solve,
    order=10,
    task="Write the last letter of the problem.",
    hint="The answer is chosen at the =, so the last letter is one token back. prompt.token is "
    "the id of the token at hand, and back(k, value) reads a value from k tokens ago.",
    alphabet="abcde",
    length=5,
    truth=lambda text: text[-1],
    examples=["abc", "dead", "b"],
    par=Cost(layers=3, parameters=2_400, tokens=2),
)
