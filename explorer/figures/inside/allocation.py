"""The map of the residual stream: its columns stand side by side, and the layers run down them."""

from collections.abc import Callable, Sequence
from textwrap import wrap

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from explorer.colours import GREY
from explorer.compiler.graph import Node
from explorer.compiler.plan import Plan
from explorer.figures.framing import INK, as_text, framed, pale, tint
from explorer.figures.inside.layer_charts import FREE, signed_heatmap, slot_name
from explorer.figures.palette import stage_colour
from explorer.problems.arithmetic.places import place

# In pixels.
PAGE_WIDTH, AXES_WIDTH, AXES_HEIGHT = 900, 90, 140
NARROWEST_COLUMN, COLUMN_WITH_NUMBERS = 13, 22
PLOT_HEIGHT, SHORTEST_SLOT = 441, 17
LINE, LETTER = 12, 5.6  # of a name

Spans = Callable[[Plan, Node], range]


def map_width(plan: Plan, least: int = PAGE_WIDTH) -> int:
    """The pixels that the map needs for a name to fit in each column."""
    return max(least, AXES_WIDTH + NARROWEST_COLUMN * plan.hidden_size)


def allocation_map(
    plan: Plan, residual: NDArray[np.float32] | None = None, width: int = PAGE_WIDTH
) -> go.Figure:
    """The owners of the columns or, given `trace.residual[:, token]`, what they really hold."""
    slots, layers = _slots(plan), range(1, len(plan.layers) + 1)
    across = (map_width(plan, width) - AXES_WIDTH) / plan.hidden_size
    down = max(SHORTEST_SLOT, PLOT_HEIGHT // slots)
    figure = go.Figure(
        _owners(plan, across, down) if residual is None else _activations(plan, residual, across)
    )
    plain = {"showgrid": False, "zeroline": False}
    figure.update_xaxes(
        title="residual column", range=(-0.5, plan.hidden_size - 0.5), tickangle=0, **plain
    )
    figure.update_yaxes(
        title="layer (its attention, then its MLP)",
        range=(slots - 0.5, -0.5),
        tickvals=[0, *(2 * layer - 0.5 for layer in layers)],
        ticktext=["embed", *map(str, layers)],
        minor={"tick0": 0.5, "dtick": 2, "showgrid": True, "gridcolor": tint(GREY, 0.3)},
        **plain,
    )
    framed(figure, AXES_HEIGHT + down * slots)
    return figure.update_layout(barmode="overlay", showlegend=residual is None)


def with_node_marked(figure: go.Figure, plan: Plan, node: Node) -> go.Figure:
    """A copy of the map, with a frame round the node and its name beside it."""
    column, held, marked = plan.homes[node].column, held_slots(plan, node), go.Figure(figure)
    across, down = (
        {"x0": column - 0.55, "x1": column + 0.55},
        {"y0": held.start - 0.55, "y1": held.stop - 0.45},
    )
    marked.add_shape(line={"color": "white", "width": 6}, **across, **down)
    marked.add_shape(line={"color": INK, "width": 3}, **across, **down)
    side = 1 if column < plan.hidden_size / 2 else -1
    return marked.add_annotation(
        text=as_text(node.name),
        x=column + 0.7 * side,
        y=held.start,
        xanchor="left" if side > 0 else "right",
        showarrow=False,
        bgcolor=INK,
        bordercolor="white",
        borderpad=4,
        font_color="white",
    )


def held_slots(plan: Plan, node: Node) -> range:
    """The slots after which the node is in its column and still has a reader to come."""
    return range(plan.homes[node].written, plan.homes[node].last_read)


def dead_slots(plan: Plan, node: Node) -> range:
    """Nothing reads it any more, but nothing has cleared it yet."""
    return range(plan.homes[node].last_read, plan.homes[node].cleared or _slots(plan))


def rounding_slots(plan: Plan, node: Node) -> range:
    """Its column holds the large number against which float32 rounds it."""
    return range(plan.homes[node].claimed, plan.homes[node].written if node.is_rounded else 0)


def _slots(plan: Plan) -> int:
    return 2 * len(plan.layers) + 1


def _owners(plan: Plan, across: float, down: float) -> list[go.Bar]:
    empty = go.Bar(
        name="empty",
        x=np.arange(plan.hidden_size),
        y=np.full(plan.hidden_size, _slots(plan)),
        base=-0.5,
        marker={"color": FREE, "line_width": 0},
        hoverinfo="skip",
        legendrank=2000,
    )
    bars = [empty]
    for name, spans, pattern in (("dead", dead_slots, "/"), ("rounding", rounding_slots, ".")):
        if nodes := [node for node in plan.graph.nodes if spans(plan, node)]:
            hatching = {
                "shape": pattern,
                "size": 5,
                "solidity": 0.25,
                "fgcolor": GREY,
                "fgopacity": 0.9,
            }
            marker = {"color": tint(GREY, 0), "pattern": hatching, "line_width": 0}
            bar = _bars(plan, nodes, spans, f" ({name})")
            bars.append(bar.update(name=name, marker=marker, legendrank=1500))

    # Carries are what the eye is meant to follow, so they are solid.
    groups: dict[tuple[str, bool], list[Node]] = {}
    for node in plan.graph.nodes:
        groups.setdefault((node.stage, node.role == "carry"), []).append(node)
    for (stage, are_carries), nodes in groups.items():
        colour = stage_colour(stage)
        beside_carries = not are_carries and (stage, True) in groups
        bars.append(
            _bars(plan, nodes, held_slots).update(
                name="carries" if are_carries else as_text(stage) + ": other" * beside_carries,
                marker={
                    "color": colour if are_carries else pale(colour),
                    "line": {"color": colour, "width": 1},
                },
                text=[_fitted(n, across, down * len(held_slots(plan, n))) for n in nodes],
                textposition="inside",
                insidetextanchor="start",
                textangle=90,
                constraintext="none",
                textfont={"size": 11, "color": "white" if are_carries else INK},
            )
        )
    return [bar.update(width=0.9) for bar in bars]


def _activations(
    plan: Plan, residual: NDArray[np.float32], across: float
) -> list[go.Bar | go.Heatmap]:
    values = signed_heatmap(
        residual,
        "value",
        written=across >= COLUMN_WITH_NUMBERS,
        hovertemplate="column %{x} holds %{customdata}<extra></extra>",
    )
    outlines = _bars(plan, plan.graph.nodes, held_slots, residual=residual).update(
        width=1, marker={"color": tint(GREY, 0), "line": {"color": tint(GREY, 0.9), "width": 1.2}}
    )
    return [values, outlines]


def _bars(
    plan: Plan,
    nodes: Sequence[Node],
    spans: Spans,
    state: str = "",
    residual: NDArray[np.float32] | None = None,
) -> go.Bar:
    return go.Bar(
        x=[plan.homes[node].column for node in nodes],
        base=[spans(plan, node).start - 0.45 for node in nodes],
        y=[len(spans(plan, node)) - 0.1 for node in nodes],
        hovertext=[_described(plan, node, state, residual) for node in nodes],
        hoverinfo="text",
    )


def _described(plan: Plan, node: Node, state: str, residual: NDArray[np.float32] | None) -> str:
    home = plan.homes[node]
    value = "" if residual is None else f" = {residual[home.written, home.column]:.8g}"
    reader = slot_name(home.last_read) if home.last_read < _slots(plan) else "the logits"
    return (
        f"<b>{as_text(node.name)}{value}</b>{state}<br>{as_text(node.stage)}, column {home.column}"
        f"<br>written by {slot_name(home.written)}<br>last read by {reader}<br>"
        + (f"cleared by {slot_name(home.cleared)}" if home.cleared else "never cleared")
    )


def _fitted(node: Node, across: float, down: float) -> str:
    """As much of the name as its bar has room for. The text runs down the bar."""
    letters, most_lines = int((down - 6) / LETTER), max(1, int(across / LINE))
    if letters < 3:
        return ""
    first, last = node.name.partition(" ")[0], node.name.rpartition(" ")[2]
    shorter = [] if node.place is None else [f"{node.role} {place(node.place)}", place(node.place)]
    for label in (node.name, *shorter, f"{first}… {last}"):
        lines = wrap(label, letters, break_long_words=False)
        if len(lines) <= most_lines and max(map(len, lines), default=0) <= letters:
            return "<br>".join(map(as_text, lines))
    label = shorter[-1] if shorter else node.name
    return as_text(label[: letters - 1].rstrip() + "…")
