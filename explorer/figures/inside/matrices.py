"""A compiled model's real weights, with a name for every row and column."""

from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from explorer.compiler.plan import Block, Layer, Plan
from explorer.compiler.units import Table
from explorer.figures.framing import as_text, framed
from explorer.figures.inside.layer_charts import HEIGHT, signed_heatmap

if TYPE_CHECKING:
    from explorer.runtime.compiled import CompiledModel

LEGIBLE_ROWS = 20
LEGIBLE_COLUMNS = 20
LONGEST_LABEL = 48


class MatrixKind(NamedTuple):
    module: str  # in the stock Llama; {} is the layer's index
    meaning: str
    writes: bool = False  # to the residual stream; the others read it

    @property
    def in_layer(self) -> bool:
        return "{}" in self.module


_ATTENTION, _MLP = "model.layers.{}.self_attn.", "model.layers.{}.mlp."
MATRICES = {
    "embedding": MatrixKind(
        "model.embed_tokens", "What each token puts in the residual stream.", True
    ),
    "query": MatrixKind(
        _ATTENTION + "q_proj", "Query and key make each head look at just one token."
    ),
    "key": MatrixKind(
        _ATTENTION + "k_proj", "Query and key make each head look at just one token."
    ),
    "value": MatrixKind(
        _ATTENTION + "v_proj", "What each head copies from the token that it looks at."
    ),
    "output": MatrixKind(
        _ATTENTION + "o_proj", "Where each copy is added. Drawn transposed.", True
    ),
    "gate": MatrixKind(
        _MLP + "gate_proj",
        "A neuron fires if its row's sum is positive. A large factor makes SiLU an exact ReLU.",
    ),
    "up": MatrixKind(_MLP + "up_proj", "What each neuron's gate is multiplied by."),
    "down": MatrixKind(
        _MLP + "down_proj",
        "Where each neuron's result is added, over the gate's factor. Drawn transposed.",
        True,
    ),
    "logits": MatrixKind(
        "lm_head", "The token whose id is nearest to ‹next token› scores highest."
    ),
}


@dataclass(frozen=True)
class NamedMatrix:
    """The rows in use of one matrix, turned so that its columns are the residual stream's."""

    weights: NDArray[np.float32]
    rows: list[str]
    columns: list[str]
    row_noun: str
    all_rows: int  # with the padding


def named_matrix(model: "CompiledModel", layer: int, name: str) -> NamedMatrix:
    """`name` is a key of `MATRICES`. Layers count from 1."""
    plan, kind = model.plan, MATRICES[name]
    weights = model.llama.get_parameter(f"{kind.module.format(layer - 1)}.weight").float().numpy()
    if not kind.in_layer:
        slot = 0 if kind.writes else 2 * len(plan.layers) + 1
        noun, rows = "token", [f"“{token}”" for token in plan.graph.vocabulary.tokens]
    elif kind.module.startswith(_MLP):
        slot, blocks = 2 * layer, plan.layers[layer - 1].blocks
        noun, rows = "neuron", [row for block in blocks for row in _neurons(block)]
    else:
        slot = 2 * layer - 1
        noun, rows = (
            "head.dimension",
            _dimensions(plan.layers[layer - 1], name, plan.head_design.width),
        )
    if kind.writes and kind.in_layer:
        weights = weights.T
    columns = _columns(plan, slot, kind.writes)
    return NamedMatrix(weights[: len(rows)], rows, columns, noun, len(weights))


def matrix_figure(matrix: NamedMatrix, rows: slice = slice(None)) -> go.Figure:
    """Some of the rows, and only the columns in which they are not all zero."""
    weights = matrix.weights[rows]
    used = np.flatnonzero(weights.any(axis=0))
    legible = len(weights) <= LEGIBLE_ROWS
    heatmap = signed_heatmap(
        weights[:, used],
        "weight",
        written=legible and len(used) <= LEGIBLE_COLUMNS,
        x=[_label(matrix.columns[column]) for column in used],
        y=[_label(row) for row in matrix.rows[rows]],
        xgap=int(legible),
        ygap=int(legible),
        hovertemplate="<b>%{customdata}</b><br>row %{y}<br>column %{x}<extra></extra>",
    )
    figure = go.Figure(heatmap)
    axis = {"type": "category", "showgrid": False, "automargin": True}
    figure.update_xaxes(title="residual column", tickangle=-30, **axis)
    figure.update_yaxes(title=matrix.row_noun, autorange="reversed", **axis)
    if legible:
        figure.update_yaxes(dtick=1)
    small = {"tickfont_size": 12}  # the names are long
    return framed(figure, HEIGHT).update_xaxes(**small).update_yaxes(**small)


def _columns(plan: Plan, slot: int, writes: bool) -> list[str]:
    """A slot reads what earlier ones wrote. It touches a dead value only to clear it."""
    names = [f"{column}: free" for column in range(plan.hidden_size)]
    for node, home in sorted(plan.homes.items(), key=lambda item: item[1].claimed):
        if home.claimed < slot + writes and slot <= (home.cleared or slot):
            is_dead = home.last_read < slot + writes
            names[home.column] = f"{home.column}: {node.name}{' (dead)' if is_dead else ''}"
    return names


def _neurons(block: Block) -> list[str]:
    if isinstance(block.neurons, Table):
        cases = product(*(range(key.low, key.high + 1) for key in block.neurons.keys))
        jobs = [f"the fact for key {' '.join(map(str, case))}" for case in cases]
    else:
        served = ", ".join(write.node.name for write in block.writes)
        jobs = [served if block.duty == "compute" else block.job] * block.neurons.size
    return [f"{number}: {job}" for number, job in enumerate(jobs, block.start)]


def _dimensions(layer: Layer, name: str, head_width: int) -> list[str]:
    rows = []
    for index, head in enumerate(layer.heads):
        if name in ("query", "key"):
            jobs = [f"finds {head.look}"] * head_width
        else:
            jobs = [f"for {writes[0].node.name}" for _, writes in head.channels]
            jobs += ["unused"] * (head_width - len(jobs))
        rows += [f"{index}.{dimension}: {job}" for dimension, job in enumerate(jobs)]
    return rows


def _label(name: str) -> str:
    return as_text(name if len(name) <= LONGEST_LABEL else name[: LONGEST_LABEL - 1] + "…")
