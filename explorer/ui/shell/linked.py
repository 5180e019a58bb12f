"""Widgets of a single page whose value is kept in the URL."""

from collections.abc import Iterable, Sequence
from typing import Any

import streamlit as st
from streamlit.elements.lib.mutable_tab_container import TabContainer

from explorer.problems.typed import quoted
from explorer.ui.shell.messages import plain

SWITCH = ("true", "false")
MOST_LISTED = 9


def linked(key: str, allowed: Iterable[object]) -> dict[str, Any]:
    """A widget's arguments that bind it to the URL. Streamlit would drop a bad value in silence.

    `allowed` holds the values as the widget shows them.
    """
    choices = list(map(str, allowed))
    for value in st.query_params.get_all(key):
        if value and value not in choices:
            listed = choices if len(choices) <= MOST_LISTED else [*choices[:3], "…", choices[-1]]
            message = (
                f"The link's {key} {quoted(value)} was ignored; it takes {' | '.join(listed)}."
            )
            st.toast(plain(message), icon=":material/link_off:", duration="long")
    return {"key": key, "bind": "query-params"}


def views(*names: str) -> Sequence[TabContainer]:
    """Tabs. Check `.open` before drawing one, or hidden ones run too."""
    return st.tabs(names, on_change="rerun", **linked("view", names))
