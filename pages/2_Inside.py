"""The transformer itself, from the whole machine down to one neuron."""

import streamlit as st

from explorer.ui.shell import linked
from explorer.ui.shell.frame import open_page
from explorer.ui.shell.messages import refusals
from explorer.ui.views.inside import show_patching, show_whole
from explorer.ui.views.subject import ask_subject

settings = open_page("Inside", "The transformer itself, from the whole machine down to one neuron.")
box, beside = st.columns([6, 1])
with beside:
    patching = linked.switch("Patching", "patching")
traced = ask_subject(settings, box).traced

with refusals():
    (show_patching if patching else show_whole)(traced)
