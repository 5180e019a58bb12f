"""What each model costs as its problems grow."""

import streamlit as st

from explorer.scaling.rivals import rivals_of
from explorer.ui.shell import linked
from explorer.ui.shell.frame import open_page
from explorer.ui.shell.messages import plain, refusals
from explorer.ui.views.language_models import show_language_models
from explorer.ui.views.scaling import show_budget, show_curves, show_stages
from explorer.ui.views.scaling_measured import show_latency, show_trained
from explorer.ui.views.scaling_precision import show_precision

ABOUT_CALCULATORS = {
    "Layers": "`ripple` needs **a layer for every column** that its carry crosses. The others "
    "stay nearly level, and pay with something else.",
    "Residual width": "The **residual stream** holds the numbers that a token is working "
    "with. More digits need more room in every calculator.",
    "MLP width": "Every layer is as wide as the busiest one. `lookup` has **a neuron for each "
    "problem**; `lookahead` grows wide when it has to multiply.",
    "Parameters": "Dense parameters count every weight that is stored, and **most are zeros**. "
    "The non-zero ones, drawn to the same scale, do all the work.",
    "Bytes": "Four for each parameter in float32, and **two in 16 bits**, which need more "
    "parameters. The Precision view sets the formats side by side.",
    "Tokens": "The most that an answer can take, its end token included. `scratchpad` **writes "
    "its working** first. Where the others write alike, their curves lie one inside the other.",
    "Steps": "Every token passes through every layer, one after another. This is **what "
    "`scratchpad` really pays** for having so few layers.",
    "Operations": "Multiplications and additions in the matrix products of the longest answer. A "
    "stock model **multiplies by its zeros too**.",
    "Cache": "Attention keeps **a key and a value** for every head, layer and token so far, so "
    "deep models and long texts both fill memory.",
}

settings = open_page(
    "Scaling",
    "What larger problems cost. These are constructions, not lower bounds: cheaper ones may exist.",
)
rivals = rivals_of(settings)
curves, stages, precision, budget, latency, trained, pretrained = linked.views(
    "Curves", "By stage", "Precision", "Budget", "Latency", "Trained", "Language models"
)

if curves.open:
    with curves, refusals():
        show_curves(rivals, ABOUT_CALCULATORS)
        st.caption(
            f"These models do the same job as the sidebar's: {plain(rivals.job)}. "
            f"Its {plain(rivals.size.name)} setting does not change the curves."
        )

if stages.open:
    with stages, refusals():
        show_stages(settings)
        st.caption(
            "**Padding** is the neurons and heads that a layer has only because another layer "
            "needs them. Widths are each stage's peak; the other measures add up."
        )

if precision.open:
    with precision, refusals():
        show_precision(settings, rivals)

if budget.open:
    with budget, refusals():
        show_budget(rivals)

if latency.open:
    with latency, refusals():
        show_latency(rivals)

if trained.open:
    with trained, refusals():
        st.markdown(
            "A trained adder pays with **examples and time**, and is only known to be right where "
            "it was tested. `reversed-adder` is compiled for the same format, and needs neither."
        )
        show_trained()

if pretrained.open:
    with pretrained:
        show_language_models()
