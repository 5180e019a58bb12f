"""Decides which slot computes each node.

The longest chain of nodes fixes the depth. Llama pads every layer to the widest one, so nodes
with slack wait for a layer that has room.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from typing import TypeAlias

from explorer.compiler.graph import Graph, Node
from explorer.compiler.shape import CHANNELS, Shape, cheapest_shape, layer_of
from explorer.compiler.units import Copy, Look, Neurons, Recall, Unit

ATTEMPTS = 4

Needs: TypeAlias = Mapping[Node, set[Neurons | Copy]]


@dataclass(frozen=True)
class Schedule:
    graph: Graph
    slots: Mapping[Node, int]
    last_read: Mapping[Node, int]
    depth: int  # in layers
    shape: Shape
    critical_path: tuple[Node, ...]  # a chain of nodes that needs every one of those layers


def hardware(unit: Unit) -> Neurons | Copy:
    """What runs the unit. Nodes in one slot share it."""
    return unit.table if isinstance(unit, Recall) else unit


@dataclass
class _Load:
    """The neurons or heads that one slot has given out."""

    width: int = 0
    running: set[Neurons | Copy] = field(default_factory=set)
    channels: dict[Look, int] = field(default_factory=dict)

    def take(self, node: Node, needs: set[Neurons | Copy], room: int | None = None) -> bool:
        """Add a node's hardware, unless that would exceed `room`."""
        new, extra = needs - self.running, 0
        channels: dict[Look, int] = {}
        for part in new:
            if isinstance(part, Copy):
                used = channels.get(part.look) or self.channels.get(part.look, 0)
                channels[part.look] = used + 1
                extra += used % CHANNELS == 0
            else:
                extra += part.size
        # Work that this slot is already doing for a sibling is always cheapest here.
        rides_along = bool(needs) and not extra
        extra += node.kind == "mlp"  # the neuron that adds its linear part and clears its column
        if room is not None and self.width + extra > room and not rides_along:
            return False
        self.width += extra
        self.running |= new
        self.channels |= channels
        return True


class _Search:
    """Bisects for the least room that a layer can be held to."""

    def __init__(self, least: int) -> None:
        self.room = self.too_tight = least
        self.reached: list[int] = []

    def settles(self, reached: int) -> bool:
        self.reached.append(reached)
        if reached > self.room:
            self.too_tight = self.room
        self.room = (self.too_tight + min(self.reached) + 1) // 2
        return min(self.reached) <= self.too_tight * 11 // 10 + 1


def schedule(graph: Graph) -> Schedule:
    earliest = _earliest_slots(graph)
    depth = max(1, layer_of(earliest[graph.output]))
    deadlines = _latest_slots(graph, depth)
    needs = {node: set(map(hardware, node.definition.units)) for node in graph.nodes}

    neurons, heads = (_Search(least) for least in _least_room(earliest, deadlines, needs, depth))
    critical_path, attempts = _critical_path(graph, earliest), []
    for _ in range(ATTEMPTS):
        slots, loads = _fill(graph, deadlines, needs, (neurons.room, heads.room), depth)
        most_neurons, most_heads = _widest(loads)
        last_read = _last_reads(graph, slots, depth)
        shape = cheapest_shape(_most_alive(slots, last_read, depth), most_neurons, most_heads)
        attempts.append(Schedule(graph, slots, last_read, depth, shape, critical_path))
        if neurons.settles(most_neurons) & heads.settles(most_heads):
            break
    return min(attempts, key=lambda attempt: attempt.shape.weights)


def _least_room(
    earliest: Mapping[Node, int], deadlines: Mapping[Node, int], needs: Needs, depth: int
) -> tuple[int, int]:
    """No schedule is narrower than the nodes that have no slack, or than the average layer."""
    forced, everything = [_Load() for _ in range(2 * depth + 1)], _Load()
    for node, slot in earliest.items():
        if slot == deadlines[node]:
            forced[slot].take(node, needs[node])
        if node.kind == "mlp":
            everything.take(node, needs[node])
    neurons, heads = _widest(forced)
    return max(neurons, everything.width // depth), heads


def _fill(
    graph: Graph,
    deadlines: Mapping[Node, int],
    needs: Needs,
    room: tuple[int, int],
    depth: int,
) -> tuple[dict[Node, int], list[_Load]]:
    """Fill the slots in turn with the most urgent nodes whose inputs are ready.

    The result lists the nodes in the order of their slots.
    """
    order = {node: (deadlines[node], index) for index, node in enumerate(graph.nodes)}
    waiting_for = {node: len(node.inputs) for node in graph.nodes}
    ready = [node for node in graph.nodes if not node.inputs]
    slots: dict[Node, int] = {}
    loads = [_Load() for _ in range(2 * depth + 1)]
    for slot, load in enumerate(loads):
        kind = "embedding" if slot == 0 else "attention" if slot % 2 else "mlp"
        placed = [
            node
            for node in sorted(ready, key=order.__getitem__)
            if node.kind == kind
            and load.take(node, needs[node], room[slot % 2] if 0 < slot < deadlines[node] else None)
        ]
        slots.update(dict.fromkeys(placed, slot))
        ready = [node for node in ready if node not in slots]
        for node in placed:
            for reader in graph.dependencies.successors(node):
                waiting_for[reader] -= 1
                if not waiting_for[reader]:
                    ready.append(reader)
    return slots, loads


def _last_reads(graph: Graph, slots: Mapping[Node, int], depth: int) -> dict[Node, int]:
    last_read = {source: slot for node, slot in slots.items() for source in node.inputs}
    last_read[graph.one] = last_read[graph.output] = 2 * depth + 1  # by the logits
    last_read.setdefault(graph.start, 1)
    return last_read


def _most_alive(slots: Mapping[Node, int], last_read: Mapping[Node, int], depth: int) -> int:
    change = [0] * (2 * depth + 3)
    for node, slot in slots.items():
        change[slot] += 1
        change[last_read[node] + last_read[node] % 2] -= 1  # only an MLP can clear a column
    return max(accumulate(change))


def _earliest_slots(graph: Graph) -> dict[Node, int]:
    slots: dict[Node, int] = {}
    for node in graph.nodes:
        slot = 1 + max(map(slots.__getitem__, node.inputs), default=0)
        slots[node] = 0 if node.kind == "embedding" else slot + _misfit(node, slot)
    return slots


def _latest_slots(graph: Graph, depth: int) -> dict[Node, int]:
    slots: dict[Node, int] = {}
    for node in reversed(graph.nodes):
        readers = graph.dependencies.successors(node)
        slot = min(map(slots.__getitem__, readers), default=2 * depth + 1) - 1
        slots[node] = 0 if node.kind == "embedding" else slot - _misfit(node, slot)
    return slots


def _critical_path(graph: Graph, earliest: Mapping[Node, int]) -> tuple[Node, ...]:
    path = [graph.output]
    while path[-1].inputs:
        # Of inputs that arrive together, follow the one that most other nodes wait for.
        readers = graph.dependencies.out_degree
        path.append(max(path[-1].inputs, key=lambda node: (earliest[node], readers(node))))
    return tuple(reversed(path))


def _misfit(node: Node, slot: int) -> bool:
    return (node.kind == "attention") != (slot % 2 == 1)


def _widest(loads: list[_Load]) -> tuple[int, int]:
    """(neurons, heads), so that `[slot % 2]` picks the one for a slot."""
    return max(load.width for load in loads[2::2]), max(load.width for load in loads[1::2])
