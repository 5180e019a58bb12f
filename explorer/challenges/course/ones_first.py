"""Adding as on paper: the written digits remember the carry."""

from explorer.challenges import Challenge, Cost, sums
from explorer.compiler import Graph, GraphBuilder, back, first, where
from explorer.programs import SymbolPrompt


def solve(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    digit = g.token("digit", lambda token: int(token) if token.isdigit() else 0)
    is_plus = g.token("is a plus", lambda token: token == "+")
    plus_at = g.let("position of the plus", first(is_plus, g.position))
    column = plus_at - 1 - prompt.written  # the position of its upper digit
    upper = g.at("upper digit", column, digit)
    lower = g.at("lower digit", column + plus_at, digit)
    total = upper + lower
    # The last column carried if the digit written for it is less than its total.
    before = g.let("total before", back(1, total))
    carry = g.let("carry", where(prompt.is_equals, 0, digit < before))
    return prompt.answer(g.id("0") + (total + carry) % 10, plus_at, most=prompt.longest // 2 + 1)


CHALLENGE = Challenge(
    "ones-first",
    solve,
    order=130,
    task="Add two numbers of the same length, and write the sum backwards, ones first. Always "
    "write one digit more than each number has, though it be 0.",
    hint="Fetch the two digits of the column due. Nothing is remembered from token to token, but "
    "the last column carried exactly if the digit written for it is less than its total. Give "
    "prompt.answer a length, and most=13.",
    alphabet=sums.ALPHABET,
    length=sums.LENGTH,
    sample=sums.with_long_carries,
    truth=lambda text: sums.total(text)[::-1],
    examples=["478+365", "1+2", "999+001", "0250+9750"],
    par=Cost(layers=6, parameters=16_000, tokens=14),
)
