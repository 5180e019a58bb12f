"""The same problem on several calculators, side by side."""

from collections.abc import Sequence

import streamlit as st

from explorer import catalog
from explorer.catalog import settings_for
from explorer.figures.carry.story import PaperStory
from explorer.problems.arithmetic.parser import parse_problem
from explorer.refusal import Refusal
from explorer.ui.backend.models import pickable
from explorer.ui.backend.stories import story_of
from explorer.ui.shell import linked
from explorer.ui.shell.messages import plain, refusals
from explorer.ui.shell.shared_state import shared
from explorer.ui.widgets.carry import offer_animation, play
from explorer.ui.widgets.text_box import text_box

OPENING_PROBLEM = "78+65"  # lookup stops at two digits


def show_race() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        opening = _opening_problem()
        typed = text_box("Problem to race on", "race", opening, about=opening, width=220)
        names = linked.several(
            st.pills,
            "Runners",
            "runners",
            [name for name in pickable() if catalog.entry(name).has_paper],
            [entry.name for entry in catalog.entries() if entry.races],
            plain,
            wrap=True,
            label_visibility="collapsed",
        )
    if not names:
        st.info("Choose a runner or two from the row above.")
        return
    with refusals():
        stories, absent = race(names, typed)
    if stories:
        play(stories, "race-player", autoplay=True)
    for name, reason in absent.items():
        st.warning(plain(f"{name} sits this one out. {reason}"))
    if stories:
        st.caption(
            "The clock ticks once for each layer run, and each calculator is compiled just wide "
            "enough for the problem, whatever the sidebar says. A wide layer costs one tick like "
            "any other, so this race does not charge for width or parameters: the Scaling page "
            "does. Try 99999999+1 to see lookahead pull away."
        )
        offer_animation(stories)


def _opening_problem() -> str:
    """The one that the visitor has chosen, if they have, and if a calculator could take it."""
    state = shared()
    if state.problem in state.examples[:1] or state.entry.group == "program":
        return OPENING_PROBLEM
    try:
        parse_problem(state.problem)
    except Refusal:
        return OPENING_PROBLEM
    return state.problem


def race(names: Sequence[str], typed: str) -> tuple[list[PaperStory], dict[str, str]]:
    """The stories of those that can take the problem, and why the others cannot."""
    width = parse_problem(typed).width
    stories, absent = [], {}
    for name in names:
        # The width of `expression` must hold the answer too.
        digits = 2 * width if catalog.entry(name).rewrites else width
        try:
            stories.append(story_of(settings_for(name, digits=digits), typed))
        except Refusal as refusal:
            absent[name] = str(refusal)
    return stories, absent
