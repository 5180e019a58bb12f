"""The shape of a Llama, as far as the compiler has to know it.

Time is counted in slots: 0 is the embedding, then layer k (from 1) has its attention in slot
2k − 1 and its MLP in slot 2k. Every layer has the same shape, however little it has to do.
"""

from typing import NamedTuple

CONTEXT = 4096
CLOCK_TICK = 2.0**-17  # see `Clock`
# Float32 has no room for a fraction beside this, so adding it rounds to a whole number.
ROUNDER = 3 * 2**22


class HeadDesign(NamedTuple):
    """What every head of one model is like. `heads.py` explains the numbers."""

    width: int  # the dimensions of its query and key, and the values that it can copy
    context: int
    rope_theta: float
    creeping_pair: int
    still: tuple[int, ...]  # dimensions that the rotary embedding leaves alone
    sharpness: float
    slope: float
    is_coarse: bool = False  # whether its queries and keys are rounded to 16 bits


# Distances are told apart by angle, one radian a token, and 710 radians is 113 whole turns.
FURTHEST_BACK = 699
NARROW = HeadDesign(4, FURTHEST_BACK + 1, 2.0**100, 1, (), 2.0**24, 0)
# Attention divides by √width, and some kernels by its root twice: with 16, both are exact.
WIDE = HeadDesign(16, CONTEXT, 2.0**120, 2, (4, 5, 6, 7, 12, 13, 14, 15), 2.0**27, 2.0**-24)
# Bfloat16 tells 256 distances apart, and a float16 cache 1,024. Fetching needs more still pairs.
COARSE = HeadDesign(16, 256, 2.0**24, 6, (7,), 2.0**13, 0, True)
CACHED = COARSE._replace(context=1024)
WIDE_CACHED = CACHED._replace(width=32, rope_theta=2.0**48, still=tuple(range(8, 16)))


class Shape(NamedTuple):
    hidden_size: int
    neurons: int
    heads: int
    head_width: int

    @property
    def weights(self) -> int:
        """A neuron has three vectors of weights, and each channel of a head has four."""
        return self.hidden_size * (3 * self.neurons + 4 * self.head_width * self.heads)


def cheapest_shape(columns: int, neurons: int, heads: int, head_width: int) -> Shape:
    """Llama wants the hidden size to be a multiple of the heads, so one of them must give."""
    heads = max(heads, 1)
    choices = range(heads, heads * 3 // 2 + 1)  # not far: idle heads still take time to run
    shapes = (Shape(-(-columns // count) * count, neurons, count, head_width) for count in choices)
    return min(shapes, key=lambda shape: shape.weights)


def layer_of(slot: int) -> int:
    return (slot + 1) // 2
