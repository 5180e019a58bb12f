"""Chooses a recipe, and puts a run in line."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from explorer.problems.arithmetic.split import MAX_DIGITS
from explorer.training.adder import AdderTask
from explorer.ui.backend.runs import start
from explorer.ui.shell import linked
from explorer.ui.shell.link import link
from explorer.ui.shell.messages import refusals
from explorer.ui.shell.visitor import visitor_id
from explorer.ui.views.run_list import RUN

SIZES: dict[str, dict[str, int]] = {
    "Tiny": {"layers": 1, "hidden_size": 32, "mlp_size": 64},
    "Small": {},  # the default recipe
    "Medium": {"layers": 3, "hidden_size": 64, "mlp_size": 128},
    "Large": {"layers": 4, "hidden_size": 96, "mlp_size": 192},
}
FEWER_EXAMPLES = (20_000, 5000, 1000, 200, 20)


def train_form() -> None:
    select: Callable[..., Any] = partial(linked.choice, st.selectbox, filter_mode=None)
    visitor, kept, seed = visitor_id(), link(), None
    row, messages = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    with row:
        digits = select("Digits", "width", range(1, MAX_DIGITS + 1), 3, width=80)
        usual = AdderTask.for_width(digits)
        size = select(
            "Size (parameters)",
            "network",
            SIZES,
            "Small",
            lambda size: f"{size} ({usual.with_options(**SIZES[size]).parameters:,})",
            width=175,
        )
        most = usual.domain.train_size
        counts = [most, *(count for count in FEWER_EXAMPLES if count < most)]
        examples = select(
            "Examples", "examples", counts, most, "{:,}".format, about=most, width=125
        )
        with refusals(stop=False, within=messages):
            seed = linked.number("Seed", "seed", 0, 2**32 - 1, 0, width=90)
        order = linked.choice(
            st.segmented_control,
            "Answers",
            "answers",
            ("Reversed", "Plain"),
            size="large",
            help="Reversed writes 579 as 9750, ones first, in the order that carries travel.",
        )
        clicked = linked.pressed(
            "Train", "train-start", type="primary", icon=":material/play_arrow:"
        )
    if clicked and seed is not None:
        options = {"examples": examples, "seed": seed, "reverse": order == "Reversed"}
        with refusals(stop=False, within=messages):
            kept.write(RUN, start(visitor, usual.with_options(**SIZES[size], **options)).name)
            st.rerun()
