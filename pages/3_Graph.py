"""The computation graph, laid out by layer, beside the source that builds it."""

import streamlit as st

from explorer.ui.backend.models import load_compiled, run
from explorer.ui.shell.frame import open_page
from explorer.ui.shell.messages import refusals
from explorer.ui.views.graph import offer_graph, send_drawing_library, show_graph
from explorer.ui.widgets.problem_box import problem_box

settings = open_page("Graph", "Every value that the model computes, and the line that asks for it.")
typed = problem_box()

traced = None
with st.container():  # holds any refusal, so that the graph keeps its place and what is open
    with refusals(), st.spinner("Compiling…"):
        load_compiled(settings)
    with refusals(stop=False):  # without a problem, there is still a graph
        traced = run(settings, typed)

show_graph(settings, traced)
st.markdown(
    "The model works out this whole graph **at every token**. A node can only read what lies to "
    "its left, so the thick line, the longest chain, sets the number of layers. A selected "
    "node's inputs arrive by arrows, and dashed lines lead to its readers."
)
offer_graph(settings, traced)
send_drawing_library()
