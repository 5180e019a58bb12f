"""Puts the carry player on a page."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

import streamlit as st
from cachetools import cached

from explorer.figures.compiled_story import compiled_story
from explorer.figures.player import SCRIPT, STYLE, player_data, player_page
from explorer.figures.probed_story import probed_story
from explorer.figures.story import Story
from explorer.ui import models
from explorer.ui.charts import offer_page
from explorer.ui.settings import Settings

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace
    from explorer.training.probes import CarryProbes


def story_of(settings: Settings, typed: str) -> Story:
    return story_in(models.run(settings, typed))


def story_in(traced: "Trace") -> Story:
    """A damaged copy of a trained model is read with the probes of the intact one."""
    from explorer.runtime.compiled import CompiledModel
    from explorer.training.probes import estimate_carries

    model, attempt = traced.model, traced.attempt
    if isinstance(model, CompiledModel):
        return compiled_story(traced, model.plan)
    probes = probes_of(model.name)
    reading = estimate_carries(model, probes, attempt.question.text)
    return probed_story(model.name, attempt, probes, reading)


@cached({}, condition=threading.Condition())  # so that a whole class waits for one fit
def probes_of(name: str) -> "CarryProbes":
    model = models.load(Settings(name)).model
    from explorer.training.probes import fit_probes

    return fit_probes(model)


def play(stories: Sequence[Story], key: str, autoplay: bool = False) -> None:
    """One story, or a race between several."""
    player = st.components.v2.component("carry_player", css=STYLE, js=SCRIPT)
    player(data=player_data(stories, autoplay), key=key)


def offer_animation(stories: Sequence[Story]) -> None:
    name = "race" if len(stories) > 1 else stories[0].name
    offer_page(f"carry-{name}", lambda: player_page(stories), "Download the animation")
