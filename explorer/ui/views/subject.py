"""The problem that a page traces, on the sidebar's model or on an adder of the visitor's own."""

from typing import TYPE_CHECKING, Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.catalog import Settings
from explorer.figures.carry.story import PaperStory
from explorer.training.adder import AdderTask
from explorer.ui.backend import models
from explorer.ui.backend.own_adders import OwnAdder, own_adders, story_of_own, trace_of
from explorer.ui.backend.stories import story_in
from explorer.ui.shell import linked
from explorer.ui.shell.messages import refusals
from explorer.ui.shell.visitor import visitor_id
from explorer.ui.views.run_list import RUN, Listed
from explorer.ui.widgets.problem_box import problem_box
from explorer.ui.widgets.text_box import text_box

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace


class Subject(NamedTuple):
    traced: "Trace"
    own: OwnAdder | None = None

    @property
    def story(self) -> PaperStory:
        return story_of_own(self.own, self.traced) if self.own else story_in(self.traced)


def ask_subject(settings: Settings, row: DeltaGenerator) -> Subject:
    """Draws the box for the problem in `row`. A refusal ends the page."""
    with row:
        own = _pick_adder() if settings.name == AdderTask.name else None
        if own:
            domain = AdderTask(own.recipe).domain  # its width may not suit the shared problem
            typed = text_box("Problem", "question", domain.examples[0], about=domain.digits)
        else:
            typed = problem_box()
    with refusals(), st.spinner("Compiling…" if settings.is_compiled else "Loading…"):
        return Subject(trace_of(own, typed) if own else models.run(settings, typed), own)


def _pick_adder() -> OwnAdder | None:
    adders = own_adders(visitor_id())
    labels = {AdderTask.name: "The shipped adder"}
    labels |= {
        name: Listed(visitor_id(), name, a.run.checkpoint, a.run).label()
        for name, a in adders.items()
    }
    if not adders:
        linked.chosen(RUN, labels)  # which explains a link to someone else's run
        return None
    look: dict[str, Any] = {"label_visibility": "collapsed", "filter_mode": None}
    return adders.get(
        linked.choice(st.selectbox, "Adder", RUN, labels, None, labels.__getitem__, **look)
    )
