"""The number formats that a model can be made exact in.

In 16 bits a matrix product still adds up in float32. Its result is then rounded, as is that of
every other step, so each must be a number that the format holds.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from explorer.compiler.shape import CACHED, COARSE, NARROW, WIDE, WIDE_CACHED, HeadDesign


class Target(NamedTuple):
    name: str
    bytes: int  # of one weight
    bits: int  # that are significant
    largest: int  # value that a node may hold and, in 16 bits, that a neuron may give
    largest_copied: int  # by a head
    ceiling: int  # beyond this a gate or a logit, times `gain`, would overflow
    gain: int  # e^−gain rounds to 0, so silu(gain·g) / gain is exactly relu(g)
    norm: float  # RMSNorm's weights. Its epsilon is their square, which drowns the variance.
    heads: tuple[HeadDesign, ...]  # the cheapest first; a second can fetch by key

    @property
    def is_16_bit(self) -> bool:
        return self.bytes == 2

    @property
    def context(self) -> int:
        return self.heads[-1].context

    @property
    def dtype(self) -> str:
        """Of its weights."""
        return self.name if self.is_16_bit else "float32"

    def holds(self, weight: int) -> bool:
        """
        >>> BFLOAT16.holds(300), BFLOAT16.holds(301), FLOAT16.holds(301)
        (True, False, True)
        """
        return abs(weight) <= self.ceiling and len(f"{abs(weight):b}".rstrip("0")) <= self.bits


FLOAT32 = Target("float32", 4, 24, 2**22, 2**22, 2**120, 128, 2.0**40, (NARROW, WIDE))
FLOAT16 = Target("float16", 2, 11, 2047, 2047, 2047, 32, 2.0**15, (COARSE,))
BFLOAT16 = Target("bfloat16", 2, 8, 256, 256, 2**120, 128, 2.0**40, (COARSE,))
TARGETS = {target.name: target for target in (FLOAT32, FLOAT16, BFLOAT16)}
# It computes in float32, but rounds queries, keys and copied values to float16.
LLAMA_CPP = FLOAT32._replace(
    name="llama.cpp's 16-bit cache", largest_copied=2048, heads=(CACHED, WIDE_CACHED)
)

CURRENT = ContextVar("target", default=FLOAT32)


@contextmanager
def compiling_for(target: Target) -> Iterator[None]:
    """The builders made inside have this target, so a program need not pass it on."""
    before = CURRENT.set(target)
    try:
        yield
    finally:
        CURRENT.reset(before)
