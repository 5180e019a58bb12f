"""How accurate `trained-scratchpad` is, and what its three experiments found."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go
from plotly.subplots import make_subplots

from explorer.colours import BLUE, GREEN, GREY, INDIGO, ORANGE, PINK, VERMILION
from explorer.figures.framing import framed
from explorer.figures.measured.scores import percent
from explorer.problems.school.sampling import FAMILIES
from explorer.runtime.report import Score
from explorer.training.school import STAGES
from explorer.training.school_results import SchoolTrial

HEIGHT = 400
ACCURACY_AXIS = {"title_text": "Held-out problems right", "tickformat": ".0%", "range": [0, 1.04]}
STAGE_STYLES = ((BLUE, "circle"), (ORANGE, "square"), (GREEN, "diamond"), (PINK, "triangle-up"))


def by_length(scores: Mapping[str, Score]) -> go.Figure:
    """`scores` has labels like "multiply, length 6"."""
    cells = {tuple(label.split(", length ")): score for label, score in scores.items()}
    lengths = sorted({length for _, length in cells}, key=int)
    rows = [[cells.get((family, length)) for length in lengths] for family in FAMILIES]
    heatmap = go.Heatmap(
        x=lengths,
        y=list(FAMILIES),
        z=[[score and score.accuracy for score in row] for row in rows],
        text=[[percent(s.correct, s.total)[:-1] if s else "" for s in row] for row in rows],
        customdata=[[f"{s.correct} of {s.total}" if s else "" for s in row] for row in rows],
        texttemplate="%{text}",
        textfont={"size": 14},
        hovertemplate="%{y}, %{x} digits: %{customdata} right<extra></extra>",
        hoverongaps=False,
        colorscale=[[0, VERMILION], [0.7, "#f2d9b8"], [1, "#bfe3d7"]],
        zmin=0.9,
        zmax=1,
        showscale=False,
        xgap=2,
        ygap=2,
    )
    figure = go.Figure(heatmap)
    figure.update_xaxes(title_text="Digits in the question", type="category", showgrid=False)
    figure.update_yaxes(autorange="reversed", showgrid=False)
    return framed(figure, HEIGHT)


def working_or_not(runs: Mapping[str, SchoolTrial], height: int = HEIGHT) -> go.Figure:
    figure = go.Figure()
    styles = ((INDIGO, ""), (GREY, "/"), (ORANGE, "."))
    for (label, run), (colour, pattern) in zip(runs.items(), styles, strict=True):
        figure.add_bar(
            x=["<br>".join(family.rsplit(" ", 1)) for family in FAMILIES],
            y=[run.families[-1][family] for family in FAMILIES],
            name=label,
            marker={"color": colour, "pattern_shape": pattern},
            hovertemplate="%{y:.1%}",
        )
    return framed(figure.update_yaxes(ACCURACY_AXIS), height)


def stage_accuracy(families: Mapping[str, float], stage: str) -> float:
    return sum(families[family] for family in STAGES[stage]) / len(STAGES[stage])


def forgetting(runs: Mapping[str, SchoolTrial]) -> go.Figure:
    """A panel for each run, and in it a line for what each stage brought in."""
    figure = make_subplots(cols=len(runs), shared_yaxes=True, horizontal_spacing=0.04)
    for column, (label, run) in enumerate(runs.items(), 1):
        for line in _stage_lines(list(STAGES), run.families):
            figure.add_trace(line.update(showlegend=column == 1), 1, column)
        figure.update_xaxes(title_text=f"After each stage,<br><b>{label}</b>", col=column)
    figure.update_yaxes(ACCURACY_AXIS, col=1)
    return framed(figure, HEIGHT)


def by_size(runs: Mapping[str, SchoolTrial]) -> go.Figure:
    sizes = [run.parameters for run in runs.values()]
    figure = go.Figure(_stage_lines(sizes, [run.families[-1] for run in runs.values()]))
    figure.update_xaxes(title_text="Parameters", type="log", tickvals=sizes, tickformat=",")
    return framed(figure.update_yaxes(ACCURACY_AXIS), HEIGHT)


def _stage_lines(x: Sequence[object], scores: Sequence[Mapping[str, float]]) -> list[go.Scatter]:
    """A line for the families that each stage brings in. `scores` holds theirs at each `x`."""
    return [
        go.Scatter(
            x=x,
            y=[stage_accuracy(families, stage) for families in scores],
            name=", ".join(taught),
            legendgroup=stage,
            line={"color": colour, "width": 3},
            marker={"symbol": symbol, "size": 11},
            cliponaxis=False,
            hovertemplate="%{y:.1%}",
        )
        for (stage, taught), (colour, symbol) in zip(STAGES.items(), STAGE_STYLES, strict=True)
    ]
