"""A whole adder, which writes its first digit before its last."""

from explorer.challenges import Challenge, Cost, sums
from explorer.compiler import Graph, GraphBuilder, clamp, first
from explorer.programs import SymbolPrompt


def solve(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    digit = g.token("digit", lambda token: int(token) if token.isdigit() else 0)
    is_plus = g.token("is a plus", lambda token: token == "+")
    plus_at = g.let("position of the plus", first(is_plus, g.position))
    # At each digit of the second number: its column's total, and how many so far are not 9.
    total = digit + g.at("digit above", g.position - plus_at, digit)
    decides = g.let("decides a carry", total != 9)
    rank = g.let("deciding columns so far", clamp(g.count("deciders", decides), 0, prompt.longest))
    column = plus_at + prompt.written
    own_total = g.at("total of the column due", column, total)
    own_rank = g.at("rank of the column due", column, rank)
    among = g.let("decides, in the problem", decides * (1 - prompt.answering))
    decider = g.fetch("next total that is not 9", own_rank + 1, rank, total, among=among)
    carry = g.let("carry", decider > 9)
    return prompt.answer(
        g.id("0") + (own_total + carry) % 10, plus_at, most=prompt.longest // 2 + 1
    )


CHALLENGE = Challenge(
    "adder",
    solve,
    order=140,
    task="Add two numbers of the same length. Always write one digit more than each number has, "
    "though it be 0.",
    hint="Pay with tokens: write the sum ones first, then =, then copy it backwards. Or pay with "
    "layers: the carry into a column comes from the next column to its right whose total is not "
    "9. Number those columns with g.count(), and g.fetch() the next.",
    alphabet=sums.ALPHABET,
    length=sums.LENGTH,
    sample=sums.with_long_carries,
    truth=sums.total,
    examples=["478+365", "1+2", "999+001", "0250+9750"],
    par=Cost(layers=9, parameters=29_000, tokens=14),
)
