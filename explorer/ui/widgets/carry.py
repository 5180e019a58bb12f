"""Puts the carry player on a page."""

from collections.abc import Sequence

import streamlit as st

from explorer.figures.carry.paper_svg import paper_svg
from explorer.figures.carry.player import SCRIPT, STYLE, player_data, player_page
from explorer.figures.carry.story import PaperStory
from explorer.ui.shell.link import LINKED_VALUE_SCRIPT
from explorer.ui.widgets.charts import offer_page, offer_svg


def play(stories: Sequence[PaperStory], key: str, autoplay: bool = False) -> None:
    """One story, or a race between several."""
    player = st.components.v2.component("carry_player", css=STYLE, js=LINKED_VALUE_SCRIPT + SCRIPT)
    player(data=player_data(stories, autoplay), key=key)


def offer_animation(stories: Sequence[PaperStory]) -> None:
    name = "race" if len(stories) > 1 else stories[0].name
    with st.container(horizontal=True):
        offer_page(f"carry-{name}", lambda: player_page(stories), "Download the animation")
        if len(stories) == 1 and stories[0].rows:
            offer_svg(f"carry-{name}", lambda: paper_svg(stories[0]))
