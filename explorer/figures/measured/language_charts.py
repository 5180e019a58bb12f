"""How often pretrained language models are right, and how they see a number."""

from collections.abc import Sequence

import plotly.graph_objects as go

from explorer.colours import ORANGE, TEAL
from explorer.figures.framing import framed
from explorer.figures.measured.word_charts import ACCURACY_AXIS
from explorer.figures.palette import model_colour
from explorer.figures.panels import panel
from explorer.scaling.language_models import LanguageModel

LOOKS = ((ORANGE, "square"), (TEAL, "diamond"))


def by_width(
    models: Sequence[LanguageModel], operators: str, rival: str, rival_digits: int, height: int
) -> go.Figure:
    """`rival` names a compiled calculator, which is right on every problem up to its width."""
    figure = go.Figure()
    widths = list(range(1, rival_digits + 1))
    line = {"color": model_colour(rival.split()[0]), "width": 3, "dash": "dash"}
    figure.add_scatter(x=widths, y=[1] * len(widths), name=rival, line=line, hoverinfo="name")
    for model, (colour, symbol) in zip(models, LOOKS, strict=True):
        scores = model.by_width(operators)
        figure.add_scatter(
            x=list(scores),
            y=[score.accuracy for score in scores.values()],
            customdata=[f"{score.correct} of {score.total}" for score in scores.values()],
            name=f"{model.label}: {model.parameters:,}",
            line={"color": colour, "width": 3},
            marker={"symbol": symbol, "size": 9},
            cliponaxis=False,
            hovertemplate="%{customdata}",
        )
    figure.update_xaxes(title_text="Digits in each operand", dtick=1)
    return framed(figure.update_yaxes(ACCURACY_AXIS), height)


def number_tokens(models: Sequence[LanguageModel]) -> str:
    return panel("number_tokens", models=models)
