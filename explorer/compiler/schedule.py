"""Decides which slot computes each node.

The longest chain of nodes fixes the depth. Llama pads every layer to the widest one, so nodes
with slack wait for a layer that has room.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from typing import TypeAlias

from explorer.compiler.graph import Graph, Node
from explorer.compiler.shape import Shape, cheapest_shape, layer_of
from explorer.compiler.units import Copy, Curve, Look, Neurons, Recall, Rounded, Unit
from explorer.compiler.value import ALWAYS

ATTEMPTS = 4
CLOSE_ENOUGH = 1.1  # times the least room
FIRST_ROUNDING = 4  # the second MLP: an earlier one must get the column ready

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
    if isinstance(unit, Recall):
        return unit.table
    return unit.product if isinstance(unit, Rounded) else unit


def claimed(node: Node, written: int) -> int:
    """The slot from which a node needs its column. Some need it made ready a layer before."""
    return written - 2 * (node.is_rounded or (node.is_large and node.kind == "mlp"))


def released(node: Node, last_read: int) -> int:
    """The first MLP slot that can hand a node's column on. Some must be cleared on their own."""
    return last_read + last_read % 2 + 2 * (node.is_fraction or node.is_large)


@dataclass
class _Load:
    """The neurons or heads that one slot has given out."""

    head_width: int
    width: int = 0
    running: set[Neurons | Copy] = field(default_factory=set)
    channels: dict[Look, int] = field(default_factory=dict)

    def take(self, node: Node, needs: set[Neurons | Copy], room: int | None = None) -> bool:
        """Add a node's hardware, unless that would exceed `room`."""
        new, extra, terms = needs - self.running, 0, 0
        channels: dict[Look, int] = {}
        for part in new:
            if isinstance(part, Copy):
                used = channels.get(part.look) or self.channels.get(part.look, 0)
                channels[part.look] = used + 1
                extra += used % self.head_width == 0
            elif isinstance(part, Curve) and part.gate is ALWAYS:
                terms += 1
            else:
                extra += part.size
        # Work that this slot is already doing for a sibling is always cheapest here.
        rides_along = len(needs) > terms and not extra
        extra += terms + (node.kind == "mlp")  # these add its linear part, and clear its column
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

    def record(self, reached: int) -> None:
        self.reached.append(reached)
        if reached > self.room:
            self.too_tight = self.room
        self.room = (self.too_tight + min(self.reached) + 1) // 2

    @property
    def is_settled(self) -> bool:
        return min(self.reached) - 1 <= self.too_tight * CLOSE_ENOUGH


def schedule(graph: Graph) -> Schedule:
    earliest = _earliest_slots(graph)
    critical_path = _critical_path(graph, earliest)
    depth = max(1, layer_of(earliest[critical_path[-1]]))
    deadlines = _latest_slots(graph, depth)
    needs = {node: set(map(hardware, node.definition.units)) for node in graph.nodes}

    neurons, heads = (
        _Search(least) for least in _least_room(graph, earliest, deadlines, needs, depth)
    )
    attempts = []
    for _ in range(ATTEMPTS):
        slots, loads = _fill(graph, deadlines, needs, (neurons.room, heads.room), depth)
        most_neurons, most_heads = _widest(loads)
        last_read = _last_reads(graph, slots, depth)
        columns = _most_alive(slots, last_read, depth)
        shape = cheapest_shape(columns, most_neurons, most_heads, graph.head_design.width)
        attempts.append(Schedule(graph, slots, last_read, depth, shape, critical_path))
        neurons.record(most_neurons)
        heads.record(most_heads)
        if neurons.is_settled and heads.is_settled:
            break
    return min(attempts, key=lambda attempt: attempt.shape.weights)


def _least_room(
    graph: Graph,
    earliest: Mapping[Node, int],
    deadlines: Mapping[Node, int],
    needs: Needs,
    depth: int,
) -> tuple[int, int]:
    """No schedule is narrower than the nodes that have no slack, or than the average layer."""
    everything, *forced = (_Load(graph.head_design.width) for _ in range(2 * depth + 2))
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
    loads = [_Load(graph.head_design.width) for _ in range(2 * depth + 1)]
    for slot, load in enumerate(loads):
        kind = "embedding" if slot == 0 else "attention" if slot % 2 else "mlp"
        placed = [
            node
            for node in sorted(ready, key=order.__getitem__)
            if node.kind == kind
            and (slot >= FIRST_ROUNDING or not node.is_rounded)
            and load.take(node, needs[node], room[slot % 2] if 0 < slot < deadlines[node] else None)
        ]
        slots.update(dict.fromkeys(placed, slot))
        ready = [node for node in ready if node not in slots]
        for node in placed:
            for reader in graph.readers[node]:
                waiting_for[reader] -= 1
                if not waiting_for[reader]:
                    ready.append(reader)
    return slots, loads


def _last_reads(graph: Graph, slots: Mapping[Node, int], depth: int) -> dict[Node, int]:
    last_read = {source: slot for node, slot in slots.items() for source in node.inputs}
    to_the_end = filter(None, [graph.one, graph.padding, graph.output, *graph.readout])
    last_read |= dict.fromkeys(to_the_end, 2 * depth + 1)
    last_read.setdefault(graph.start, 1)
    return last_read


def _most_alive(slots: Mapping[Node, int], last_read: Mapping[Node, int], depth: int) -> int:
    change = [0] * (2 * depth + 5)
    for node, slot in slots.items():
        change[claimed(node, slot)] += 1
        change[released(node, last_read[node])] -= 1
    return max(accumulate(change))


def _earliest_slots(graph: Graph) -> dict[Node, int]:
    slots: dict[Node, int] = {}
    for node in graph.nodes:
        slot = 1 + max(map(slots.__getitem__, node.inputs), default=0)
        slot = max(slot, FIRST_ROUNDING) if node.is_rounded else slot
        slots[node] = 0 if node.kind == "embedding" else slot + _misfit(node, slot)
    return slots


def _latest_slots(graph: Graph, depth: int) -> dict[Node, int]:
    slots: dict[Node, int] = {}
    for node in reversed(graph.nodes):
        slot = min(map(slots.__getitem__, graph.readers[node]), default=2 * depth + 1) - 1
        slots[node] = 0 if node.kind == "embedding" else slot - _misfit(node, slot)
    return slots


def _critical_path(graph: Graph, earliest: Mapping[Node, int]) -> tuple[Node, ...]:
    path = [max(*graph.readout, graph.output, key=earliest.__getitem__)]
    while path[-1].inputs:
        # Of inputs that arrive together, follow the one that most other nodes wait for.
        path.append(max(path[-1].inputs, key=lambda n: (earliest[n], len(graph.readers[n]))))
    return tuple(reversed(path))


def _misfit(node: Node, slot: int) -> bool:
    return (node.kind == "attention") != (slot % 2 == 1)


def _widest(loads: list[_Load]) -> tuple[int, int]:
    """(neurons, heads), so that `[slot % 2]` picks the one for a slot."""
    return max(load.width for load in loads[2::2]), max(load.width for load in loads[1::2])
