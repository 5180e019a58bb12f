"""The residual stream as registers."""

from collections import Counter

import streamlit as st

from explorer.catalog import settings_for
from explorer.figures.inside.allocation import allocation_map
from explorer.figures.inside.registers import registers
from explorer.ui.backend import models
from explorer.ui.shell import linked
from explorer.ui.shell.shared_state import query_for
from explorer.ui.views.lesson import Lesson, Outcome
from explorer.ui.widgets.charts import show_chart
from explorer.ui.widgets.exhibits import own_problem

RIPPLE, PROBLEM = settings_for("ripple", 3, "+"), "478+365"
MAP_WIDTH = 520  # pixels
CHOICES = FEWER, AS_MANY, MORE = (
    "Fewer values than registers",
    "Exactly one for each register",
    "More values than registers",
)


def bank() -> None:
    plan = models.load_compiled(RIPPLE).plan
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        typed = own_problem(PROBLEM)
        layer = linked.slider(
            "Registers of the = token, after layer", "layer", 0, len(plan.layers), 3
        )
    traced = models.run(RIPPLE, typed)
    st.html(registers(plan, traced.residual[:, traced.writing_positions[0]], layer))
    st.caption("A bold edge marks a new value. A dead one stays until it is wiped.")


def lifetimes() -> None:
    figure = allocation_map(models.load_compiled(RIPPLE).plan, width=MAP_WIDTH)
    figure.update_layout(height=480, showlegend=False)
    alt = "Which value holds each register, from layer to layer"
    show_chart(figure, "registers", alt, least_width=MAP_WIDTH)


def outcome() -> Outcome:
    plan = models.load_compiled(RIPPLE).plan
    values, columns = len(plan.homes), plan.hidden_size
    busiest = max(Counter(home.column for home in plan.homes.values()).values())
    return Outcome(
        MORE if values > columns else FEWER if values < columns else AS_MANY,
        f"{values} values share {columns} registers, and the busiest holds {busiest} in turn.\n\n"
        "In the map, the registers (or **residual columns**) stand side by side, and a bar is "
        "the life of one value. Hatching marks a dead one, whose register can be reused.\n\n"
        "A layer can only *add* to the stream, so it wipes a register by adding the negative of "
        "what is there.",
    )


LESSON = Lesson(
    order=20,
    label="Registers",
    title="Where the numbers are kept",
    introduction="Each token carries a list of numbers through the layers: its **residual "
    "stream**. Every layer reads the list and adds to it. Our compiler uses each place in the "
    "list as a **register**, a box that holds one named value, such as “tens digit”.",
    question="Move the slider to follow one addition through the layers. From the first layer to "
    "the last, how many different named values does it use?",
    choices=CHOICES,
    figure=bank,
    outcome=outcome,
    evidence={"Who holds each register": lifetimes, "Their values": bank},
    further=("Allocation", "Explore the map", query_for(RIPPLE, PROBLEM)),
)
