"""The live figures and measurements that several lessons share."""

from collections.abc import Sequence

from explorer import catalog
from explorer.catalog import Settings
from explorer.figures.measured.curves import Axes, curves
from explorer.problems.arithmetic.problem import OPERATORS
from explorer.scaling.costs import cost_of, costs
from explorer.scaling.measures import NAMES
from explorer.scaling.series import compiled_series
from explorer.sizes import Sizes
from explorer.ui.backend.stories import story_of
from explorer.ui.widgets.carry import play
from explorer.ui.widgets.charts import show_chart
from explorer.ui.widgets.text_box import text_box

CHART_HEIGHT = 400  # what a projector has left under the row of lessons


def own_problem(example: str) -> str:
    """A box for a problem of the student's own, which leaves the other pages' problem alone."""
    return text_box("Try your own problem", "try", example, width=260)


def watch(settings: Settings, example: str) -> None:
    """The carry player, on a problem that the student may change."""
    play([story_of(settings, own_problem(example))], "lesson-player", autoplay=True)


def sizes(name: str, digits: int, ops: str = OPERATORS) -> Sizes:
    return cost_of(catalog.calculator(name), digits, ops).total


def compare(
    names: Sequence[str],
    sizes: Sequence[int],
    measures: Sequence[str],
    ops: str = OPERATORS,
    axes: Axes = "Linear",
) -> None:
    """The curves of the Scaling page, for a few programs."""
    series = compiled_series(costs(map(catalog.program, names), sizes, ops=ops))
    shown = f"{' and '.join(NAMES[m] for m in measures)} of {', '.join(names)}"
    alt = f"{shown}, against {series[0].size.unit}"
    show_chart(curves(series, measures, axes, CHART_HEIGHT), "-".join(measures), alt)
