"""What a probe and patching report, beside what the map says is there."""

from typing import TYPE_CHECKING

import plotly.graph_objects as go

from explorer.colours import BLUE, GREY, PURPLE
from explorer.figures.framing import as_text, framed, tint
from explorer.figures.palette import stage_colour
from explorer.runtime.model_map import MappedNode, ModelMap

if TYPE_CHECKING:
    from explorer.training.method_trial import Trial


def held(node: MappedNode, slots: int) -> range:
    return range(node.written, node.cleared or slots)


def reported(names: ModelMap, trial: "Trial") -> list[MappedNode]:
    """The values in whose column either method reports something."""
    marks = trial.probed | trial.patched
    return [node for node in names.nodes if marks[held(node, len(marks)), node.column].any()]


def findings_chart(names: ModelMap, trial: "Trial", with_marks: bool) -> go.Figure:
    """A row for each value: when it is in use, when it lingers, and where each method points."""
    nodes, slots = reported(names, trial), len(trial.effect)
    rows = list(range(len(nodes)))
    ends = [min(node.last_read, slots) for node in nodes]
    in_use = go.Bar(
        name="in use",
        base=[node.written - 0.5 for node in nodes],
        x=[end - node.written for node, end in zip(nodes, ends, strict=True)],
        marker_color=[tint(stage_colour(node.stage), 0.45) for node in nodes],
        showlegend=False,
    )
    dead = go.Bar(
        name="never read again",
        base=[end - 0.5 for end in ends],
        x=[held(node, slots).stop - end for node, end in zip(nodes, ends, strict=True)],
        marker={
            "color": tint(GREY, 0.12),
            "pattern": {"shape": "/", "fgcolor": GREY, "solidity": 0.12},
        },
    )
    figure = go.Figure(
        [bar.update(y=rows, orientation="h", hoverinfo="skip") for bar in (in_use, dead)]
    )
    methods = (
        ("the probe reads the carry", trial.probed, trial.accuracy, "circle", BLUE, -0.18),
        ("a patch changes the digit", trial.patched, trial.effect, "diamond", PURPLE, 0.18),
    )
    for name, marks, scores, symbol, colour, shift in methods if with_marks else ():
        found = [
            (slot, row + shift, scores[slot, node.column])
            for row, node in enumerate(nodes)
            for slot in held(node, slots)
            if marks[slot, node.column]
        ]
        x, y, shares = zip(*found, strict=True)
        figure.add_scatter(
            name=name,
            x=x,
            y=y,
            customdata=shares,
            mode="markers",
            marker={"symbol": symbol, "color": colour, "size": 11},
            hovertemplate="%{customdata:.0%} of the time",
        )
    layers = range(1, slots // 2 + 1)
    figure.update_xaxes(
        title="layer (its attention, then its MLP)",
        range=(0.5, slots - 0.5),
        tickvals=[2 * layer - 0.5 for layer in layers],
        ticktext=list(map(str, layers)),
        showgrid=False,
    )
    labels = [as_text(node.name) for node in nodes]
    figure.update_yaxes(tickvals=rows, ticktext=labels, showgrid=False, zeroline=False)
    return framed(figure, 420).update_layout(barmode="overlay")
