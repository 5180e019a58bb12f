"""Bars: where one model's cost goes, and how far each calculator gets on a budget."""

from collections.abc import Sequence

import plotly.graph_objects as go

from explorer.figures.curves import legible
from explorer.figures.palette import model_colour, stage_colour
from explorer.scaling.budget import Reach
from explorer.scaling.costs import Cost
from explorer.scaling.measures import NAMES, amount


def stage_bars(cost: Cost, measure: str, height: int = 400) -> go.Figure:
    """Dense parameters are pale, and the non-zero ones stand beside them."""
    measures = [measure, "nonzero_parameters"] if measure == "parameters" else [measure]
    figure, longest = go.Figure(), 0.0
    for each in measures:
        values = [getattr(sizes, each) for sizes in cost.stages.values()]
        longest = max(longest, *values)
        opacity = 0.5 if each == "parameters" else 1
        figure.add_bar(
            y=list(cost.stages),
            x=list(map(float, values)),
            text=list(map(amount, values)),
            marker={"color": list(map(stage_colour, cost.stages)), "opacity": opacity},
            name=NAMES[each],
            hovertemplate="%{y}: %{text}",
        )
    title = " and ".join(NAMES[each] for each in measures).capitalize()
    basis = ", projected" if cost.total.projected else ""
    figure.update_layout(title_text=f"{cost.calculator}, {cost.digits} digits{basis}")
    return _across(figure, title + basis, longest, height).update_layout(
        legend={"x": 1, "xanchor": "right", "y": 1}, margin_t=50, barcornerradius=3
    )


def reach_bars(reaches: Sequence[Reach], height: int = 210) -> go.Figure:
    projected = [bool(reach.best and reach.best.total.projected) for reach in reaches]
    figure = go.Figure().add_bar(
        y=[reach.label.replace(" (", "<br>(") for reach in reaches],
        x=[reach.digits for reach in reaches],
        text=[f"{r.digits}{' (projected)' * p}" for r, p in zip(reaches, projected, strict=True)],
        marker={
            "color": [model_colour(reach.calculator) for reach in reaches],
            "pattern_shape": ["/" * each for each in projected],
        },
        hoverinfo="skip",
    )
    longest = max(4, *(reach.digits for reach in reaches))
    figure = _across(figure, "Digits in each number, within the budget", longest, height)
    return figure.update_layout(margin_t=0, barcornerradius=3)


def _across(figure: go.Figure, title: str, longest: float, height: int) -> go.Figure:
    figure.update_traces(
        orientation="h", textposition="outside", cliponaxis=False, constraintext="none"
    )
    figure.update_xaxes(title_text=title, range=[0, longest * 1.25], exponentformat="B")
    figure.update_yaxes(autorange="reversed", dtick=1)
    return legible(figure, height)
