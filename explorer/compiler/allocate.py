"""Gives each node a residual column, and each unit its neurons or its place in a head.

A layer can only add to the residual stream. So to reuse a column, an MLP neuron reads the dead
value and adds its negative: in the same step if an MLP writes the new value, and beforehand if
attention does. A fraction, or a value that is large for 16 bits, would be rounded beside another,
so it has those steps to itself.
"""

import math
from collections import defaultdict, deque
from itertools import accumulate

from explorer.compiler.graph import Node
from explorer.compiler.plan import Block, Duty, Head, Home, Layer, Plan, Write
from explorer.compiler.schedule import Schedule, claimed, hardware, released
from explorer.compiler.shape import ROUNDER, layer_of
from explorer.compiler.units import Copy, Curve, Look, Neurons, Rounded
from explorer.compiler.value import ALWAYS, RAMP, Value, constant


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
        layer, neuron = layers[layer_of(slot) - 1], Curve(ALWAYS, RAMP, value)
        layer.blocks.append(Block(neuron, layer.neurons, [Write(neuron, 1, node)], duty))

    for node in sorted(nodes, key=lambda node: claimed(node, slots[node])):
        slot, start = slots[node], claimed(node, slots[node])
        while dying and released(dying[0], last_read[dying[0]]) <= start:
            dead = dying.popleft()
            free.append((homes[dead].column, None if homes[dead].cleared else dead))
        column, previous = free.popleft()
        homes[node] = Home(column, slot, last_read[node], start)
        if node.is_rounded:
            move(start, clear(previous, start) - ROUNDER, node)
            move(slot, constant(ROUNDER), node)
        elif node.kind == "mlp" and node.is_large and previous:
            move(start, clear(previous, start), node)
            move(slot, node.definition.linear_part(), node)
        elif node.kind == "mlp":
            move(slot, node.definition.linear_part() + clear(previous, slot), node)
        elif previous:
            in_between = range(released(previous, last_read[previous]), slot, 2)
            roomiest = min(in_between, key=lambda mlp: layers[layer_of(mlp) - 1].neurons)
            move(roomiest, clear(previous, roomiest), node)
        if (node.is_fraction or node.is_large) and last_read[node] <= 2 * schedule.depth:
            end = released(node, last_read[node]) - 2
            move(end, clear(node, end), node, "clear")

    mlp_width = max(1, *(layer.neurons for layer in layers))
    if graph.target.is_16_bit:
        hidden_size = max(
            hidden_size, heads * math.ceil(_columns_for_norm(schedule, homes) / heads)
        )
    return Plan(graph, homes, layers, schedule.critical_path, hidden_size, mlp_width, heads)


def _columns_for_norm(schedule: Schedule, homes: dict[Node, Home]) -> float:
    """RMSNorm errs by the stream's mean square over twice its epsilon, which must round away.

    Float16 cannot have a larger epsilon, so beside large values it needs columns of zeros.
    """
    change = [0] * (2 * schedule.depth + 2)
    for node, home in homes.items():
        change[home.written] += node.value.largest**2
        change[home.cleared or -1] -= node.value.largest**2
    target = schedule.graph.target
    return max(accumulate(change)) / (0.99 * target.norm**2 / (1 << target.bits))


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
