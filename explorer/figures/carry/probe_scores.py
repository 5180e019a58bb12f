"""How well probes read the carry after each layer, beside their control."""

from collections.abc import Sequence

import plotly.graph_objects as go

from explorer.colours import GREY
from explorer.figures.framing import framed
from explorer.figures.palette import stage_colour


def probe_scores(accuracy: Sequence[float], control: Sequence[float], height: int) -> go.Figure:
    """Both are shares of right readings, from the embedding to the last layer."""
    places = ["before layer 1", *(f"after layer {layer}" for layer in range(1, len(accuracy)))]
    figure = go.Figure()
    for name, shares, marker in (
        ("probe", accuracy, {"color": stage_colour("carry")}),
        (
            "control: probe fitted to shuffled carries",
            control,
            {"color": GREY, "pattern_shape": "/"},
        ),
    ):
        figure.add_bar(x=places, y=shares, name=name, marker=marker, hoverinfo="skip")
    figure.update_traces(texttemplate="%{y:.1%}", textposition="outside", cliponaxis=False)
    figure.update_xaxes(title_text="Where the residual stream is read")
    figure.update_yaxes(title_text="Carries read rightly", tickformat=".0%", range=[0, 1.09])
    return framed(figure, height).update_layout(barcornerradius=3)
