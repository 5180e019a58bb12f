"""Compile a model, ask it something, and see how it answers."""

import streamlit as st

from explorer.ui.backend import models
from explorer.ui.backend.stories import story_of
from explorer.ui.shell.frame import open_page, page_link
from explorer.ui.shell.messages import plain, refusals
from explorer.ui.widgets.carry import play
from explorer.ui.widgets.machine import show_machine
from explorer.ui.widgets.problem_box import problem_box, show_answer

settings = open_page(
    "Carry Lab",
    "A real transformer, compiled as you watch. See how it computes, and what that costs.",
)
asking, next_step = st.columns([5, 1])
with next_step, st.container(key="next-step"):
    page_link("Lessons", "Take the tour", ":material/school:")
with asking:
    typed = problem_box()

with refusals(), st.spinner("Compiling…"):
    traced, loaded = models.run(settings, typed), models.load(settings)
    story = story_of(settings, typed) if settings.entry.has_paper else None

inside, beside = st.columns([4, 3], gap="medium")
with inside, refusals(stop=False):
    first = {"why": traced.writing_positions[0]}
    show_machine(traced, "home-machine", chosen=first, small=True, height=450)
    page_link("Inside", "Go down to one neuron", ":material/zoom_in:")

with beside:
    show_answer(traced.attempt)
    if story:
        play([story], "home-player")

config = loaded.model.llama.config
sizes = {
    "Layers": (config.num_hidden_layers, "Steps that run one after another, for each token."),
    "Residual width": (config.hidden_size, "How many numbers each token holds."),
    "Tokens": (len(traced.written), "Symbols written for this answer, the end token included."),
    "Parameters": (loaded.parameters, "All its weights. In a compiled model most are zero."),
}
with st.container() if story else beside:
    with st.container(horizontal=True, border=True, gap="medium"):
        for label, (size, meaning) in sizes.items():
            st.metric(label, f"{size:,}", help=meaning, width="content")
        verb = "Compiled" if settings.is_compiled else "Loaded"
        st.metric(f"{verb} in", f"{loaded.seconds * 1000:,.0f} ms", width="content")
    st.caption(
        plain(settings.entry.summary)
        + (
            " No training: its weights were just compiled, and every number in the picture is "
            "read from its activations."
            if settings.is_compiled
            else " Its carries are estimates, read by probes from its activations."
        )
    )
