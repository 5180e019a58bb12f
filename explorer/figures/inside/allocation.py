"""The map of the residual stream: which value holds which column, from when to when."""

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from explorer.colours import GREY
from explorer.compiler.graph import Node
from explorer.compiler.plan import Plan
from explorer.figures.framing import INK, as_text, framed, pale, tint
from explorer.figures.inside.layer_charts import FREE, HEIGHT, signed_heatmap, slot_name, tick_step
from explorer.figures.palette import stage_colour

LEGIBLE_COLUMNS = 36  # beyond these, a row is too thin for its text
LEGIBLE_SLOTS = 31
LETTERS_ACROSS = 112  # that fit across the map when it has a page's width


def allocation_map(
    plan: Plan, residual: NDArray[np.float32] | None = None, letters: int = LETTERS_ACROSS
) -> go.Figure:
    """The owners of the columns or, given `trace.residual[:, token]`, what they really hold."""
    slots, layers = 2 * len(plan.layers) + 1, len(plan.layers)
    figure = go.Figure(_owners(plan, letters) if residual is None else _activations(plan, residual))
    numbered = range(tick_step(layers), layers + 1, tick_step(layers))
    figure.update_xaxes(
        title="layer (its attention, then its MLP)",
        range=(-0.5, slots - 0.5),
        tickvals=[0, *(2 * layer - 0.5 for layer in numbered)],
        ticktext=["embed", *map(str, numbered)],
        tickangle=0,
        showgrid=False,
        zeroline=False,
        minor={"tick0": 0.5, "dtick": 2, "showgrid": True, "gridcolor": tint(GREY, 0.3)},
    )
    figure.update_yaxes(
        title="residual column",
        range=(plan.hidden_size - 0.5, -0.5),
        showgrid=False,
        zeroline=False,
    )
    return framed(figure, HEIGHT, legend_beside=True).update_layout(barmode="overlay")


def held_slots(plan: Plan, node: Node) -> range:
    """The slots after which the node is in its column and still has a reader to come."""
    home = plan.homes[node]
    return range(home.written, home.last_read)


def _owners(plan: Plan, letters: int) -> list[go.Bar]:
    roomy = plan.hidden_size <= LEGIBLE_COLUMNS
    thickness = 0.88 if plan.hidden_size <= 2 * LEGIBLE_COLUMNS else 1
    slots = 2 * len(plan.layers) + 1
    free = go.Bar(
        name="free",
        y=np.arange(plan.hidden_size),
        x=np.full(plan.hidden_size, slots),
        base=-0.5,
        orientation="h",
        width=thickness,
        marker={"color": FREE, "line_width": 0},
        hoverinfo="skip",
        legendrank=2000,
    )
    bars = [free]
    for stage in plan.graph.stages:
        nodes = [node for node in plan.graph.nodes if node.stage == stage]
        colour = stage_colour(stage)
        bars.append(
            _lifetimes(plan, nodes).update(
                name=as_text(stage),
                width=thickness,
                marker={
                    "color": pale(colour) if roomy else colour,
                    "line": {"color": colour, "width": int(roomy)},
                },
                text=[_fitted(plan, node, letters) for node in nodes] if roomy else None,
                textposition="inside",
                insidetextanchor="start",
                textangle=0,
                constraintext="none",
                textfont={"size": 12 if plan.hidden_size <= 28 else 10, "color": INK},
            )
        )
    return bars


def _activations(plan: Plan, residual: NDArray[np.float32]) -> list[go.Bar | go.Heatmap]:
    roomy = plan.hidden_size <= LEGIBLE_COLUMNS
    values = signed_heatmap(
        residual.T,
        "value",
        written=roomy and len(residual) <= LEGIBLE_SLOTS,
        hovertemplate="column %{y} holds %{customdata}<extra></extra>",
    )
    line_width = 1.5 if roomy else 0.5 if plan.hidden_size <= 2 * LEGIBLE_COLUMNS else 0
    outlines = _lifetimes(plan, list(plan.graph.nodes), residual).update(
        width=1,
        marker={"color": tint(GREY, 0), "line": {"color": tint(GREY, 0.9), "width": line_width}},
        showlegend=False,
    )
    return [values, outlines]


def _lifetimes(
    plan: Plan, nodes: list[Node], residual: NDArray[np.float32] | None = None
) -> go.Bar:
    spans = [held_slots(plan, node) for node in nodes]
    return go.Bar(
        y=[plan.homes[node].column for node in nodes],
        base=[span.start - 0.45 for span in spans],
        x=[len(span) - 0.1 for span in spans],
        orientation="h",
        hovertext=[_described(plan, node, residual) for node in nodes],
        hoverinfo="text",
    )


def _described(plan: Plan, node: Node, residual: NDArray[np.float32] | None) -> str:
    column, written, last_read, *_ = plan.homes[node]
    value = "" if residual is None else f" = {residual[written, column]:.8g}"
    reader = slot_name(last_read) if last_read <= 2 * len(plan.layers) else "the logits"
    return (
        f"<b>{as_text(node.name)}{value}</b><br>{as_text(node.stage)}, column {column}<br>"
        f"written by {slot_name(written)}<br>last read by {reader}"
    )


def _fitted(plan: Plan, node: Node, letters: int) -> str:
    """As much of the name as its bar has room for."""
    room = letters * len(held_slots(plan, node)) // (2 * len(plan.layers) + 1)
    first, last = node.name.partition(" ")[0], node.name.rpartition(" ")[2]
    for label in (node.name, f"{first}…{last}"):
        if len(label) <= room:
            return as_text(label)
    return as_text(node.name[: room - 1].rstrip() + "…") if room > 7 else ""
