"""Where every node lives in the model. A plan holds no weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from explorer.compiler.graph import Graph, Node
from explorer.compiler.shape import HeadDesign, layer_of
from explorer.compiler.units import Copy, Look, Neurons, Unit
from explorer.display import Drawn

# "set up" is one neuron that adds a node's linear part and clears the column of what it held.
Duty: TypeAlias = Literal["compute", "set up", "clear"]


class Home(NamedTuple):
    """A node holds a residual column from the slot that writes it to the last that reads it."""

    column: int
    written: int
    last_read: int
    claimed: int  # before `written` if it is large, or rounded: then the column holds −ROUNDER
    cleared: int | None = None  # a dead value stays until this slot, or to the end

    @property
    def layer(self) -> int:
        """From 1; the embedding is layer 0."""
        return layer_of(self.written)


class Write(NamedTuple):
    """`weight` times the result of `unit` is added to the column of `node`."""

    unit: Unit
    weight: float  # a whole number, unless the unit is `Rounded`
    node: Node


class Block(NamedTuple):
    """A run of neurons in one MLP, from number `start`."""

    neurons: Neurons
    start: int
    writes: list[Write]
    duty: Duty = "compute"

    @property
    def owner(self) -> Node:
        return self.writes[0].node

    @property
    def job(self) -> str:
        return f"{self.duty} {self.owner}"


class Head(NamedTuple):
    """An attention head: where it looks, and what each of its channels copies from there."""

    look: Look
    channels: list[tuple[Copy, list[Write]]]

    @property
    def owner(self) -> Node:
        return self.channels[0][1][0].node

    @property
    def job(self) -> str:
        return f"copies {', '.join(str(copy.value) for copy, _ in self.channels)} from {self.look}"


class Layer(NamedTuple):
    heads: list[Head]
    blocks: list[Block]

    @property
    def neurons(self) -> int:
        return self.blocks[-1].start + self.blocks[-1].neurons.size if self.blocks else 0


@dataclass(frozen=True, eq=False, repr=False)
class Plan(Drawn):
    graph: Graph
    homes: Mapping[Node, Home]
    layers: tuple[Layer, ...]  # layers[0] is layer 1
    critical_path: tuple[Node, ...]
    # Llama gives every layer the same shape.
    hidden_size: int
    mlp_width: int
    heads: int
    projected: bool = False  # true of a model that is only counted, being too large to build

    @property
    def head_design(self) -> HeadDesign:
        return self.graph.head_design

    def __repr__(self) -> str:
        nodes, layers = len(self.homes), len(self.layers)
        return f"<plan of {nodes:,} nodes in {layers:,} layers and {self.hidden_size:,} columns>"

    def holders(self, slot: int) -> dict[int, Node]:
        """The nodes that are alive once a slot has run, by column."""
        last_slot = 2 * len(self.layers)
        return {
            home.column: node
            for node, home in self.homes.items()
            if home.written <= slot and (slot < home.last_read or home.last_read > last_slot)
        }
