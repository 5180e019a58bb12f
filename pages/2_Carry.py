"""The carries and borrows of a problem, moving across layers or tokens."""

import streamlit as st

from explorer.ui.backend.stories import story_of
from explorer.ui.shell.frame import open_page
from explorer.ui.shell.linked import views
from explorer.ui.shell.messages import refusals
from explorer.ui.views.race import show_race
from explorer.ui.widgets.carry import offer_animation, play
from explorer.ui.widgets.problem_box import problem_box

WHAT_TO_NOTICE = {
    "ripple": "The carry moves **one column in each layer**. Nothing is kept from one token to "
    "the next, so `ripple` redoes this whole chain for every token that it writes.",
    "lookahead": "The carries appear **all at once**, in one layer (two beyond 16 columns). "
    "Each column only says whether it "
    "generates a carry (gen), would propagate one (prop) or would stop one.",
    "scratchpad": "The carry moves **from token to token**: it is written in brackets and read "
    "back, so the same few layers serve for every column.",
    "lookup": "**Nothing is carried.** The digits appear all at once, out of the one neuron that "
    "stores this problem.",
    "reversed-adder": "The carry moves **from token to token, for free**: a digit that is smaller "
    "than its column's total shows that ten was carried.",
    "trained-adder": "**These carries are estimates.** Training names no values, so linear probes "
    "read them. That a probe finds a carry does not prove that the model uses it.",
}

settings = open_page("Carry", "Watch the carries move. Every number is read from the model.")
single, race = views("One calculator", "Race")

if single.open:
    with single:
        typed = problem_box()
        with refusals(), st.spinner("Compiling…"):
            story = story_of(settings, typed)
        play([story], "carry-player", autoplay=True)
        st.markdown(
            WHAT_TO_NOTICE.get(settings.name, "Nodes that have a role appear on the paper.")
        )
        offer_animation([story])

if race.open:
    with race:
        show_race()
