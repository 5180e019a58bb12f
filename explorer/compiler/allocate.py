"""Gives each node a residual column, and each unit its neurons or its place in a head.

A layer can only add to the residual stream. So to reuse a column, an MLP neuron reads the dead
value and adds its negative: in the same step if an MLP writes the new value, and beforehand if
attention does.
"""

from collections import defaultdict, deque

from explorer.compiler.graph import Node
from explorer.compiler.plan import Block, Duty, Head, Home, Layer, Plan, Write
from explorer.compiler.schedule import Schedule, claimed, hardware, released
from explorer.compiler.shape import ROUNDER, layer_of
from explorer.compiler.units import Copy, Curve, Look, Neurons, Rounded
from explorer.compiler.value import RAMP, Value, constant


def allocate(schedule: Schedule) -> Plan:
    graph, slots, last_read = schedule.graph, schedule.slots, schedule.last_read
    nodes = sorted(graph.nodes, key=slots.__getitem__)

    layers = _place_units(schedule, nodes)
    hidden_size, heads = schedule.shape.hidden_size, schedule.shape.heads

    homes: dict[Node, Home] = {}
    # Untouched columns first, as they need no clearing; then whichever has been dead longest.
    free: deque[tuple[int, Node | None]] = deque((column, None) for column in range(hidden_size))
    dying = deque(
        sorted(nodes, key=lambda node: (released(node, last_read[node]), last_read[node]))
    )

    def clear(dead: Node | None, slot: int) -> Value:
        """What an MLP in `slot` must add to the dead node's column."""
        if dead is None:
            return constant(0)
        homes[dead] = homes[dead]._replace(cleared=slot)
        return -dead.value

    def move(slot: int, value: Value, node: Node, duty: Duty = "set up") -> None:
        """Add `value` to the node's column, with a neuron whose gate is always 1."""
        layer, neuron = layers[layer_of(slot) - 1], Curve(constant(1), RAMP, value)
        layer.blocks.append(Block(neuron, layer.neurons, [Write(neuron, 1, node)], duty))

    for node in sorted(nodes, key=lambda node: claimed(node, slots[node])):
        slot, start = slots[node], claimed(node, slots[node])
        while dying and released(dying[0], last_read[dying[0]]) <= start:
            dead = dying.popleft()
            free.append((homes[dead].column, None if dead.is_fraction else dead))
        column, previous = free.popleft()
        homes[node] = Home(column, slot, last_read[node], start)
        if node.is_rounded:
            move(start, clear(previous, start) - ROUNDER, node)
            move(slot, constant(ROUNDER), node)
        elif node.kind == "mlp":
            move(slot, node.definition.linear_part() + clear(previous, slot), node)
        elif previous:
            in_between = range(released(previous, last_read[previous]), slot, 2)
            roomiest = min(in_between, key=lambda mlp: layers[layer_of(mlp) - 1].neurons)
            move(roomiest, clear(previous, roomiest), node)
        if node.is_fraction:  # beside any other term, its negative would be rounded
            move(last_read[node], clear(node, last_read[node]), node, "clear")

    mlp_width = max(1, *(layer.neurons for layer in layers))
    return Plan(graph, homes, layers, schedule.critical_path, hidden_size, mlp_width, heads)


def _place_units(schedule: Schedule, nodes: list[Node]) -> tuple[Layer, ...]:
    writes: list[dict[Neurons | Copy, list[Write]]] = [{} for _ in range(schedule.depth)]
    for node in nodes:
        in_layer = writes[layer_of(schedule.slots[node]) - 1]
        for unit, weight in node.definition.units.items():
            share = weight / unit.divisor if isinstance(unit, Rounded) else weight
            in_layer.setdefault(hardware(unit), []).append(Write(unit, share, node))
    return tuple(_lay_out(layer, schedule.shape.head_width) for layer in writes)


def _lay_out(writes: dict[Neurons | Copy, list[Write]], head_width: int) -> Layer:
    channels: dict[Look, list[tuple[Copy, list[Write]]]] = defaultdict(list)
    blocks, start = [], 0
    for part, its_writes in writes.items():
        if isinstance(part, Copy):
            channels[part.look].append((part, its_writes))
        else:
            blocks.append(Block(part, start, its_writes))
            start += part.size
    heads = [
        Head(look, copies[first : first + head_width])
        for look, copies in channels.items()
        for first in range(0, len(copies), head_width)
    ]
    return Layer(heads, blocks)
