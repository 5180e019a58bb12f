"""Finds the rounds of carry-save in a graph, and reads what they hand from column to column.

What is handed has no residual column of its own, so it is read from the neurons that add it.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from explorer.compiler import Node
from explorer.compiler.plan import Plan

if TYPE_CHECKING:
    from explorer.runtime.trace import Floats, Trace


class Saved(NamedTuple):
    """A column after a round of carry-save."""

    round: int  # from 1
    hop: int  # how many columns that round hands across
    handed: float | None  # into this column; None if no column can hand to it


def carry_saves(traced: Trace, plan: Plan) -> dict[Node, Saved]:
    """A product or total that is made from products is one round further on than they are."""
    from explorer.runtime.trace import neuron_writes

    rounds: dict[Node, int] = {}
    for node in plan.graph.nodes:
        if node.role in ("product", "total") and node.place is not None:
            earlier = [rounds[n] for n in node.inputs if n in rounds and n.role == "product"]
            rounds[node] = 1 + max(earlier, default=-1)
    givers = {node: dict(_handing_to(node, plan)) for node, number in rounds.items() if number}
    hops = {rounds[node]: hop for node in givers for hop in givers[node].values()}

    found: dict[Node, Saved] = {}
    writes: dict[int, Floats] = {}
    for node, runs in givers.items():
        home, handed = plan.homes[node], None
        if runs:
            if home.layer not in writes:
                writes[home.layer] = neuron_writes(traced, home.layer, traced.writing_positions[0])
            added = writes[home.layer][home.column].astype(np.float64)
            handed = float(sum(added[run.start : run.stop].sum() for run in runs))
        if rounds[node] in hops:
            found[node] = Saved(rounds[node], hops[rounds[node]], handed)
    return found


def _handing_to(node: Node, plan: Plan) -> Iterable[tuple[range, int]]:
    """The runs of neurons that write the node and read a column to its right, and how far."""
    for block in plan.layers[plan.homes[node].layer - 1].blocks:
        if block.duty == "compute" and any(write.node is node for write in block.writes):
            for read in (source for value in block.neurons.inputs for source in value.nodes):
                hop = (node.place or 0) - (read.place or 0)
                if read.role in ("product", "lots") and hop > 0:
                    yield range(block.start, block.start + block.neurons.size), hop
