"""Chooses one of the tokens of a trace."""

from typing import TYPE_CHECKING

import streamlit as st

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace


def pick_token(traced: "Trace", key: str = "token") -> int:
    """Its position. For each new text, it starts at the token that writes first."""
    return st.selectbox(
        "Token",
        range(len(traced.tokens)),
        traced.prompt_length - 1,
        format_func=lambda position: f"at token {position}: {traced.tokens[position]}",
        key=f"{key}-{hash(traced.tokens)}",
        label_visibility="collapsed",
        width=200,
    )
