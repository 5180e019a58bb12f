"""Chooses a recipe, and puts a run in line."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from explorer.problems.arithmetic.split import MAX_DIGITS
from explorer.refusal import Refusal
from explorer.training.adder import AdderTask
from explorer.ui.backend.jobs import QUEUE
from explorer.ui.backend.runs import StoredRun, new_run, train_in_worker
from explorer.ui.shell.messages import refusals
from explorer.ui.shell.visitor import visitor_id

SIZES: dict[str, dict[str, int]] = {
    "Tiny": {"layers": 1, "hidden_size": 32, "mlp_size": 64},
    "Small": {},  # the default recipe
    "Medium": {"layers": 3, "hidden_size": 64, "mlp_size": 128},
    "Large": {"layers": 4, "hidden_size": 96, "mlp_size": 192},
}
FEWER_EXAMPLES = (20_000, 5000, 1000, 200, 20)


def train_form() -> None:
    select: Callable[..., Any] = partial(st.selectbox, persist_state="session", filter_mode=None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        digits = select("Digits", range(1, MAX_DIGITS + 1), 2, key="train-digits", width=80)
        usual = AdderTask.for_width(digits)
        size = select(
            "Size (parameters)",
            list(SIZES),
            1,
            lambda size: f"{size} ({usual.with_options(**SIZES[size]).parameters:,})",
            key="train-size",
            width=175,
        )
        most = usual.domain.train_size
        examples = select(
            "Examples",
            [most, *(count for count in FEWER_EXAMPLES if count < most)],
            format_func="{:,}".format,
            key=f"train-examples-{most}",
            width=125,
        )
        seed = st.number_input(
            "Seed", 0, 2**32 - 1, 0, key="train-seed", persist_state="session", width=90
        )
        order = st.segmented_control(
            "Answers",
            ("Reversed", "Plain"),
            default="Reversed",
            required=True,
            key="train-order",
            size="large",
            persist_state="session",
            help="Reversed writes 579 as 9750, ones first, in the order that carries travel.",
        )
        clicked = st.button(
            "Train", key="train-start", type="primary", icon=":material/play_arrow:"
        )
    if clicked:
        options = {"examples": examples, "seed": seed, "reverse": order == "Reversed"}
        with refusals(stop=False):
            st.session_state.run = start(usual.with_options(**SIZES[size], **options)).name


def start(task: AdderTask) -> StoredRun:
    run = new_run(visitor_id(), task)
    try:
        resume(run)
    except Refusal:
        run.delete()
        raise
    return run


def resume(run: StoredRun) -> None:
    QUEUE.submit(visitor_id(), run.name, partial(train_in_worker, run), quick=False)
