"""How accurate the word models are, and what their two experiments found."""

from collections.abc import Mapping

import plotly.graph_objects as go

from explorer.colours import GREY, PURPLE
from explorer.figures.framing import framed
from explorer.figures.measured.scores import percent
from explorer.figures.palette import model_colour
from explorer.runtime.report import Score
from explorer.training.word_results import MODELS, WordTrial

HEIGHT = 340
ACCURACY_AXIS = {"title_text": "Problems right", "tickformat": ".0%", "range": [0, 1.1]}
OPERATIONS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide"}
BASELINES = ("four templates", "every token")


def _look(name: str) -> tuple[str, bool]:
    """A series' colour, and whether it is the one that the other is compared with."""
    if name in MODELS:
        return model_colour(name), name == MODELS[0]
    return (GREY, True) if name in BASELINES else (PURPLE, False)


def _bar_marker(name: str) -> dict[str, str]:
    colour, hatched = _look(name)
    return {"color": colour, "pattern_shape": "/" if hatched else ""}


def accuracy_bars(
    series: Mapping[str, Mapping[str, Score]], axis: str, height: int = HEIGHT
) -> go.Figure:
    """A group of bars for each label, with one bar for each series."""
    figure = go.Figure()
    for name, scores in series.items():
        figure.add_bar(
            x=list(scores),
            y=[score.accuracy for score in scores.values()],
            text=[percent(score.correct, score.total) for score in scores.values()],
            customdata=[f"{score.correct:,} of {score.total:,}" for score in scores.values()],
            name=name,
            marker=_bar_marker(name),
            textposition="outside",
            hovertemplate="%{customdata}",
        )
    labels = max(series.values(), key=len)
    figure.update_xaxes(
        title_text=axis, type="category", categoryarray=list(labels), labelalias=OPERATIONS
    )
    return framed(figure.update_yaxes(ACCURACY_AXIS), height)


def learning_curves(runs: Mapping[str, WordTrial]) -> go.Figure:
    figure = go.Figure()
    for name, run in runs.items():
        colour, dashed = _look(name)
        figure.add_scatter(
            x=list(run.curve),
            y=list(run.curve.values()),
            name=f"loss on {name}",
            line={"color": colour, "width": 3, "dash": "dash" if dashed else "solid"},
            hovertemplate="%{y:.1%}",
        )
    figure.update_xaxes(title_text="Training steps")
    return framed(figure.update_yaxes(ACCURACY_AXIS), HEIGHT)


def error_bars(findings: Mapping[str, Mapping[str, float]]) -> go.Figure:
    """Mean absolute error by model. One wild answer can dwarf the rest, hence the log axis."""
    measures = {"all": "mean absolute error", "the wrong ones": "mean absolute error when wrong"}
    figure = go.Figure()
    for name, found in findings.items():
        figure.add_bar(
            x=list(measures),
            y=[found[key] for key in measures.values()],
            name=name,
            marker=_bar_marker(name),
            texttemplate="%{y:,.3~r}",
            textposition="outside",
            cliponaxis=False,
            hovertemplate="%{y:,.2f}",
        )
    figure.update_xaxes(title_text="Answers counted")
    return framed(
        figure.update_yaxes(title_text="Mean absolute error", type="log", dtick=1), HEIGHT
    )
