"""The views of the Scaling page that count from plans. Each plans only the sizes that it shows."""

from collections.abc import Mapping, Sequence

import streamlit as st

from explorer.catalog import Settings
from explorer.figures.measured.cost_bars import reach_bars, stage_bars
from explorer.figures.measured.curves import curves
from explorer.programs.settings import PRECISION
from explorer.refusal import Refusal
from explorer.scaling.budget import Budget, Reach, reach
from explorer.scaling.costs import as_rows, cost_of, costs, gaps, name_column
from explorer.scaling.measures import NAMES, amount
from explorer.scaling.rivals import ARITHMETIC, Rivals
from explorer.scaling.series import (
    Series,
    compiled_series,
    other_systems,
    series_rows,
    trained_adders,
)
from explorer.ui.shell import linked
from explorer.ui.shell.messages import plain
from explorer.ui.views.scaling_parts import credit, offer_csv, overlay, pick, pick_axes
from explorer.ui.widgets.charts import show_chart

MEASURES = {
    "Layers": "layers",
    "Residual width": "hidden_size",
    "MLP width": "mlp_width",
    "Parameters": "parameters",
    "Bytes": "weight_bytes",
    "Tokens": "max_new_tokens",
    "Steps": "sequential_steps",
    "Operations": "operations",
    "Cache": "cache_bytes",
}
ROOM_FOR_OTHERS = 760  # pixels, for a legend with many other systems in it


def show_curves(rivals: Rivals, notes: Mapping[str, str]) -> None:
    """`notes` say what to notice about the calculators, by measure."""
    label = pick("Measure", list(MEASURES), "measure")
    measure, unit, chart = MEASURES[label], rivals.size.unit, st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        axes = pick_axes(measure, rivals.doubles)
        stops = (512, 32) if rivals.doubles else (12, 32)
        ends = [*(stop for stop in stops if stop < rivals.largest), rivals.largest]
        largest = pick(
            "Largest",
            sorted(ends),
            "widest",
            default=ends[0],
            format_func=f"to {{:,}} {unit}".format,
        )
        overlays = {
            "Trained": overlay("Trained", [trained_adders()] * (rivals.job == ARITHMETIC)),
            "Other systems": overlay("Other systems", other_systems(rivals.job)),
        }
    sizes = rivals.sizes_up_to(largest)
    found = costs(rivals.programs, sizes, **rivals.wanted)
    left_out = gaps(rivals.programs, sizes, **rivals.wanted)
    if not found:
        raise Refusal(left_out[0] if left_out else f"It takes more than {largest} {unit}.")
    ours, extra = compiled_series(found), [s for series in overlays.values() for s in series]
    with chart:
        figure = curves([*ours, *extra], [measure], axes, height=340)
        alt = f"{label} of each model against the problem's {unit}"
        notice = notes[label] if rivals.job == ARITHMETIC else _growth(ours, measure)
        with show_chart(figure, "scaling", alt, notice, ROOM_FOR_OTHERS * (len(extra) > 1)):
            others = series_rows(extra, name_column(rivals.programs[0]))
            offer_csv("scaling", [*as_rows(found, by_stage=True), *others])
    for note in left_out:
        st.caption(plain(note))
    lacking = [n for n, on in overlays.items() if on and not any(s.having(measure) for s in on)]
    if lacking:
        st.caption(f"{' and '.join(lacking)}: no figures for this measure. Try Parameters.")
    credit([series for series in extra if series.having(measure)])


def show_stages(settings: Settings) -> None:
    if not settings.entry.program:
        raise Refusal(
            f"{settings.name} was trained, so it has no stages; "
            "choose a compiled model in the sidebar."
        )
    cost = cost_of(settings.entry.program, **settings.values)
    label = pick("Measure", [m for m in MEASURES if m != "Tokens"], "share", default="Parameters")
    with show_chart(stage_bars(cost, MEASURES[label]), "stages", f"{label} of each stage"):
        offer_csv("stages", as_rows([cost], by_stage=True))


def show_budget(rivals: Rivals) -> None:
    unit = rivals.size.unit
    st.markdown(f"With this much to spend, how many {plain(unit)} can each do, and what stops it?")
    layers, parameters, tokens, formats = st.columns(4, gap="medium")
    allowances = [lead * 10**power for power in range(4, 13) for lead in (1, 2, 5)]
    with layers:
        most_layers = linked.slider("Layers", "layers", 1, 80, 12)
    most_parameters = linked.choice(
        parameters.select_slider, "Dense parameters", "size", allowances, 10**6, "{:,}".format
    )
    with tokens:
        most_tokens = linked.slider("Tokens written", "tokens", 1, 400, 40)
    sidebars = str(rivals.wanted.get(PRECISION.name, PRECISION.default))
    precision = linked.choice(
        formats.selectbox, "Numbers in", "format", PRECISION.choices, sidebars, about=sidebars
    )
    budget = Budget(most_layers, most_parameters, most_tokens, precision)
    reaches = [reach(program, budget, **rivals.wanted) for program in rivals.programs]
    picture, reasons = st.columns([2, 3], gap="medium")
    with picture:
        figure = reach_bars(reaches, 140 + 40 * len(reaches))
        show_chart(figure, "budget", f"The {unit} that each model can do")
    rows = ["Model|What stops it|Parameters (non-zero)", "-|-|-:"]
    reasons.markdown("\n".join([*rows, *map(_verdict, reaches)]))


def _growth(shown: Sequence[Series], measure: str) -> str:
    """How each curve runs, in words that hold for any program."""
    clauses = []
    for series in shown:
        first, last = series.points[0], series.points[-1]
        name, unit = series.size.name, series.size.unit
        is_level = len({point[measure] for point in series.points}) == 1
        course = "stays at" if is_level else f"goes from {amount(first[measure])} to"
        clauses.append(
            f"{plain(series.label)} **{course} {amount(last[measure])}** between "
            f"{amount(first[name])} and {amount(last[name])} {plain(unit)}"
        )
    return f"{NAMES[measure]}: {'; '.join(clauses)}."


def _needs(size: int, unit: str) -> str:
    return f"1 {unit.removesuffix('s')} needs" if size == 1 else f"{size:,} {unit} need"


def _verdict(found: Reach) -> str:
    needs = " and ".join(f"**{amount(need)} {what}**" for what, need in found.lacking.items())
    stop = "Its largest setting" if found.best else "It cannot be compiled"
    unit = plain(found.program.size.unit)
    if found.is_too_coarse:
        stop = f"{_needs(found.size + 1, unit)} **more precision**"
    if larger := found.larger:
        stop = f"{_needs(larger.size, unit)} {needs}{' (projected)' * larger.total.projected}"
    used = "none fits"
    if found.best:
        sizes = found.best.total
        used = f"{amount(sizes.parameters)} ({amount(sizes.nonzero_parameters)})"
    return f"{plain(found.program.name)}|{stop}|{used}"
