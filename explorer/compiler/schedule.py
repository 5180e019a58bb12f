"""Decides which layer computes each node.

Time is counted in slots: 0 is the embedding, then layer k (from 1) has its attention in slot
2k − 1 and its MLP in slot 2k. The longest chain of nodes fixes the depth. Llama pads every layer
to the widest one, so nodes with slack wait for a layer that has room.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from explorer.compiler.graph import Graph, Node
from explorer.compiler.units import Copy, Look, Neurons, Recall, Unit

CHANNELS = 4  # values that one head copies
ATTEMPTS = 3


@dataclass(frozen=True)
class Schedule:
    graph: Graph
    slots: Mapping[Node, int]
    depth: int  # in layers
    critical_path: tuple[Node, ...]  # a chain of nodes that needs every one of those layers


def layer_of(slot: int) -> int:
    return (slot + 1) // 2


def hardware(unit: Unit) -> Neurons | Copy:
    """What runs the unit. Nodes in one slot share it."""
    return unit.table if isinstance(unit, Recall) else unit


@dataclass
class _Load:
    """The neurons or heads that one slot has given out."""

    width: int = 0
    running: set[Neurons | Copy] = field(default_factory=set)
    channels: Counter[Look] = field(default_factory=Counter)

    def take(self, needs: set[Neurons | Copy], room: int | None) -> bool:
        """Add a node's hardware, unless that would exceed `room`."""
        new = needs - self.running
        looks = Counter(part.look for part in new if isinstance(part, Copy))
        extra = sum(part.size for part in new if not isinstance(part, Copy))
        for look, count in looks.items():
            extra += _heads(self.channels[look] + count) - _heads(self.channels[look])
        # Work that this slot is already doing for a sibling is always cheapest here.
        rides_along = bool(needs) and not extra
        if not any(isinstance(part, Copy) for part in needs):
            extra += 1  # the neuron that adds its linear part and clears its column
        if room is not None and self.width + extra > room and not rides_along:
            return False
        self.width += extra
        self.running |= new
        self.channels.update(looks)
        return True


def schedule(graph: Graph) -> Schedule:
    earliest = _earliest_slots(graph)
    depth = max(1, layer_of(earliest[graph.output]))
    deadlines = _latest_slots(graph, depth)
    needs = {node: set(map(hardware, node.definition.units)) for node in graph.nodes}

    # No schedule is narrower than the nodes that have no slack. Start there, and give way.
    forced = [_Load() for _ in range(2 * depth + 1)]
    for node in graph.nodes:
        if earliest[node] == deadlines[node]:
            forced[earliest[node]].take(needs[node], None)
    room = _widest(forced)
    attempts = []
    for _ in range(ATTEMPTS):
        slots, loads = _fill(graph, deadlines, needs, room, depth)
        neurons, heads = _widest(loads)
        # Each neuron takes three rows of weights, and each head four for every channel.
        attempts.append((3 * neurons + 4 * CHANNELS * heads, slots))
        if neurons <= room[0] * 1.05 and heads <= room[1]:
            break
        room = _give_way(room[0], neurons), _give_way(room[1], heads)
    _, slots = min(attempts, key=lambda attempt: attempt[0])
    return Schedule(graph, slots, depth, _critical_path(graph, earliest))


def _fill(
    graph: Graph,
    deadlines: Mapping[Node, int],
    needs: Mapping[Node, set[Neurons | Copy]],
    room: tuple[int, int],
    depth: int,
) -> tuple[dict[Node, int], list[_Load]]:
    """Fill the slots in turn with the most urgent nodes whose inputs are ready."""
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
            and load.take(needs[node], room[slot % 2] if 0 < slot < deadlines[node] else None)
        ]
        slots.update(dict.fromkeys(placed, slot))
        ready = [node for node in ready if node not in slots]
        for node in placed:
            for reader in graph.dependencies.successors(node):
                waiting_for[reader] -= 1
                if not waiting_for[reader]:
                    ready.append(reader)
    return slots, loads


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
        # Of inputs that arrive together, the carry is the one that a reader expects to follow.
        path.append(max(path[-1].inputs, key=lambda node: (earliest[node], node.role == "carry")))
    return tuple(reversed(path))


def _misfit(node: Node, slot: int) -> bool:
    return (node.kind == "attention") != (slot % 2 == 1)


def _widest(loads: list[_Load]) -> tuple[int, int]:
    """(neurons, heads), so that `[slot % 2]` picks the one for a slot."""
    return max(load.width for load in loads[2::2]), max(load.width for load in loads[1::2])


def _give_way(room: int, reached: int) -> int:
    return room + max(0, (reached - room + 2) // 3)


def _heads(channels: int) -> int:
    return -(-channels // CHANNELS)
