"""Are the brackets properly nested? The stack is never stored: its top is fetched by depth."""

from random import Random

from explorer.compiler import Graph, GraphBuilder, clamp, first, where
from explorer.programs import SymbolProgram, SymbolPrompt

CLOSER_OF = {"(": ")", "[": "]", "{": "}", "<": ">"}
KIND = {bracket: kind for kind, pair in enumerate(CLOSER_OF.items(), 1) for bracket in pair}


def brackets(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    opens = g.token("opens", lambda token: token in CLOSER_OF)
    closes = g.token("closes", lambda token: token in CLOSER_OF.values())
    kind = g.token("kind of bracket", lambda token: KIND.get(token, 0))
    with g.stage("count"):
        depth = g.total("depth", opens - closes)
        # The two brackets of a pair have one level. Past half the length, some can never close.
        level = g.let("level", clamp(depth + closes, 0, prompt.longest // 2))
    with g.stage("match"):
        opener = g.fetch("kind last opened at this level", level, level, kind, among=opens)
        mismatch = g.let("closes the wrong kind", where(closes, opener != kind, 0))
        spoilt = g.let("has seen a mismatch", first(mismatch, mismatch))
    return prompt.answer(g.id("0") + where(spoilt, 0, depth == 0))


def is_nested(text: str) -> bool:
    due: list[str] = []
    for bracket in text:
        if bracket in CLOSER_OF:
            due.append(CLOSER_OF[bracket])
        elif not due or due.pop() != bracket:
            return False
    return not due


def nearly_nested(random: Random, length: int) -> str:
    """Random strings are almost never nested. These are, or were until one bracket changed."""
    text: list[str] = []
    due: list[str] = []
    eagerness = random.choice([0.3, 0.5, 0.7, 1])
    for to_go in range(length - length % 2, 0, -1):
        if len(due) < to_go and (not due or random.random() < eagerness):
            text.append(random.choice(list(CLOSER_OF)))
            due.append(CLOSER_OF[text[-1]])
        else:
            text.append(due.pop())
    if text and random.random() < 0.5:
        text[random.randrange(len(text))] = random.choice(list(KIND))
    return "".join(text)


PROGRAM = SymbolProgram(
    "brackets",
    brackets,
    alphabet="".join(KIND),
    writes="01",
    truth=is_nested,
    examples=["([]{<>})", "([)]", "(()", "<>"],
    sample=nearly_nested,
    pays_with="a search by key",
    summary="Checks four kinds of bracket. Each closer fetches the last opener at its own depth.",
)
