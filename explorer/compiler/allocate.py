"""Gives each node a residual column, and each unit its neurons or its place in a head.

A layer can only add to the residual stream. So to reuse a column, an MLP neuron reads the dead
value and adds its negative: in the same step if an MLP writes the new value, and beforehand if
attention does.
"""

from collections import defaultdict, deque

from explorer.compiler.graph import Node
from explorer.compiler.plan import Block, Head, Home, Layer, Plan, Write
from explorer.compiler.schedule import Schedule, hardware
from explorer.compiler.shape import CHANNELS, layer_of
from explorer.compiler.units import Copy, Curve, Look, Neurons
from explorer.compiler.value import Value, constant


def allocate(schedule: Schedule) -> Plan:
    graph, slots, last_read = schedule.graph, schedule.slots, schedule.last_read
    nodes = sorted(graph.nodes, key=slots.__getitem__)

    layers = _place_units(schedule, nodes)
    hidden_size, heads = schedule.shape.hidden_size, schedule.shape.heads

    homes: dict[Node, Home] = {}
    # Untouched columns first, as they need no clearing; then whichever has been dead longest.
    free: deque[tuple[int, Node | None]] = deque((column, None) for column in range(hidden_size))
    dying = deque(sorted(nodes, key=last_read.__getitem__))
    for node in nodes:
        while dying and last_read[dying[0]] <= _cleared_by(slots[node]):
            dead = dying.popleft()
            free.append((homes[dead].column, dead))
        column, previous = free.popleft()
        homes[node] = Home(column, slots[node], last_read[node])
        if node.kind == "mlp":
            linear = node.definition.linear_part()
            moved = linear - previous.value if previous else linear
            _move(layers[homes[node].layer - 1], moved, node)
        elif previous:
            in_between = layers[layer_of(last_read[previous]) - 1 : homes[node].layer - 1]
            _move(min(in_between, key=lambda layer: layer.neurons), -previous.value, node)

    mlp_width = max(1, *(layer.neurons for layer in layers))
    return Plan(graph, homes, layers, schedule.critical_path, hidden_size, mlp_width, heads)


def _place_units(schedule: Schedule, nodes: list[Node]) -> tuple[Layer, ...]:
    writes: list[dict[Neurons | Copy, list[Write]]] = [{} for _ in range(schedule.depth)]
    for node in nodes:
        in_layer = writes[layer_of(schedule.slots[node]) - 1]
        for unit, weight in node.definition.units.items():
            in_layer.setdefault(hardware(unit), []).append(Write(unit, weight, node))
    return tuple(map(_lay_out, writes))


def _lay_out(writes: dict[Neurons | Copy, list[Write]]) -> Layer:
    channels: dict[Look, list[tuple[Copy, list[Write]]]] = defaultdict(list)
    blocks, start = [], 0
    for part, its_writes in writes.items():
        if isinstance(part, Copy):
            channels[part.look].append((part, its_writes))
        else:
            blocks.append(Block(part, start, its_writes))
            start += part.size
    heads = [
        Head(look, copies[first : first + CHANNELS])
        for look, copies in channels.items()
        for first in range(0, len(copies), CHANNELS)
    ]
    return Layer(heads, blocks)


def _move(layer: Layer, value: Value, node: Node) -> None:
    """Add `value` to the node's column, with a neuron whose gate is always 1."""
    neuron = Curve(constant(1), ((0, 1),), value)
    layer.blocks.append(Block(neuron, layer.neurons, [Write(neuron, 1, node)], moves=True))


def _cleared_by(slot: int) -> int:
    """The last MLP slot that can clear a column for a node written in `slot`."""
    return slot - slot % 2
