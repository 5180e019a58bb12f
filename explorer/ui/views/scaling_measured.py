"""The views of the Scaling page whose figures were measured: answer times, and trained adders."""

import threading

import streamlit as st
from cachetools import TTLCache, cached

from explorer import catalog
from explorer.figures.measured.curves import curves
from explorer.refusal import Refusal
from explorer.scaling.costs import costs
from explorer.scaling.latency import REPEATS, time_answers
from explorer.scaling.measures import amount
from explorer.scaling.rivals import ARITHMETIC, Rivals
from explorer.scaling.series import (
    Series,
    compiled_series,
    other_systems,
    series_rows,
    trained_adders,
)
from explorer.ui.backend import models
from explorer.ui.shell import linked
from explorer.ui.shell.messages import plain
from explorer.ui.views.scaling_parts import credit, offer_csv, overlay, pick, pick_axes
from explorer.ui.widgets.charts import show_chart

TRAINED_MEASURES = {
    "Parameters": "parameters",
    "Examples": "examples",
    "Training time": "train_seconds",
    "Accuracy": "accuracy",
}
TIMED_WIDTHS, TIMED_LENGTHS = (1, 2, 3, 6, 12), (4, 8, 16, 32, 64)
TIMINGS_KEPT_SECONDS = 300
_stopwatch = threading.Lock()


def show_latency(rivals: Rivals) -> None:
    unit = rivals.size.unit
    st.markdown(
        f"Build each model at up to {_timed_sizes(rivals)[-1]} {plain(unit)} and time its answer "
        f"to a problem of the full size: the quickest of {REPEATS} tries, on one thread."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = linked.pressed(
            "Measure on this server", "measure", type="primary", icon=":material/timer:"
        )
        axes = pick_axes("answer_seconds", rivals.doubles)
        others = overlay("Other systems", _others_with("answer_seconds", rivals.job))
    measured: dict[Rivals, list[Series]] = st.session_state.setdefault("timings", {})
    if pressed:
        with st.spinner("Timing answers…"):
            measured[rivals] = _timings(rivals)
    if rivals in measured:
        shown = [*measured[rivals], *others]
        figure = curves(shown, ["answer_seconds"], axes, height=380)
        with show_chart(figure, "latency", f"Seconds for one answer against the problem's {unit}"):
            offer_csv("latency", series_rows(shown))
        st.caption(
            f"A busy server is slower. Visitors share a measurement for "
            f"{TIMINGS_KEPT_SECONDS // 60} minutes."
        )
        credit(others)


def show_trained() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        label = pick("Measure", list(TRAINED_MEASURES), "cost")
        axes = pick_axes(TRAINED_MEASURES[label])
        others = overlay("Other systems", _others_with("examples", ARITHMETIC))
    trained = trained_adders()
    widths = [int(point["digits"]) for point in trained.points]
    compiled = compiled_series(costs([catalog.calculator("reversed-adder")], widths))
    figure = curves([*compiled, trained, *others], [TRAINED_MEASURES[label]], axes, height=350)
    with show_chart(figure, "trained", f"{label} of trained adders against the operands' digits"):
        offer_csv("trained", series_rows([trained, *compiled, *others]))
    rows = [
        f"{amount(p['digits'])}|{amount(p['parameters'])}|{amount(p['examples'])}|"
        f"{amount(p['train_seconds'])}|{amount(p['correct'])} of {amount(p['tested'])}"
        for p in trained.points
    ]
    heading = ["Digits|Parameters|Examples|CPU seconds|Right, on test pairs", "-:|-:|-:|-:|-:"]
    st.markdown("\n".join(heading + rows))
    st.caption(
        "With too few examples it memorises them, and fails on new pairs. Non-zero parameters are "
        "drawn for compiled models only: training leaves almost no weight at zero."
    )
    credit([trained, *others])


def _others_with(measure: str, job: str) -> list[Series]:
    return [series for series in other_systems(job) if series.having(measure)]


def _timed_sizes(rivals: Rivals) -> tuple[int, ...]:
    return TIMED_LENGTHS if rivals.doubles else TIMED_WIDTHS


@cached(TTLCache(16, TIMINGS_KEPT_SECONDS), condition=threading.Condition())
def _timings(rivals: Rivals) -> list[Series]:
    with _stopwatch:  # two measurements at once would slow each other, and everyone else
        sizes = _timed_sizes(rivals)
        timed = time_answers(rivals.programs, sizes, models.MEMORY_CAP, **rivals.wanted)
    if not timed:
        raise Refusal(f"None of these models can be built here at up to {sizes[-1]:,}.")
    return timed
