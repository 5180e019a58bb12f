"""Costs against the size of the problem, in one panel or two."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Literal

import plotly.graph_objects as go
from plotly.subplots import make_subplots

from explorer.figures.framing import as_text, framed, pale
from explorer.figures.palette import model_colour, model_marker
from explorer.scaling.measures import NAMES, amount, size_title
from explorer.scaling.series import Measured, Series

Axes = Literal["Linear", "Log", "Log size", "Log-log"]
LOG_MEASURE = ("Log", "Log-log")

LOG_HEADROOM = 300  # how far above everything else a projection is followed
LEGEND_ROW = 30
MARKER = 11
MOST_TICK_DIGITS = 24
# By basis: the dash of the line, and the variant of the marker.
_STYLES = {
    "built": ("solid", ""),
    "trained": ("solid", ""),
    "projected": ("dash", "-open"),
    "published": ("dot", "-open"),
    "measured": ("dashdot", "-open-dot"),
}


def curves(
    series: Sequence[Series], measures: Sequence[str], axes: Axes = "Linear", height: int = 400
) -> go.Figure:
    """Dense parameters are mostly zeros, so whoever asks for them gets the non-zero ones too."""
    paired = "parameters" in measures and any(s.having("nonzero_parameters") for s in series)
    panels = [*measures, "nonzero_parameters"] if paired else measures
    figure = make_subplots(cols=len(panels), horizontal_spacing=0.06)
    listed = set()
    for column, measure in enumerate(panels, 1):
        for each in series:
            if each.having(measure):
                line = _line(each, measure, _grows_from(each, series))
                line.showlegend = each.label not in listed
                figure.add_trace(line, 1, column)
                listed.add(each.label)
        _nest_ties(list(figure.select_traces(col=column)))
        # The pair is drawn to one scale, so that the gap between them shows.
        scale = ["parameters", "nonzero_parameters"] if "parameters" in measure else [measure]
        bottom, top = _extent(series, scale, log=axes in LOG_MEASURE)
        overshoots = _note_overshoots(figure, series, measure, top, column)
        figure.update_yaxes(_vertical_axis(measure, bottom, top, axes, overshoots), col=column)
    figure.update_yaxes(side="right", col=2)  # between the panels, a phone has no room for it
    size, sizes = series[0].size, sorted({x for line in figure.data for x in line.x})
    log_sizes = axes in ("Log-log", "Log size")
    figure.update_xaxes(
        title_text=size_title(size) if len(panels) == 1 else size.unit.capitalize(),
        type="log" if log_sizes else "linear",
        tickvals=_ticks(sizes, len(panels)) if log_sizes or len(sizes) <= 6 else None,
        tickangle=0,
    )
    return framed(figure, height + LEGEND_ROW * (max(0, len(listed) - 5) // 2))


def _ticks(sizes: list[int], panels: int) -> list[int]:
    return (
        sizes[::2] if panels * sum(len(str(size)) for size in sizes) > MOST_TICK_DIGITS else sizes
    )


def _grows_from(projection: Series, series: Sequence[Series]) -> list[Measured]:
    """The last built point, from which a projection's line sets out."""
    built = [s for s in series if (s.system, s.basis) == (projection.system, "built")]
    return [built[0].points[-1]] if built and projection.basis == "projected" else []


def _line(series: Series, measure: str, start: list[Measured]) -> go.Scatter:
    points, model = start + series.having(measure), series.resembles or series.system
    dash, variant = _STYLES[series.basis]
    return go.Scatter(
        x=[point[series.size.name] for point in points],
        y=[float(point[measure]) for point in points],  # a projection overflows 64-bit integers
        name=as_text(series.label),
        legendgroup=series.label,
        mode="lines+markers" if len(points) > 1 else "markers",
        line={"color": model_colour(model), "dash": dash, "width": 1.5 if variant else 3},
        marker={
            "symbol": model_marker(model) + variant,
            "opacity": 1,
            "line_width": 1 if variant else 0,
        },
        hovertemplate=[
            f"{series.system if point in start else series.label}<br>"
            f"%{{x}} {series.size.unit}<br>"
            f"{NAMES[measure]}: {amount(point[measure])}<extra></extra>"
            for point in points
        ],
    )


def _nest_ties(lines: Sequence[go.Scatter]) -> None:
    """Where curves coincide, each is thicker than those drawn over it, so that all of them show."""
    points: Counter[object] = Counter()
    widths: dict[object, float] = {}
    for line in reversed(lines):
        own = list(zip(line.x, line.y, strict=True))
        line.marker.size = [MARKER + 6 * points[point] for point in own]
        covered = [widths[segment] + 4 for segment in pairwise(own) if segment in widths]
        line.line.width = max([line.line.width, *covered])
        points.update(own)
        widths |= dict.fromkeys(pairwise(own), line.line.width)


def _extent(series: Sequence[Series], measures: Sequence[str], log: bool) -> tuple[float, float]:
    """A projection soon dwarfs everything else, so it may run off the top."""
    values = [(p[m], s.basis) for s in series for m in measures for p in s.having(m)]
    real = max(value for value, basis in values if basis != "projected")
    ceiling = real * (LOG_HEADROOM if log else 2)
    return min(values)[0], max(value for value, _ in values if value <= ceiling)


def _vertical_axis(
    measure: str, bottom: float, top: float, axes: Axes, notes: int
) -> dict[str, Any]:
    headroom = 0.08 + 0.2 * notes
    axis = {"title_text": NAMES[measure], "exponentformat": "B"}
    if axes not in LOG_MEASURE or bottom <= 0:
        return axis | {"range": [0, top * (1 + headroom)]}
    low, high = math.log10(bottom), math.log10(top)
    span = max(high - low, 0.5)
    return axis | {
        "title_text": f"{NAMES[measure]}, log scale",
        "type": "log",
        "range": [low - 0.06 * span, high + headroom * span],
        "dtick": "D2" if span < 2.5 else 1 if span < 8 else 2,
        "minorloglabels": "complete",
    }


def _note_overshoots(
    figure: go.Figure, series: Sequence[Series], measure: str, top: float, column: int
) -> int:
    """Say where the projections that run off the top end, and return how many do."""
    ends = [(each, point) for each in series for point in each.having(measure)[-1:]]
    overshoots = [(each, end) for each, end in ends if end[measure] > top]
    for row, (each, end) in enumerate(overshoots):
        figure.add_annotation(
            text=f"↑ {each.system}, projected:<br>"
            f"{amount(end[measure])} at {end[each.size.name]} {each.size.unit}",
            x=1,
            y=1 - 0.15 * row,
            xref="x domain",
            yref="y domain",
            align="right",
            bgcolor=pale(model_colour(each.system)),
            font={"color": "black", "size": 12},
            showarrow=False,
            row=1,
            col=column,
        )
    return len(overshoots)
