"""The views of the Scaling page. Each plans only the widths that it shows."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, get_args

import streamlit as st
from cachetools import TTLCache, cached

from explorer import catalog
from explorer.catalog import Settings
from explorer.figures.measured.cost_bars import reach_bars, stage_bars
from explorer.figures.measured.curves import Axes, curves
from explorer.problems.arithmetic.domains import ArithmeticDomain
from explorer.refusal import Refusal
from explorer.scaling.budget import Budget, Reach, reach
from explorer.scaling.costs import as_csv, as_rows, cost_of, costs, gaps
from explorer.scaling.latency import REPEATS, time_answers
from explorer.scaling.measures import amount
from explorer.scaling.series import Series, compiled_series, other_systems, trained_adders
from explorer.ui.backend import models
from explorer.ui.shell import linked
from explorer.ui.shell.messages import plain
from explorer.ui.widgets.charts import show_chart
from explorer.ui.widgets.downloads import offer_file

WIDTHS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)
MEASURES = {
    "Layers": "layers",
    "Residual width": "hidden_size",
    "MLP width": "mlp_width",
    "Parameters": "parameters",
    "Tokens": "max_new_tokens",
    "Steps": "sequential_steps",
    "Operations": "operations",
    "Cache": "cache_bytes",
}
TRAINED_MEASURES = {
    "Parameters": "parameters",
    "Examples": "examples",
    "Training time": "train_seconds",
    "Accuracy": "accuracy",
}
STEEP = ("mlp_width", "parameters", "operations", "examples", "train_seconds")  # best on a log axis
OVERLAYS = TRAINED, OTHERS = "Trained", "Other systems"
ROOM_FOR_OTHERS = 760  # pixels, for the legend with other systems in it
TIMED_WIDTHS = (1, 2, 3, 6, 12)
TIMINGS_KEPT_SECONDS = 300
_stopwatch = threading.Lock()


def show_curves(ops: str, notes: Mapping[str, str]) -> None:
    label = _pick("Measure", list(MEASURES), "measure")
    chart = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        axes = _pick_axes(MEASURES[label])
        widest = _pick("Widest", [12, 32, 64], "widest", format_func="to {} digits".format)
        overlays = _overlays(OVERLAYS)
    shown = catalog.calculators(), [digits for digits in WIDTHS if digits <= widest], ops
    found = costs(*shown)
    measure, extra = MEASURES[label], [s for name in overlays for s in _overlay(name)]
    with chart:
        figure = curves([*compiled_series(found), *extra], [measure], axes, height=340)
        alt = f"{label} of each calculator against the operands' digits"
        room = ROOM_FOR_OTHERS if OTHERS in overlays else 0
        with show_chart(figure, "scaling", alt, notes[label], room):
            _offer_csv("scaling", as_rows(found, by_stage=True))
    for note in gaps(*shown):
        st.caption(plain(note))
    if missing := [name for name in overlays if not any(s.having(measure) for s in _overlay(name))]:
        st.caption(f"{' and '.join(missing)}: no figures for this measure. Try Parameters.")
    _credit([series for series in extra if series.having(measure)])


def show_stages(settings: Settings) -> None:
    if not settings.is_compiled:
        raise Refusal(
            f"{settings.name} was trained, so it has no stages; "
            "choose a compiled calculator in the sidebar."
        )
    cost = cost_of(
        catalog.calculator(settings.name), settings.size or 0, str(settings.values["ops"])
    )
    label = _pick("Measure", [m for m in MEASURES if m != "Tokens"], "share", default="Parameters")
    with show_chart(stage_bars(cost, MEASURES[label]), "stages", f"{label} of each stage"):
        _offer_csv("stages", as_rows([cost], by_stage=True))


def show_budget(ops: str) -> None:
    layers, parameters, tokens = st.columns(3, gap="medium")
    allowances = [lead * 10**power for power in range(4, 13) for lead in (1, 2, 5)]
    with layers:
        most_layers = linked.slider("Layers", "layers", 1, 80, 12)
    most_parameters = linked.choice(
        parameters.select_slider, "Dense parameters", "size", allowances, 10**6, "{:,}".format
    )
    with tokens:
        most_tokens = linked.slider("Tokens written", "tokens", 1, 400, 40)
    budget = Budget(most_layers, most_parameters, most_tokens)
    reaches = [
        reach(calculator, its_ops, budget)
        for calculator in catalog.calculators()
        if (its_ops := calculator.operators_among(ops))
    ]
    picture, reasons = st.columns([2, 3], gap="medium")
    with picture:
        show_chart(reach_bars(reaches, 320), "budget", "The digits that each calculator can do")
    rows = ["Calculator|What stops it|Parameters (non-zero)", "-|-|-:"]
    reasons.markdown("\n".join([*rows, *map(_verdict, reaches)]))


def show_latency(ops: str) -> None:
    st.markdown(
        f"Build each calculator at up to {TIMED_WIDTHS[-1]} digits and time its longest answer, "
        f"as for `{ArithmeticDomain(3, ops).longest}`: the quickest of {REPEATS} tries, "
        "on one thread."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = linked.pressed(
            "Measure on this server", "measure", type="primary", icon=":material/timer:"
        )
        axes = _pick_axes("answer_seconds")
        others = other_systems() if _overlays([OTHERS]) else ()
    measured: dict[str, list[Series]] = st.session_state.setdefault("timings", {})
    if pressed:
        with st.spinner("Timing answers…"):
            measured[ops] = _timings(ops)
    if ops in measured:
        figure = curves([*measured[ops], *others], ["answer_seconds"], axes, height=360)
        with show_chart(figure, "latency", "Seconds for one answer against the operands' digits"):
            _offer_csv("latency", _rows(measured[ops]))
        st.caption(
            f"A busy server is slower. Visitors share a measurement for "
            f"{TIMINGS_KEPT_SECONDS // 60} minutes."
        )
        _credit([series for series in others if series.having("answer_seconds")])


def show_trained() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        label = _pick("Measure", list(TRAINED_MEASURES), "cost")
        axes = _pick_axes(TRAINED_MEASURES[label])
        others = [s for s in other_systems() if s.having("examples")] if _overlays([OTHERS]) else []
    trained = trained_adders()
    widths = [int(point["digits"]) for point in trained.points]
    compiled = compiled_series(costs([catalog.calculator("reversed-adder")], widths, "+"))
    figure = curves([*compiled, trained, *others], [TRAINED_MEASURES[label]], axes, height=330)
    with show_chart(figure, "trained", f"{label} of trained adders against the operands' digits"):
        _offer_csv("trained", _rows([trained]))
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
    _credit([trained, *others])


@cached(TTLCache(8, TIMINGS_KEPT_SECONDS), condition=threading.Condition())
def _timings(ops: str) -> list[Series]:
    with _stopwatch:  # two measurements at once would slow each other, and everyone else
        return [
            time_answers(calculator, TIMED_WIDTHS, its_ops, models.MEMORY_CAP)
            for calculator in catalog.calculators()
            if (its_ops := calculator.operators_among(ops))
        ]


def _pick(label: str, options: Sequence[Any], key: str, **extra: Any) -> Any:
    widget = st.pills if label == "Measure" else st.segmented_control  # pills wrap well
    return linked.choice(
        widget, label, key, options, wrap=True, label_visibility="collapsed", **extra
    )


def _pick_axes(measure: str) -> Axes:
    picked: Axes | Literal["Auto"] = _pick("Axes", ["Auto", *get_args(Axes)], "axes")
    return picked if picked != "Auto" else "Log" if measure in STEEP else "Linear"


def _overlays(offered: Sequence[str]) -> list[str]:
    return [name for name in offered if linked.switch(name, name.split()[0].lower())]


def _overlay(name: str) -> Sequence[Series]:
    return [trained_adders()] if name == TRAINED else other_systems()


def _verdict(found: Reach) -> str:
    needs = " and ".join(f"**{amount(need)} {what}**" for what, need in found.lacking.items())
    stop = "Its widest setting" if found.best else "It cannot be compiled"
    if wider := found.wider:
        width = "1 digit needs" if wider.digits == 1 else f"{wider.digits} digits need"
        stop = f"{width} {needs}{' (projected)' * wider.total.projected}"
    used = "none fits"
    if found.best:
        sizes = found.best.total
        used = f"{amount(sizes.parameters)} ({amount(sizes.nonzero_parameters)})"
    return f"{plain(found.calculator)}|{stop}|{used}"


def _credit(shown: Iterable[Series]) -> None:
    """Say where the figures that were not counted from plans come from."""
    credits: dict[tuple[str, str, str], list[str]] = {}
    for series in shown:
        credits.setdefault((series.basis, series.method, series.source), []).append(series.system)
    for (basis, method, source), systems in credits.items():
        st.caption(f"**{', '.join(systems)}** ({basis}). {plain(method)} {source}")


def _rows(shown: Iterable[Series]) -> list[dict[str, Any]]:
    return [{"model": s.system, "ops": s.ops, **point} for s in shown for point in s.points]


def _offer_csv(name: str, rows: Sequence[Mapping[str, Any]]) -> None:
    offer_file("Download as CSV", f"{name}.csv", lambda: as_csv(rows), type="tertiary")
