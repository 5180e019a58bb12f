"""Puts the computation graph on a page."""

import threading
from typing import TYPE_CHECKING, Any

import streamlit as st
from cachetools import LRUCache, cached

from explorer.catalog import Settings
from explorer.figures.graph_page import (
    SCRIPT,
    STYLE,
    drawing_library,
    graph_data,
    graph_page,
    trace_data,
)
from explorer.figures.graph_svg import graph_svg
from explorer.ui.backend.models import load_compiled
from explorer.ui.shell.link import LINKED_VALUE_SCRIPT
from explorer.ui.widgets.charts import offer_page, offer_svg

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace


def show_graph(settings: Settings, traced: "Trace | None") -> None:
    plan = load_compiled(settings).plan
    graph = st.components.v2.component("graph", css=STYLE, js=LINKED_VALUE_SCRIPT + SCRIPT)
    graph(data=_graph_data(settings) | {"trace": traced and trace_data(plan, traced)}, key="graph")


def offer_graph(settings: Settings, traced: "Trace | None") -> None:
    plan, name = load_compiled(settings).plan, f"graph-{settings.name}"
    title = f"The graph of {settings.name}"
    with st.container(horizontal=True):
        offer_page(name, lambda: graph_page(plan, traced, title))
        offer_svg(name, lambda: graph_svg(plan, title))


def send_drawing_library() -> None:
    """As an element of its own it never changes, so a browser is sent it once, not each rerun."""
    script = f"{drawing_library()}export default () => {{}};"
    st.components.v2.component("vis_network", js=script)(key="vis-network")


@cached(LRUCache(32), condition=threading.Condition())
def _graph_data(settings: Settings) -> dict[str, Any]:
    return graph_data(load_compiled(settings).plan)
