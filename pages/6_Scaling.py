"""What each calculator costs as its operands grow."""

import streamlit as st

from explorer.ui.shell import linked
from explorer.ui.shell.frame import open_page
from explorer.ui.shell.messages import refusals
from explorer.ui.views.scaling import (
    show_budget,
    show_curves,
    show_latency,
    show_stages,
    show_trained,
)

WHAT_TO_NOTICE = {
    "Layers": "`ripple` needs **a layer for every column** that its carry crosses. The others "
    "stay nearly level, and pay with something else.",
    "Residual width": "The **residual stream** holds the numbers that a token is working "
    "with. More digits need more room in every calculator.",
    "MLP width": "Every layer is as wide as the busiest one. `lookup` has **a neuron for each "
    "problem**; `lookahead` grows wide when it has to multiply.",
    "Parameters": "Dense parameters count every weight that is stored, and **most are zeros**. "
    "The non-zero ones, drawn to the same scale, do all the work.",
    "Tokens": "The most that an answer can take, its end token included. `scratchpad` **writes "
    "its working** first. Where the others write alike, their curves overlap.",
    "Steps": "Every token passes through every layer, one after another. This is **what "
    "`scratchpad` really pays** for having so few layers.",
    "Operations": "Multiplications and additions in the matrix products of the longest answer. A "
    "stock model **multiplies by its zeros too**.",
    "Cache": "Attention keeps **a key and a value** for every head, layer and token so far, so "
    "deep models and long texts both fill memory.",
}

settings = open_page(
    "Scaling",
    "What longer numbers cost. These are constructions, not lower bounds: cheaper ones may exist.",
)
ops = str(settings.values.get("ops", "+-*"))
curves, stages, budget, latency, trained = linked.views(
    "Curves", "By stage", "Budget", "Latency", "Trained"
)

if curves.open:
    with curves, refusals():
        show_curves(ops, WHAT_TO_NOTICE)
        st.caption("Of the sidebar's settings, only the operators change these curves.")

if stages.open:
    with stages, refusals():
        show_stages(settings)
        st.caption(
            "**Padding** is the neurons and heads that a layer has only because another layer "
            "needs them. Widths are each stage's peak; the other measures add up."
        )

if budget.open:
    with budget, refusals():
        st.markdown("With this much to spend, how many digits can each do, and what stops it?")
        show_budget(ops)

if latency.open:
    with latency, refusals():
        show_latency(ops)

if trained.open:
    with trained, refusals():
        st.markdown(
            "A trained adder pays with **examples and time**, and is only known to be right where "
            "it was tested. `reversed-adder` is compiled for the same format, and needs neither."
        )
        show_trained()
