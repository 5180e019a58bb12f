"""A trade between layers and tokens that is believed to be forced."""

import streamlit as st

from explorer import catalog
from explorer.catalog import settings_for
from explorer.figures.inside.cups import rows_by_layer, rows_written
from explorer.scaling.costs import cost_of
from explorer.ui.backend import models
from explorer.ui.shell.shared_state import query_for
from explorer.ui.views.lesson import Lesson, Outcome
from explorer.ui.widgets.exhibits import compare, own_problem

NAMES = "cups-layers", "cups-tokens"
FEW, MANY = 8, 256  # swaps, of two symbols each
IN_LAYERS, IN_TOKENS = (settings_for(name, 2 * FEW) for name in NAMES)
PROBLEM = "15 24 13 52 41 23 21 45"
CHOICES = SAME, A_FEW, IN_PROPORTION = "The same number", "A few more", "Dozens more"


def in_tokens() -> None:
    st.html(rows_written(models.run(IN_TOKENS, own_problem(PROBLEM))))
    st.caption(f"What `cups-tokens` writes, for up to {FEW} swaps. Cups that moved are ringed.")


def in_layers() -> None:
    st.html(rows_by_layer(models.run(IN_LAYERS, own_problem(PROBLEM))))
    st.caption(
        "What `cups-layers` holds at the `=`: how the last few swaps alone would leave ABCDE. "
        "Each layer joins one such run to the run before it."
    )


def chart() -> None:
    lengths = [2**power for power in range(2, (2 * MANY).bit_length())]
    compare(NAMES, lengths, ["layers", "max_new_tokens"], axes="Log size")


def outcome() -> Outcome:
    deep, wordy = map(catalog.program, NAMES)
    few, many = (cost_of(deep, 2 * swaps).total.layers for swaps in (FEW, MANY))
    writing = cost_of(wordy, 2 * MANY).total
    return Outcome(
        SAME if many == few else A_FEW if many < few + 12 else IN_PROPORTION,
        f"It has {few} layers for {FEW} swaps and {many} for {MANY}. Each layer joins two runs of "
        "swaps into one, so depth grows as the **logarithm** of the length. `cups-tokens` has "
        f"{writing.layers} layers, but writes {writing.max_new_tokens:,} tokens.\n\n"
        "For the carry, `lookahead` found a way round. Here no transformer of fixed depth, and of "
        "modest width and precision, is thought able to answer at once for every length. That is "
        "**believed, not proved**: it rests on an open question in complexity theory, whether "
        "TC⁰ differs from NC¹.",
    )


LESSON = Lesson(
    order=105,
    label="Cups",
    title="A price that seems to be forced",
    introduction="Five cups stand in a row, and `15` swaps those in places 1 and 5. Where do they "
    "end up? The order of the swaps matters, so they cannot simply be counted. `cups-tokens` "
    "writes the row after every swap; `cups-layers` must answer with no working.",
    question=f"`cups-layers` is compiled for {FEW} swaps, and again for {MANY}. How many layers "
    "does the second need, compared with the first?",
    choices=CHOICES,
    figure=in_tokens,
    outcome=outcome,
    evidence={"The bill": chart, "In layers": in_layers, "In tokens": in_tokens},
    further=("Scaling", "Compare their costs", query_for(IN_LAYERS) | {"measure": "Steps"}),
)
