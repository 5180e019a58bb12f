"""What followed this symbol last time? Language models learn these two heads by themselves.

It is called the induction circuit. One head tells each token which symbol came before it, and the
next looks for the token that came after the same symbol as the final one.
"""

from random import Random
from string import ascii_lowercase, digits

from explorer.compiler import Graph, GraphBuilder, back
from explorer.problems.typed import quoted
from explorer.programs import Size, SymbolProgram, SymbolPrompt
from explorer.refusal import Refusal


def recall(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    with g.stage("previous token"):
        before = g.let("symbol before this one", back(1, prompt.token))
    with g.stage("induction"):
        # At the `=`, the symbol before is the final one. The `=` must not find itself.
        follower = g.fetch(
            "what followed it last time",
            query=before,
            key=before,
            value=prompt.token,
            among=1 - prompt.is_equals,
            otherwise=g.id("?"),
        )
    return prompt.answer(follower)


def last_follower(text: str) -> str:
    earlier = text.rfind(text[-1], 0, -1)
    if earlier < 0:
        raise Refusal(
            f"The final symbol, {quoted(text[-1])}, has not come before, so nothing followed it; "
            "end with one that has, as in a3b7c1b."
        )
    return text[earlier + 1]


def pairs_then_one_again(random: Random, length: int) -> str:
    pairs = [random.choice(ascii_lowercase) + random.choice(digits) for _ in range(length // 2)]
    text = "".join(pairs)[: length - 1]
    return text + random.choice(text[::2]) if text else ""


PROGRAM = SymbolProgram(
    "recall",
    recall,
    alphabet=ascii_lowercase + digits,
    truth=last_follower,
    examples=["a3b7c1b", "a1a2a", "thecatsat", "aa"],
    sample=pairs_then_one_again,
    size=Size(smallest=2),
    pays_with="a search by key",
    summary="Says what last followed the final symbol: the induction circuit of language models.",
)
