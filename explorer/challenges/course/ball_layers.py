"""Paying with layers: steps that depend on each other, and no room to write."""

from explorer.challenges import Budget, Challenge, Cost, ball
from explorer.compiler import Graph, GraphBuilder, Value, back, select
from explorer.programs import SymbolPrompt


def solve(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    moves = {"r": [1, 2, 3, 4, 0], "s": [1, 0, 2, 3, 4]}

    def moved(i: int) -> Value:
        return g.token(f"cup {i + 1} after 1", lambda t: moves[t][i] if t in moves else i)

    ends = [moved(i) for i in range(5)]  # where a ball under each cup is after the last `run` moves
    run = 1
    while run <= prompt.longest:
        earlier = [g.let(f"cup {i + 1}, {run} back", back(run, ends[i])) for i in range(5)]
        run *= 2
        ends = [g.let(f"cup {i + 1} after {run}", select(earlier[i], ends)) for i in range(5)]
    return prompt.answer(g.id("1") + ends[0])


CHALLENGE = Challenge(
    "ball-layers",
    solve,
    order=100,
    task=f"{ball.RULES} Write its cup after all the moves, at once, with no working.",
    hint="Keep five values at each token: where a ball under each cup would end up after the last "
    "few moves. back() fetches the same for the run of moves before, and select() joins the two "
    "into a run twice as long.",
    alphabet=ball.MOVES,
    writes=ball.CUPS,
    length=ball.LENGTH,
    truth=ball.final_cup,
    examples=ball.EXAMPLES,
    budget=Budget(tokens=2),
    par=Cost(layers=9, parameters=29_000, tokens=2),
)
