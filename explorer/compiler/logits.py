"""From the id of the next token to its logit: `2·c·x − c²` is highest for the c nearest to x.

That is about x², which 16 bits cannot tell from its neighbours. So there the id is written as two
small digits around zero, and the logits add up that formula for each.
"""

import math

from explorer.compiler.graph import Graph, Node
from explorer.compiler.operations import clamp
from explorer.compiler.value import Value, curve, staircase
from explorer.vocabulary import END_ID


def two_digits(token: Value, tokens: int) -> dict[str, Value]:
    """Of the id nearest to `token` that can be written."""
    base, middle = _base(tokens)
    steps = curve(token, staircase(0, (tokens - 1) // base, base))
    digits = {"high": steps, "low": clamp(token, END_ID, tokens - 1) - base * steps}
    return {
        which: (digit - middle).known(-middle, middle, f"the {which} digit of {{}}", token)
        for which, digit in digits.items()
    }


def logit_weights(graph: Graph) -> dict[Node, list[int]]:
    """For each node that the logits read, its weight for each token from the end token on.

    `<pad>` and `<s>` score 0, and are never written: `lift` keeps the winner above them.
    """
    ids, lowest = range(END_ID, len(graph.vocabulary)), graph.output.low
    if graph.readout == (graph.output,):
        codes, lift = [[*ids]], 4 * (END_ID - lowest) + 2 if lowest < END_ID else 0
    else:
        base, middle = _base(len(graph.vocabulary))
        codes, lift = [[c // base - middle for c in ids], [c % base - middle for c in ids]], 1
    weights = {node: [2 * c for c in code] for node, code in zip(graph.readout, codes, strict=True)}
    squares = (sum(c * c for c in digits) for digits in zip(*codes, strict=True))
    return weights | {graph.one: [lift - square for square in squares]}


def _base(tokens: int) -> tuple[int, int]:
    base = math.isqrt(tokens - 1) + 1
    return base, base // 2
