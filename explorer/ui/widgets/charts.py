"""Puts a Plotly figure on a page, with its offline copy."""

from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.figures.framing import chart_page
from explorer.ui.widgets.downloads import offer_file

# Each button of the toolbar is one more stop for the Tab key, so only maps keep them all.
_FOR_MAPS = ["pan2d", "zoomIn2d", "zoomOut2d"]
_NEVER = ["autoScale2d", "select2d", "lasso2d"]
_SCROLL_SIDEWAYS = """<style>
.st-key-chart-{name} {{ overflow: auto hidden; }}
.st-key-chart-{name} > div {{ min-width: {width}px; }}
@media (min-width: {width}px) {{ :has(> .st-key-hint-{name}) {{ display: none; }} }}
</style>"""


def show_chart(
    figure: go.Figure,
    name: str,
    alt: str,
    caption: str = "",
    least_width: int = 0,
    is_map: bool = False,
) -> DeltaGenerator:
    """Returns the row of downloads. `name` is unique on its page, and `alt` is for screen readers.

    `caption` is the sentence that says what to notice. On a screen narrower than `least_width`
    pixels, the chart scrolls, and its labels keep their room.
    """
    if least_width:
        st.html(_SCROLL_SIDEWAYS.format(name=name, width=least_width))
        st.container(key=f"hint-{name}").caption("Scroll sideways for the rest of the chart.")
    plot(figure, name, alt, is_map)
    if caption:
        st.markdown(caption)
    downloads = st.container(horizontal=True)
    with downloads:
        offer_chart(name, lambda: figure)
    return downloads


def plot(figure: go.Figure, name: str, alt: str, is_map: bool = False) -> None:
    """The chart alone. In a poll, use this: each would outdate a download that is on its way."""
    config = {"displaylogo": False, "modeBarButtonsToRemove": _NEVER + _FOR_MAPS * (not is_map)}
    st.plotly_chart(figure, key=f"chart-{name}", alt=alt, config=config)


def offer_chart(name: str, figure: Callable[[], go.Figure]) -> None:
    offer_page(name, lambda: chart_page(figure()))


def offer_page(name: str, html: Callable[[], str], label: str = "Download as HTML") -> None:
    offer_file(label, f"{name}.html", html, type="tertiary")


def offer_svg(name: str, svg: Callable[[], str]) -> None:
    offer_file("Download as SVG", f"{name}.svg", svg, type="tertiary")
