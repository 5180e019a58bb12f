"""The view of the Scaling page that sets one program's formats side by side."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from explorer.catalog import Settings
from explorer.figures.measured.curves import curves
from explorer.programs.program import Given, Program
from explorer.programs.settings import PRECISION
from explorer.refusal import Refusal
from explorer.scaling.costs import as_rows, cost_of, costs
from explorer.scaling.measures import amount
from explorer.scaling.rivals import Rivals
from explorer.scaling.series import compiled_series
from explorer.ui.shell.messages import plain
from explorer.ui.views.scaling import MEASURES
from explorer.ui.views.scaling_parts import offer_csv, pick
from explorer.ui.widgets.charts import show_chart

SHOWN = "Layers", "Residual width", "MLP width", "Parameters", "Bytes"
WIDEST, LONGEST = 16, 64


def show_precision(settings: Settings, rivals: Rivals) -> None:
    program = settings.entry.program
    if not program or PRECISION not in program.options:
        raise Refusal(f"{settings.name} has one precision; choose a calculator in the sidebar.")
    label = pick("Measure", SHOWN, "price", default="Bytes")
    sizes = rivals.sizes_up_to(min(LONGEST if rivals.doubles else WIDEST, program.size.largest))
    found = {
        precision: costs([program], sizes, **rivals.wanted | {PRECISION.name: precision})
        for precision in PRECISION.choices
    }
    shown = [
        replace(s, system=name, ops="") for name in found for s in compiled_series(found[name])
    ]
    picture, table = st.columns([6, 5], gap="medium")
    with picture:
        figure = curves(shown, [MEASURES[label]], height=360)
        with show_chart(figure, "precision", f"{label} of {program.name} in each format"):
            offer_csv("precision", as_rows([cost for each in found.values() for cost in each]))
    with table:
        st.markdown(f"**{plain(program.at(settings.size or 0))}**, exact in each format:")
        compare_formats(program, settings.values)
        st.markdown(
            "Bfloat16 holds whole numbers to 256, and float16 to 2,048. Larger values are **split "
            "over more columns and layers**, and attention needs wider heads or more of them, so "
            "half the bytes a weight saves little or nothing."
        )


def compare_formats(program: Program, values: Mapping[str, Given]) -> None:
    """A table of what the program costs in each format, and the cause where it does not fit."""
    rows, refused = ["Format|Layers|Width|Parameters|Bytes", "-|-:|-:|-:|-:"], []
    for precision in PRECISION.choices:
        try:
            total = cost_of(program, **{**values, PRECISION.name: precision}).total
        except Refusal as refusal:
            rows.append(f"{precision}|refused|||")
            refused.append(str(refusal))
            continue
        figures = total.layers, total.hidden_size, total.parameters, total.weight_bytes
        rows.append("|".join([precision, *map(amount, figures)]))
    st.markdown("\n".join(rows))
    for cause in refused:
        st.caption(plain(cause))
