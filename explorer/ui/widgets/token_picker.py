"""Chooses one of the tokens of a trace."""

from typing import TYPE_CHECKING

import streamlit as st

from explorer.ui.shell import linked

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace


def pick_token(traced: "Trace", name: str = "token") -> int:
    """Its position. For each new text, it starts at the token that writes first."""
    return linked.choice(
        st.selectbox,
        "Token",
        name,
        range(len(traced.tokens)),
        traced.prompt_length - 1,
        lambda position: f"at token {position}: {traced.tokens[position]}",
        about=traced.tokens,
        label_visibility="collapsed",
        width=200,
    )
