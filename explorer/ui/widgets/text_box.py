"""The box in which a problem is typed, and the examples that go with it."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from explorer.ui.shell.messages import plain


def text_box(label: str, key: str, default: str = "", **options: Any) -> str:
    """What the user typed, exactly as typed. `label` is for screen readers."""
    typed = st.text_input(
        label, default, key=key, icon=":material/edit:", label_visibility="collapsed", **options
    )
    return typed or ""


def offer_examples(key: str, labels: Mapping[str, str], take: Callable[[str], None]) -> None:
    """A button for each example, under its label. None stays pressed."""

    def pressed() -> None:
        example, st.session_state[key] = st.session_state[key], None
        if example in labels:
            take(example)

    st.pills(
        "Examples",
        list(labels),
        format_func=lambda example: plain(labels[example]),
        key=key,
        on_change=pressed,
        label_visibility="collapsed",
    )


def linked_box(label: str, key: str, examples: Mapping[str, str], **options: Any) -> str:
    """A page's own box, kept in the URL. It opens on the first of its examples."""
    first = next(iter(examples))
    typed = text_box(label, key, first, bind="query-params", persist_state="session", **options)
    offer_examples(f"{key}-example", examples, lambda text: st.session_state.update({key: text}))
    return typed
