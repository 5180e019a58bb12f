"""Turns a plan into the configuration and weights of a stock `LlamaForCausalLM`."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from explorer.compiler.heads import query_and_key
from explorer.compiler.logits import logit_weights
from explorer.compiler.plan import Block, Layer, Plan
from explorer.compiler.units import Curve, Recall, Table
from explorer.compiler.value import Value
from explorer.refusal import Refusal
from explorer.vocabulary import END_ID, PAD_ID

Matrix: TypeAlias = NDArray[np.float32]


def configuration(plan: Plan) -> dict[str, Any]:
    return {
        "hidden_size": plan.hidden_size,
        "intermediate_size": plan.mlp_width,
        "num_hidden_layers": len(plan.layers),
        "num_attention_heads": plan.heads,
        "head_dim": plan.head_design.width,
        "max_position_embeddings": plan.head_design.context,
        "dtype": plan.graph.target.dtype,
        "rms_norm_eps": plan.graph.target.norm**2,
        "rope_parameters": {"rope_type": "default", "rope_theta": plan.head_design.rope_theta},
    }


def emit(plan: Plan) -> dict[str, Matrix]:
    """In float32. The target holds them all exactly, but for the angles of `back`."""
    weights = {"model.embed_tokens.weight": _embedding(plan)}
    for index, layer in enumerate(plan.layers):
        for name, matrix in emit_layer(plan, layer).items():
            weights[f"model.layers.{index}.{name}.weight"] = matrix
    return weights | {"model.norm.weight": _norm(plan), "lm_head.weight": _logits(plan)}


def emit_layer(plan: Plan, layer: Layer) -> dict[str, Matrix]:
    norms = {"input_layernorm": _norm(plan), "post_attention_layernorm": _norm(plan)}
    return norms | _attention(plan, layer) | _mlp(plan, layer)


def row_reading(plan: Plan, value: Value) -> Matrix:
    """The weights that read a linear form from the residual stream."""
    row = np.zeros(plan.hidden_size, np.float32)
    row[plan.homes[plan.graph.one].column] = value.constant
    for node, weight in value.nodes.items():
        row[plan.homes[node].column] = weight
    return row


def _embedding(plan: Plan) -> Matrix:
    table = _zeros(len(plan.graph.vocabulary), plan.hidden_size)
    for node, home in plan.homes.items():
        if node.kind == "embedding":
            table[:, home.column] = node.by_token
    table[PAD_ID] = 0
    if plan.graph.padding:
        table[PAD_ID, plan.homes[plan.graph.padding].column] = 1
    return table


def _attention(plan: Plan, layer: Layer) -> dict[str, Matrix]:
    width = plan.head_design.width
    q, k, v = (_zeros(plan.heads * width, plan.hidden_size) for _ in range(3))
    o = _zeros(plan.hidden_size, plan.heads * width)
    for index, head in enumerate(layer.heads):
        for matrix, rows in zip((q, k), query_and_key(head.look, plan.graph), strict=True):
            for dimension, row in enumerate(rows, index * width):
                for node, weight in row.items():
                    matrix[dimension, plan.homes[node].column] = weight
        for channel, (copy, writes) in enumerate(head.channels, index * width):
            v[channel] = row_reading(plan, copy.value)
            for write in writes:
                o[plan.homes[write.node].column, channel] = write.weight
    return {f"self_attn.{name}_proj": m for name, m in zip("qkvo", (q, k, v, o), strict=True)}


def _mlp(plan: Plan, layer: Layer) -> dict[str, Matrix]:
    gate, up = (_zeros(plan.mlp_width, plan.hidden_size) for _ in range(2))
    down = _zeros(plan.hidden_size, plan.mlp_width)
    gain = plan.graph.target.gain
    for block in layer.blocks:
        rows = slice(block.start, block.start + block.neurons.size)
        if isinstance(block.neurons, Curve):
            gates, up[rows], results = _curve(plan, block, block.neurons)
        else:
            gates, up[rows], results = _table(plan, block, block.neurons)
        gate[rows] = gain * gates
        for write, result in zip(block.writes, results, strict=True):
            down[plan.homes[write.node].column, rows] += write.weight * result / gain
    return {"mlp.gate_proj": gate, "mlp.up_proj": up, "mlp.down_proj": down}


def _curve(plan: Plan, block: Block, curve: Curve) -> tuple[Matrix, Matrix, list[Matrix]]:
    at, bend = np.array(curve.knots, np.float32).T
    gates = row_reading(plan, curve.gate)[None].repeat(curve.size, 0)  # (neurons, hidden)
    gates[:, plan.homes[plan.graph.one].column] -= at
    return gates, row_reading(plan, curve.factor), [bend] * len(block.writes)


def _table(plan: Plan, block: Block, table: Table) -> tuple[Matrix, Matrix, list[Matrix]]:
    if not table.facts:
        raise Refusal(f"The facts of {block.owner} were only counted, so it has no weights.")
    keys = np.array(list(table.facts), np.float32)  # (neurons, keys)
    facts = np.array(list(table.facts.values()), np.float32)  # (neurons, fields)
    one = row_reading(plan, plan.graph.one.value)
    gates = (4 * keys + 2) @ np.stack([row_reading(plan, key) for key in table.keys])
    gates += row_reading(plan, 2 * table.enabled - 2 * table.squares - 1)
    gates -= np.outer(2 * (keys**2).sum(1), one)
    fields = [unit.field for unit, _, _ in block.writes if isinstance(unit, Recall)]
    return gates, one, [facts[:, field] + 1 for field in fields]


def _logits(plan: Plan) -> Matrix:
    matrix = _zeros(len(plan.graph.vocabulary), plan.hidden_size)
    for node, weights in logit_weights(plan.graph).items():
        matrix[END_ID:, plan.homes[node].column] = weights
    matrix *= plan.graph.target.gain  # so that sampling agrees with greedy decoding
    return matrix


def _norm(plan: Plan) -> Matrix:
    """RMSNorm divides by the root of its epsilon, and these multiply by it: it is the identity."""
    return np.full(plan.hidden_size, plan.graph.target.norm, np.float32)


def _zeros(rows: int, columns: int) -> Matrix:
    return np.zeros((rows, columns), np.float32)
