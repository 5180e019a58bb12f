"""Computing with what was read."""

from explorer.challenges import Challenge, Cost
from explorer.compiler import Graph, GraphBuilder, back
from explorer.programs import SymbolPrompt


def solve(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    last = g.let("last letter", back(1, prompt.token))
    before = g.let("letter before it", back(2, prompt.token))
    return prompt.answer(g.id("0") + (last == before))


CHALLENGE = Challenge(
    "twins",
    solve,
    order=30,
    task="Write 1 if the problem ends in the same letter twice, and 0 if not.",
    hint="a == b is a flag: 1 or 0. A layer can only compare values that have names, so wrap "
    'each in g.let("a name", …) first.',
    alphabet="abcd",
    writes="01",
    length=5,
    truth=lambda text: text[-2:] == 2 * text[-1],
    examples=["add", "dad", "a", "bbcc"],
    par=Cost(layers=3, parameters=2_700, tokens=2),
)
