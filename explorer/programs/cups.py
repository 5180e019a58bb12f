"""The game that `cups_layers` and `cups_tokens` both play.

Five cups stand in a row, as ABCDE. A problem lists swaps, each as two places from 1 to 5:
after `12 35` they stand as BAEDC.
"""

from collections.abc import Iterator
from random import Random

from explorer.compiler import GraphBuilder, Operand, Value, where
from explorer.programs import Size, SymbolPrompt
from explorer.refusal import Refusal

CUPS, PLACES = "ABCDE", "12345"
JOB = "following cups"
SIZE = Size(smallest=2, largest=1000)  # the working of 500 swaps fills the context
EXAMPLES = ["12 35", "12 23 34 45", "15 24 13 52 41 33 21 45", "14"]


def rows(swaps: str) -> Iterator[str]:
    """How the cups stand at first, and after each swap."""
    if len(swaps) % 2:
        raise Refusal("The last swap has only one place; give each two, as in 12 35.")
    row = list(CUPS)
    yield CUPS
    for one, other in zip(map(int, swaps[::2]), map(int, swaps[1::2]), strict=True):
        row[one - 1], row[other - 1] = row[other - 1], row[one - 1]
        yield "".join(row)


def final_row(swaps: str) -> str:
    return list(rows(swaps))[-1]


def random_swaps(random: Random, length: int) -> str:
    return "".join("".join(random.sample(PLACES, 2)) for _ in range(length // 2))


def read_places(g: GraphBuilder, prompt: SymbolPrompt) -> tuple[Value, Value]:
    """The place that this token names, from 0, and the number of swaps."""
    with g.stage("check the prompt"):
        swaps, unpaired = g.divide("swaps", prompt.length, 2)
        prompt.refuse("a swap has only one place", unpaired)
    return g.token("place on this token", lambda token: max(PLACES.find(token), 0)), swaps


def source(g: GraphBuilder, name: str, place: Operand, one: Value, other: Value) -> Value:
    """Where the cup that is in `place` after a swap stood before it."""
    is_one = g.let(f"{name} is the swap's first place", one == place)
    is_other = g.let(f"{name} is the swap's second place", other == place)
    moved = where(is_one, other, where(is_other, one, place))
    return g.let(f"where {name} gets its cup", moved)
