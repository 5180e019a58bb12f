"""The three views of the Allocation page. Their figures are shared: never change one."""

import threading
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from cachetools import LRUCache, cached
from streamlit.delta_generator import DeltaGenerator

from explorer.catalog import Settings
from explorer.compiler.graph import Node
from explorer.compiler.plan import Plan
from explorer.figures.inside.allocation import allocation_map, map_width, with_node_marked
from explorer.figures.inside.matrices import LEGIBLE_ROWS, MATRICES, matrix_figure, named_matrix
from explorer.figures.inside.occupancy import occupancy
from explorer.ui.backend.models import load_compiled, run
from explorer.ui.shell import linked
from explorer.ui.shell.messages import plain
from explorer.ui.shell.selection import follow_selection
from explorer.ui.widgets.charts import show_chart
from explorer.ui.widgets.problem_box import problem_box
from explorer.ui.widgets.token_picker import pick_token

CACHED_FIGURES = 32
LEAST_WIDTH = 900  # pixels, since names need room


def show_map(settings: Settings, controls: DeltaGenerator) -> None:
    plan = load_compiled(settings).plan
    with controls:
        activations = linked.switch("Real activations", "activations")
        node = _pick_node(plan)
    about = {"node": ""}
    if activations:
        typed = problem_box()
        traced = run(settings, typed)
        with controls:
            position = pick_token(traced)
        figure = _activations(settings, typed, position)
        about["token"] = "".join(traced.tokens)
        notice = (
            "These are the numbers in the model at this token; a blank is 0. Live ones are "
            "outlined: point at one for its name. **A dead value stays** until it is cleared."
        )
    else:
        figure = _owners(settings)
        reuses = len(plan.homes) - len({home.column for home in plan.homes.values()})
        notice = (
            f"**{len(plan.homes):,} values share {plan.hidden_size} columns.** Each bar runs down "
            f"from when a value is written until it is last read. Hatching is a **dead value**, "
            f"which stays until it is cleared; {reuses:,} bars take over the column of one. "
            "Point at a bar for its full name; the chart's toolbar zooms."
        )
        if any(node.is_rounded for node in plan.graph.nodes):
            notice += (
                " Dots mark a column that holds a large number, against which its value is rounded."
            )
    if node:
        figure = with_node_marked(figure, plan, node)
    alt = "A map of the residual stream, with its columns across and the layers down."
    show_chart(figure, "residual-stream", alt, notice, map_width(plan), is_map=True)
    follow_selection(**about)


def _pick_node(plan: Plan) -> Node | None:
    names = {"": "Find a value…"} | {name: name for name in plan.graph.by_name}
    look: dict[str, Any] = {"label_visibility": "collapsed", "width": 200}
    name = linked.choice(st.selectbox, "Value", "node", names, None, names.__getitem__, **look)
    return plan.graph.by_name.get(name)


def show_occupancy(settings: Settings) -> None:
    plan = load_compiled(settings).plan
    layers = plan.layers
    alt = "Stacked bars of the used and unused neurons and heads in each layer."
    notice = (
        f"**{sum(layer.neurons for layer in layers):,} of {len(layers) * plan.mlp_width:,} neurons "
        f"and {sum(len(layer.heads) for layer in layers):,} of {len(layers) * plan.heads:,} heads "
        "are at work.** Llama gives every layer the shape of the busiest, so the rest are zeros."
    )
    show_chart(_occupancy(settings), "neurons-and-heads", alt, notice)


def show_weights(settings: Settings, controls: DeltaGenerator) -> None:
    model = load_compiled(settings)
    compact: dict[str, Any] = {"label_visibility": "collapsed", "width": 165}
    name = linked.choice(controls.selectbox, "Matrix", "matrix", MATRICES, "gate", **compact)
    layer = linked.choice(
        controls.selectbox,
        "Layer",
        "layer",
        range(1, len(model.plan.layers) + 1),
        _first_carry_layer(model.plan),
        "layer {}".format,
        disabled=not MATRICES[name].in_layer,
        **compact,
    )
    matrix = named_matrix(model, layer, name)
    used = len(matrix.rows)
    if not used:
        st.info(f"Layer {layer} has no work for its {name} matrix, so every weight in it is 0.")
        return
    windows = {
        f"rows {start}–{min(start + LEGIBLE_ROWS, used) - 1}": slice(start, start + LEGIBLE_ROWS)
        for start in range(0, used, LEGIBLE_ROWS)
    }
    if len(windows) > 1:
        windows[f"all {used:,} rows"] = slice(None)
    window = linked.choice(controls.selectbox, "Rows", "rows", windows, **compact)
    alt = f"A heatmap of the {name} matrix, with named rows and columns."
    notice = (
        f"**{plain(MATRICES[name].meaning)}** {used:,} of its {matrix.all_rows:,} rows are in use. "
        "A blank is 0, and columns of zeros are left out."
    )
    figure = matrix_figure(matrix, windows[window])
    show_chart(figure, "weights", alt, notice, LEAST_WIDTH, is_map=True)


def _first_carry_layer(plan: Plan) -> int:
    """The most interesting layer to open on."""
    carries = (node for node in plan.graph.nodes if node.kind == "mlp" and node.stage == "carry")
    return min((plan.homes[node].layer for node in carries), default=1)


@cached(LRUCache(CACHED_FIGURES), condition=threading.Condition())
def _owners(settings: Settings) -> go.Figure:
    return allocation_map(load_compiled(settings).plan)


@cached(LRUCache(CACHED_FIGURES), condition=threading.Condition())
def _activations(settings: Settings, typed: str, position: int) -> go.Figure:
    residual = run(settings, typed).residual[:, position]
    return allocation_map(load_compiled(settings).plan, residual)


@cached(LRUCache(CACHED_FIGURES), condition=threading.Condition())
def _occupancy(settings: Settings) -> go.Figure:
    return occupancy(load_compiled(settings).plan)
