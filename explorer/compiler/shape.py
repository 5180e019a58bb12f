"""The shape of a Llama, as far as the compiler has to know it.

Time is counted in slots: 0 is the embedding, then layer k (from 1) has its attention in slot
2k − 1 and its MLP in slot 2k. Every layer has the same shape, however little it has to do.
"""

from typing import NamedTuple

CHANNELS = 4  # values that one head copies


class Shape(NamedTuple):
    hidden_size: int
    neurons: int
    heads: int

    @property
    def weights(self) -> int:
        """A neuron has three vectors of weights, and each channel of a head has four."""
        return self.hidden_size * (3 * self.neurons + 4 * CHANNELS * self.heads)


def cheapest_shape(columns: int, neurons: int, heads: int) -> Shape:
    """Llama wants the hidden size to be a multiple of the heads, so one of them must give."""
    heads = max(heads, 1)
    choices = range(heads, heads * 3 // 2 + 1)  # not far: idle heads still take time to run
    shapes = (Shape(-(-columns // count) * count, neurons, count) for count in choices)
    return min(shapes, key=lambda shape: shape.weights)


def layer_of(slot: int) -> int:
    return (slot + 1) // 2
