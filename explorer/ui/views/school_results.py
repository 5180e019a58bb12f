"""The shipped measurements of `trained-scratchpad`, each with a sentence computed from them."""

import plotly.graph_objects as go
import streamlit as st

from explorer.figures.measured import school_charts
from explorer.figures.measured.scores import Bar, bars, percent
from explorer.figures.palette import model_colour
from explorer.problems.school.sampling import FAMILIES
from explorer.training.school import STAGES, SchoolTask
from explorer.training.school_results import SchoolExperiment, experiment, held_out_scores
from explorer.ui.widgets.charts import show_chart


def show_accuracy() -> None:
    scores, colour = held_out_scores("family"), model_colour(SchoolTask.name)
    families, lengths = st.columns([1, 2], gap="large")
    with families:
        st.subheader("By family", anchor=False)
        rows = [(family, scores[family]) for family in FAMILIES]
        st.html(bars([Bar(f, percent(s.correct, s.total), s.accuracy, colour) for f, s in rows]))
        st.caption("Primitives are comparing two numbers, counting digits and adding one.")
    with lengths:
        st.subheader("By length, in percent", anchor=False)
        figure = school_charts.by_length(held_out_scores("length"))
        total, correct = map(sum, zip(*scores.values(), strict=True))
        show_chart(
            figure,
            "accuracy-by-length",
            "Accuracy by family and digits in the question",
            f"It got {correct:,} of {total:,} held-out problems right. Point at a cell for its "
            "count: the shortest hold few problems.",
            least_width=560,
        )


def show_working_experiment() -> None:
    found = experiment("working")
    worked, bare, more = found.runs.values()
    _show(
        found,
        school_charts.working_or_not(found.runs),
        "Accuracy by family with working and with answers only",
        f"Taught with working, a small model gets **{worked.accuracy[-1]:.0%}** right. Taught the "
        f"answers alone, it gets **{bare.accuracy[-1]:.0%}**. With enough extra problems to read "
        f"{more.tokens / worked.tokens:.1f} times as many tokens as the first, it gets "
        f"**{more.accuracy[-1]:.0%}**.",
    )


def show_replay_experiment() -> None:
    found, first = experiment("replay"), next(iter(STAGES))
    kept, lost = (
        [school_charts.stage_accuracy(families, first) for families in run.families]
        for run in found.runs.values()
    )
    _show(
        found,
        school_charts.forgetting(found.runs),
        "Accuracy after each stage with and without replay",
        f"Follow the circles. The first stage's families score {lost[0]:.0%} when it ends. Three "
        f"stages later they score **{lost[-1]:.0%}**, or **{kept[-1]:.0%}** if earlier problems "
        "are replayed among the new ones.",
    )


def show_size_experiment() -> None:
    found = experiment("size")
    smallest, *_, largest = found.runs.values()
    _show(
        found,
        school_charts.by_size(found.runs),
        "Accuracy against parameters",
        f"From the same problems, {smallest.parameters:,} parameters learn to get "
        f"**{smallest.accuracy[-1]:.0%}** right, and {largest.parameters:,} get "
        f"**{largest.accuracy[-1]:.0%}**.",
    )


def _show(found: SchoolExperiment, figure: go.Figure, alt: str, finding: str) -> None:
    show_chart(figure, found.command.split()[-1], alt, finding)
    st.caption(f"Short runs of small models, one seed each. Remake them with `{found.command}`.")
