"""Looking something up by key."""

import re
from random import Random

from explorer.challenges import Challenge, Cost
from explorer.compiler import Graph, GraphBuilder, back
from explorer.programs import SymbolPrompt


def solve(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    is_digit = g.token("is a digit", lambda token: token.isdigit())
    before = g.let("token before", back(1, prompt.token))
    is_stored = g.let("follows a digit", back(1, is_digit))
    digit = g.fetch("digit stored", query=before, key=prompt.token, value=before, among=is_stored)
    return prompt.answer(digit)


def last_stored(text: str) -> str:
    if not re.fullmatch(r"(\d[a-e])+[a-e]", text):
        return "?"
    return dict(zip(text[1::2], text[:-1:2], strict=True)).get(text[-1], "?")


def pairs_and_a_letter(random: Random, length: int) -> str:
    letters = random.choices("abcde", k=max((length - 1) // 2, 1))
    return "".join(f"{random.randrange(10)}{each}" for each in letters) + random.choice(letters)


CHALLENGE = Challenge(
    "recall",
    solve,
    order=90,
    task="3a stores 3 under a. After some such pairs comes one of their letters: write the digit "
    "last stored under it.",
    hint="g.fetch(name, query, key, value) reads a value at the latest token whose key equals "
    "the query. The final letter has that key too: leave it out with among.",
    alphabet="0123456789abcde",
    length=31,
    truth=last_stored,
    sample=pairs_and_a_letter,
    examples=["3a7b1cb", "1a2aa", "5e9d4e0cd"],
    par=Cost(layers=3, parameters=11_000, tokens=2),
)
