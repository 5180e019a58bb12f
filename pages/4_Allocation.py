"""Where every value lives: residual columns, neurons, heads and weights."""

import streamlit as st

from explorer.ui.backend.models import load_compiled
from explorer.ui.shell import linked
from explorer.ui.shell.frame import open_page
from explorer.ui.shell.messages import refusals
from explorer.ui.views.allocation import show_map, show_occupancy, show_weights

VIEWS = MAP, OCCUPANCY, WEIGHTS = "Residual stream", "Neurons and heads", "Weights"

settings = open_page("Allocation", "Where each value lives, and which weights put it there.")
with refusals(), st.spinner("Compiling…"):
    load_compiled(settings)

controls = st.container(horizontal=True, vertical_alignment="center")
view = linked.choice(
    controls.segmented_control, "View", "part", VIEWS, label_visibility="collapsed"
)
with refusals():
    if view == MAP:
        show_map(settings, controls)
    elif view == OCCUPANCY:
        show_occupancy(settings)
    else:
        show_weights(settings, controls)
