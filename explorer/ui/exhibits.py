"""The live figures and measurements that several lessons share."""

import streamlit as st

from explorer.ui.carry import play, story_of
from explorer.ui.settings import Settings


def own_problem(example: str, key: str) -> str:
    """A box for a problem of the student's own, which leaves the other pages' problem alone."""
    typed = st.text_input(
        "Try your own problem",
        example,
        key=f"lesson-problem-{key}",
        persist_state="session",
        icon=":material/edit:",
        label_visibility="collapsed",
        width=260,
    )
    return typed or ""


def watch(settings: Settings, example: str, key: str) -> None:
    """The carry player, on a problem that the student may change."""
    play([story_of(settings, own_problem(example, key))], f"lesson-player-{key}", autoplay=True)
