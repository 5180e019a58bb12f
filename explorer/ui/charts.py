"""Puts a Plotly figure on a page, with its offline copy."""

from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st

from explorer.ui.downloads import offer_file


def show_chart(figure: go.Figure, name: str, alt: str, caption: str = "") -> None:
    """`name` is unique on its page and names the download. `alt` is for screen readers.

    `caption` is the sentence that says what to notice.
    """
    st.plotly_chart(figure, key=f"chart-{name}", alt=alt, config={"displaylogo": False})
    if caption:
        st.markdown(caption)
    offer_page(name, lambda: _offline(figure))


def offer_page(name: str, html: Callable[[], str], label: str = "Download as HTML") -> None:
    offer_file(label, f"{name}.html", html, type="tertiary")


def _offline(figure: go.Figure) -> str:
    # Streamlit's own template holds placeholder colours that only the app can fill in.
    copy = go.Figure(figure).update_layout(template="plotly_white")
    return str(copy.to_html(include_plotlyjs=True, config={"displaylogo": False}))
