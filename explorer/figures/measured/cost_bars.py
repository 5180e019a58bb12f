"""Bars: where one model's cost goes, and how far each program gets on a budget."""

from collections.abc import Sequence

import plotly.graph_objects as go

from explorer.figures.framing import as_text, framed
from explorer.figures.palette import model_colour, stage_colour
from explorer.scaling.budget import Reach
from explorer.scaling.costs import Cost
from explorer.scaling.measures import NAMES, amount, size_title


def stage_bars(cost: Cost, measure: str, height: int = 400) -> go.Figure:
    """A bar of dense parameters is pale, with its non-zero part solid."""
    values = [getattr(sizes, measure) for sizes in cost.stages.values()]
    labels, title = list(map(amount, values)), NAMES[measure]
    bars = {"y": list(cost.stages), "marker_color": list(map(stage_colour, cost.stages))}
    figure = go.Figure().add_bar(x=list(map(float, values)), hoverinfo="y+text", **bars)
    if measure == "parameters":
        nonzero = [sizes.nonzero_parameters for sizes in cost.stages.values()]
        labels = [f"{dense} ({amount(n)})" for dense, n in zip(labels, nonzero, strict=True)]
        title += "<br>(non-zero ones are solid)"
        figure.update_traces(marker_opacity=0.55)
        figure.add_bar(x=list(map(float, nonzero)), hoverinfo="skip", **bars)
    figure.data[0].text = labels
    basis = ", projected" if cost.total.projected else ""
    return _across(figure, title, max(values), height).update_layout(
        title_text=f"{as_text(cost.program.at(cost.size))}{basis}",
        barmode="overlay",
        showlegend=False,
        margin_t=50,
    )


def reach_bars(reaches: Sequence[Reach], height: int = 210) -> go.Figure:
    projected = [bool(reach.best and reach.best.total.projected) for reach in reaches]
    figure = go.Figure().add_bar(
        y=[reach.label.replace(" (", "<br>(") for reach in reaches],
        x=[reach.size for reach in reaches],
        text=[f"{r.size}{' (projected)' * p}" for r, p in zip(reaches, projected, strict=True)],
        marker={
            "color": [model_colour(reach.program.name) for reach in reaches],
            "pattern_shape": ["/" * each for each in projected],
        },
        hoverinfo="skip",
    )
    longest = max(4, *(reach.size for reach in reaches))
    return _across(
        figure, f"{size_title(reaches[0].program.size)},<br>within the budget", longest, height
    )


def _across(figure: go.Figure, title: str, longest: float, height: int) -> go.Figure:
    figure.update_traces(
        orientation="h", textposition="outside", cliponaxis=False, constraintext="none"
    )
    figure.update_xaxes(title_text=title, range=[0, longest * 1.3], exponentformat="B")
    figure.update_yaxes(autorange="reversed", dtick=1)
    return framed(figure, height).update_layout(barcornerradius=3)
