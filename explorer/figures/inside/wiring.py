"""A model's real weights, activations and attention, as the sparse tables that a browser reads.

A *cell* is one column of the residual stream from one write to the next. The map's nodes are the
first cells. The rest hold what lies between them, such as the zero in a cleared column.
"""

import math
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from explorer.refusal import Refusal

if TYPE_CHECKING:
    from explorer.runtime.trace import Floats, Trace

MOST_WEIGHTS = 2_000_000  # that are not zero
ROWS_AT_ONCE = 256
UNTOUCHED = -1  # in place of a cell, for a column that still holds its first zero


class Cells(NamedTuple):
    values: "Floats"  # (cells, tokens)
    holders: NDArray[np.int64]  # (slots, hidden): the cell that each column holds after each slot


def cells_of(traced: "Trace") -> Cells:
    residual, nodes = traced.residual, traced.model.map.nodes
    begins = np.zeros(residual.shape[::2], bool)
    begins[0] = residual[0].any(0)
    for slot in range(1, len(residual)):
        begins[slot] = (residual[slot] != residual[slot - 1]).any(0)
    for node in nodes:
        if node.cleared is not None:
            begins[node.cleared, node.column] = True
    for node in nodes:
        begins[node.written, node.column] = False
    slots, columns = np.array([*((n.written, n.column) for n in nodes), *np.argwhere(begins)]).T
    holders = np.full(begins.shape, UNTOUCHED)
    holders[slots, columns] = np.arange(len(slots))
    for slot in range(1, len(holders)):
        holders[slot] = np.where(holders[slot] == UNTOUCHED, holders[slot - 1], holders[slot])
    return Cells(residual[slots, :, columns], holders)


def weight_tables(traced: "Trace", cells: Cells) -> dict[str, NDArray[Any]]:
    """A table for each kind of matrix. It has a row for each neuron, or dimension of a head, in
    use, layer after layer; and each row lists cells with their weights."""
    model, width = traced.model, cast(int, traced.model.llama.config.head_dim)
    parts: dict[str, list[tuple[NDArray[Any], ...]]] = {}
    for number, (neurons, heads) in enumerate(zip(*in_use(traced), strict=True), 1):
        layer: Any = model.llama.model.layers[number - 1]
        mlp, own = layer.mlp, layer.self_attn
        before, between, after = cells.holders[2 * number - 2 : 2 * number + 1]
        # A cell that a slot does not begin is not written by it.
        attended = np.where(between == before, UNTOUCHED, between)
        computed = np.where(after == between, UNTOUCHED, after)
        matrices = {
            "query": (own.q_proj.weight[: heads * width], before),
            "key": (own.k_proj.weight[: heads * width], before),
            "value": (own.v_proj.weight[: heads * width], before),
            "out": (own.o_proj.weight.T[: heads * width], attended),
            "gate": (mlp.gate_proj.weight[:neurons], between),
            "up": (mlp.up_proj.weight[:neurons], between),
            "down": (mlp.down_proj.weight.T[:neurons], computed),
        }
        for name, (matrix, holders) in matrices.items():
            weights = matrix.detach().float().numpy()
            used = (weights != 0) & (holders != UNTOUCHED)
            rows, columns = np.nonzero(used)
            parts.setdefault(name, []).append(
                (used.sum(1), holders[columns], weights[rows, columns])
            )
    tables = {
        f"{name} {field}": np.concatenate(pieces)
        for name, layers in parts.items()
        for field, pieces in zip(
            ("sizes", "cells", "weights"), zip(*layers, strict=True), strict=True
        )
    }
    if (count := sum(len(tables[f"{name} cells"]) for name in parts)) > MOST_WEIGHTS:
        raise Refusal(
            f"{model.name} uses {count:,} weights, too many to draw; choose a smaller size."
        )
    return tables


def in_use(traced: "Trace") -> tuple[list[int], list[int]]:
    """(neurons, heads) of each layer. A compiled layer's idle ones come last, and are zeros."""
    model, config = traced.model, traced.model.llama.config
    if not model.has_map:
        layers = config.num_hidden_layers
        return [config.intermediate_size] * layers, [config.num_attention_heads] * layers
    neurons, heads = [0] * config.num_hidden_layers, [0] * config.num_hidden_layers
    for run in model.map.neurons:
        neurons[run.layer - 1] = max(neurons[run.layer - 1], run.last + 1)
    for head in model.map.heads:
        heads[head.layer - 1] += 1
    return neurons, heads


def neuron_scales(traced: "Trace") -> dict[str, float]:
    """The powers of two that the compiler has multiplied each MLP matrix by. They cancel, and
    without them the weights are small whole numbers. A set-up neuron shows what they are."""
    names = traced.model.map
    run = next((run for run in names.neurons if run.duty == "set up"), None)
    gate = down = 1.0
    if run:
        layer: Any = traced.model.llama.model.layers[run.layer - 1]
        gate = float(layer.mlp.gate_proj.weight[run.first, names.node(names.one).column])
        down = float(layer.mlp.down_proj.weight[names.node(run.writes[0]).column, run.first])
    gate, down = (2.0 ** round(math.log2(abs(scale) or 1)) for scale in (gate, down))
    return {"gate": gate, "up": 1 / (gate * down), "down": down}


def attention_runs(traced: "Trace", faintest: float) -> dict[str, NDArray[Any]]:
    """For each head and token, the runs of tokens that get equal attention: (how far back the run
    begins, its length, each one's share). One token is one run, and so is an average of all."""
    from explorer.runtime.trace import attention

    length, first_head = len(traced.tokens), 0
    found: list[NDArray[np.float64]] = [np.zeros((4, 0))]
    for layer, heads in enumerate(in_use(traced)[1], 1):
        for start in range(0, length if heads else 0, ROWS_AT_ONCE):
            rows = range(start, min(start + ROWS_AT_ONCE, length))
            weights = attention(traced, layer, rows, heads)
            head, row, at = np.unravel_index(np.flatnonzero(weights >= faintest), weights.shape)
            looker, share = (first_head + head) * length + start + row, weights[head, row, at]
            begins = np.ones(len(at), bool)
            begins[1:] = (np.diff(looker) != 0) | (np.diff(at) != 1) | (np.diff(share) != 0)
            lengths = np.diff(np.flatnonzero(begins), append=len(at))
            found.append(
                np.stack([looker[begins], (start + row - at)[begins], lengths, share[begins]])
            )
        first_head += heads
    runs = np.concatenate(found, axis=1)
    looker, back, lengths, shares = runs[:, np.argsort(runs[0], kind="stable")]
    sizes = np.bincount(looker.astype(int), minlength=first_head * length)
    return {"run sizes": sizes, "run back": back, "run lengths": lengths, "run shares": shares}
