"""Lists the facts that `recall` stores, at the moment when it is called."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import product
from operator import index

from explorer.compiler.value import Value
from explorer.refusal import Refusal

MOST_FACTS = 2**22

_only_counting = ContextVar("only counting", default=False)


@contextmanager
def only_counting() -> Iterator[None]:
    """Graphs built inside list no facts, so they can be sized at any size, but never run."""
    before = _only_counting.set(True)
    try:
        yield
    finally:
        _only_counting.reset(before)


def facts_of(
    facts: Callable[..., Sequence[int]], keys: Sequence[Value], largest: Sequence[int]
) -> dict[tuple[int, ...], Sequence[int]]:
    which = f"recall() by {', '.join(map(str, keys))}"
    if not isinstance(largest, Sequence) or not all(isinstance(n, int) for n in largest):
        raise Refusal(f"{which} needs a list of each field's largest value, such as [9].")
    if _only_counting.get():
        return {}
    ranges = [range(key.low, key.high + 1) for key in keys]
    if (size := math.prod(map(len, ranges))) > MOST_FACTS:
        raise Refusal(f"{which} would store {size:,} facts, over {MOST_FACTS:,}; use smaller keys.")
    listed: dict[tuple[int, ...], Sequence[int]] = {}
    allowed = [range(high + 1) for high in largest]
    for case in product(*ranges):
        fact = facts(*case)
        try:
            listed[case] = fields = tuple(map(index, fact))
        except TypeError:
            raise Refusal(f"{which} gives {fact!r}; a fact is a list of whole numbers.") from None
        if len(fields) != len(allowed) or not all(map(range.__contains__, allowed, fields)):
            raise Refusal(
                f"{which} gives {fact!r} for {case}; it needs one field for each of {largest}, "
                "from 0 up to that."
            )
    return listed
