"""A carry, found by looking and not by rippling."""

from explorer.challenges import Challenge, Cost, sums
from explorer.compiler import Graph, GraphBuilder, back, first, where
from explorer.programs import SymbolPrompt


def solve(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    digit = g.token("digit", lambda token: int(token) if token.isdigit() else 0)
    is_plus = g.token("is a plus", lambda token: token == "+")
    plus_at = g.let("position of the plus", first(is_plus, g.position))
    total = digit + g.at("digit above", g.position - plus_at, digit)
    follows_plus = g.let("follows the plus", back(1, is_plus))
    is_below = g.let("is in the second number", first(follows_plus, follows_plus))
    decides = g.let("decides the carry", where(is_below, total != 9, 0))
    decider = g.let("first total that is not 9", first(decides, total))
    return prompt.answer(g.id("0") + (decider > 9))


CHALLENGE = Challenge(
    "carry",
    solve,
    order=120,
    task="Two numbers of the same length are added. Write 1 if a carry comes out of their "
    "leftmost column, and 0 if not.",
    hint="At each digit of the second number, fetch the digit above it. A column that totals 9 "
    "only passes a carry on, so the first column from the left with another total decides.",
    alphabet=sums.ALPHABET,
    length=sums.LENGTH,
    sample=sums.with_long_carries,
    truth=lambda text: sums.total(text)[0],
    examples=["478+565", "12+34", "4999+5001", "4999+5000"],
    par=Cost(layers=5, parameters=21_000, tokens=2),
)
