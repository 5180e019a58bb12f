"""Paying with tokens: the same steps, and no room for layers."""

from explorer.challenges import Budget, Challenge, Cost, ball
from explorer.compiler import Graph, GraphBuilder, back, where
from explorer.programs import SymbolPrompt


def solve(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    # The token just written says where the ball is. At the first = it is under cup 1.
    turned = {"1": "2", "2": "3", "3": "4", "4": "5", "5": "1"}
    swapped = {"1": "2", "2": "1", "3": "3", "4": "4", "5": "5"}
    after_r = g.token("cup after r", lambda token: g.id(turned.get(token, "2")))
    after_s = g.token("cup after s", lambda token: g.id(swapped.get(token, "2")))
    is_s = g.token("is an s", lambda token: token == "s")
    swaps = g.at("the move due is s", prompt.written + 1, is_s)
    is_working = g.let("moves are left", prompt.written < prompt.length)
    final = g.let("token before", back(1, prompt.token))
    ending = where(prompt.is_equals, final, g.id("="))
    token = where(is_working, where(swaps, after_s, after_r), ending)
    return prompt.answer(token, length=prompt.length + 2)


CHALLENGE = Challenge(
    "ball-tokens",
    solve,
    order=110,
    task=f"{ball.RULES} Write its cup after all the moves, in too few layers to work that out at "
    "once. You may write working first: only what follows your last = is marked.",
    hint="Write the cup after every move, as in rsr=212=2. Each token then needs only the token "
    "at hand and one move, fetched with g.at().",
    alphabet=ball.MOVES,
    writes=ball.CUPS,
    length=ball.LENGTH,
    truth=ball.final_cup,
    working=ball.path,
    examples=ball.EXAMPLES,
    budget=Budget(layers=5, parameters=50_000),
    par=Cost(layers=4, parameters=17_000, tokens=163),
)
