"""The carries and borrows of a problem, moving across layers or tokens."""

import streamlit as st

from explorer.catalog import settings_for
from explorer.ui.shell import linked
from explorer.ui.shell.frame import open_page, page_link
from explorer.ui.shell.messages import plain, refusals
from explorer.ui.shell.shared_state import query_for
from explorer.ui.views.race import show_race
from explorer.ui.views.subject import ask_subject
from explorer.ui.widgets.carry import offer_animation, play

settings = open_page("Carry", "Watch the carries move. Every number is read from the model.")
single, race = linked.views("One calculator", "Race")

if single.open and not settings.entry.has_paper:
    with single:
        st.info(
            f"This page is for calculators, and **{plain(settings.name)}** has no carries. "
            "Inside, Graph and Run show how it works."
        )
        with st.container(horizontal=True):
            page_link("Inside", "Look inside it", ":material/zoom_in:")
            ripple = query_for(settings_for("ripple"))
            page_link("Carry", "Watch ripple carry", ":material/calculate:", **ripple)
elif single.open:
    with single:
        subject = ask_subject(settings, st.container())
        with refusals():
            story = subject.story
        play([story], "carry-player", autoplay=True)
        st.markdown(story.notice)
        offer_animation([story])

if race.open:
    with race:
        show_race()
