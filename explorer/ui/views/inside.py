"""The two views of the Inside page."""

from typing import TYPE_CHECKING

import streamlit as st

from explorer.ui.shell.messages import plain
from explorer.ui.widgets.machine import offer_machine, show_machine
from explorer.ui.widgets.problem_box import VERDICTS
from explorer.ui.widgets.text_box import text_box

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace

HEIGHT = 440  # what a projector has left


def show_whole(traced: "Trace") -> None:
    show_machine(traced, "machine", height=HEIGHT)
    attempt = traced.attempt
    source = (
        "Every number, weight and arrow is read from the running model."
        if traced.model.has_map
        else "The arrows are its real attention. Patching shows which of them matter."
    )
    answer = plain(attempt.answer) or "nothing"
    st.markdown(f"It answers **{answer}** {VERDICTS[attempt.correct]} {source}")
    offer_machine(traced)


def show_patching(traced: "Trace") -> None:
    from explorer.runtime.patching import check_map_size, near_miss

    check_map_size(traced)
    picture, question = st.container(), traced.attempt.question
    other = near_miss(traced).text
    look = {"about": question.prompt, "width": 300, "label_visibility": "visible"}
    donor = traced.model.domain.read(text_box("Patch in from", "donor", other, **look))
    with picture:
        show_machine(traced, "patching", donor, height=HEIGHT - 60)
    st.markdown(
        "**Follow the marks upwards.** They begin at the tokens that differ, and jump sideways in "
        "the layer whose attention fetches the difference."
    )
    offer_machine(traced, donor)
