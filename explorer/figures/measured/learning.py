"""Learning curves: one run by carry pattern, or several runs overlaid."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any

import plotly.graph_objects as go

from explorer.colours import BLUE, GREEN, GREY, INDIGO, OLIVE, ORANGE, PINK, SKY, VERMILION
from explorer.figures.framing import framed
from explorer.figures.palette import model_colour
from explorer.training.adder import AdderRecipe
from explorer.training.history import History

COLOURS = (BLUE, ORANGE, GREEN, PINK, SKY, VERMILION, INDIGO, OLIVE)
DASHES = ("solid", "dash", "dot")
HEIGHT = 300
FIRST_CHECK = AdderRecipe().validate_every
PATTERN = "carry pattern"

_ACCURACY = {"title": "validation accuracy", "range": (-0.03, 1.03), "tickformat": ".0%"}


def pattern_curves(history: History) -> go.Figure:
    """A line for each carry pattern. If they are many, they share a colour by number of carries."""
    points = [point for point in history.points if PATTERN in point.slices]
    patterns = sorted(points[0].slices[PATTERN] if points else (), key=lambda p: (p.count("1"), p))
    grouped, lines, named = len(patterns) > len(COLOURS), [], set()
    for place, pattern in enumerate(patterns):
        carries = pattern.count("1")
        name = f"{carries} {'carry' if carries == 1 else 'carries'}" if grouped else pattern
        line = _line(
            name,
            [point.step for point in points],
            [point.slices[PATTERN][pattern] for point in points],
            color=COLOURS[carries if grouped else place],
            dash=DASHES[carries % len(DASHES)],
            width=1.3 if grouped else 2.2,
        )
        hover = f"{pattern}: %{{y:.0%}} at step %{{x}}<extra></extra>"
        lines.append(
            line | {"legendgroup": name, "showlegend": name not in named, "hovertemplate": hover}
        )
        named.add(name)
    legend = {"title": {"text": "carry<br>pattern"}, "tracegroupgap": 0}
    return _figure(lines, _ACCURACY, history.steps, legend_beside=True).update_layout(legend=legend)


def loss_curve(history: History) -> go.Figure:
    steps, losses = [p.step for p in history.points], [p.loss for p in history.points]
    line = _line("loss", steps, losses, color=model_colour(history.name), width=2.5)
    return _figure([line], _loss_axis([history]), history.steps)


def overlay(histories: Mapping[str, History], measure: str) -> go.Figure:
    """`measure` is "accuracy" or "loss"."""
    lines = [
        _line(
            name,
            [point.step for point in history.points],
            [getattr(point, measure) for point in history.points],
            color=colour,
            dash=dash,
            width=2.5,
        )
        for (name, history), colour, dash in zip(histories.items(), cycle(COLOURS), cycle(DASHES))
    ]
    steps = max((history.steps for history in histories.values()), default=1)
    axis = _loss_axis(histories.values()) if measure == "loss" else _ACCURACY
    return _figure(lines, axis, steps).update_layout(showlegend=True)


def _loss_axis(histories: Iterable[History]) -> dict[str, Any]:
    losses = [point.loss for history in histories for point in history.points if point.loss > 0]
    powers = math.floor(math.log10(min([0.01, *losses]))), math.log10(1.2 * max([3, *losses]))
    return {
        "title": "training loss (log scale)",
        "type": "log",
        "range": powers,
        "dtick": 1,
        "exponentformat": "none",
    }


def _line(name: str, x: Sequence[int], y: Sequence[float], **line: object) -> dict[str, Any]:
    return {"type": "scatter", "mode": "lines", "name": name, "x": x, "y": y, "line": line}


def _figure(
    lines: list[dict[str, Any]], y: dict[str, Any], steps: int, legend_beside: bool = False
) -> go.Figure:
    """The axis of steps is fixed, so that a live curve grows into it."""
    layout = {
        "xaxis": {
            "title": "training steps (log scale)",  # the climb comes early, and the polish is long
            "type": "log",
            "range": (math.log10(min(FIRST_CHECK, steps / 2)), math.log10(steps)),
            "tickvals": [lead * 10**power for power in range(1, 6) for lead in (1, 2, 5)],
            "showline": True,
            "linecolor": GREY,
        },
        "yaxis": y,
        "uirevision": "kept",  # a redraw does not undo a zoom or a hidden line
    }
    return framed(go.Figure(lines, layout), HEIGHT, legend_beside)
