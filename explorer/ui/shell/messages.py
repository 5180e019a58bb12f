"""Shows users' text as text, and refusals as one sentence."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.refusal import Refusal

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit turns addresses into links, and `->` or `:smile:` into symbols, even when escaped.
_TRIGGERS = re.compile(r"(?<=[:@<])(?=\S)|(?<=www)(?=\.)|(?<=-)(?=[->])|(?<=[>~])(?==)")
_WORD_JOINER = "\N{WORD JOINER}"


def plain(text: str) -> str:
    """Make text safe for anything that reads Markdown: messages, captions and labels."""
    return _PUNCTUATION.sub(r"\\\g<0>", _TRIGGERS.sub(_WORD_JOINER, " ".join(text.split())))


def show_refusal(message: str) -> None:
    st.error(plain(message), icon=":material/block:")


@contextmanager
def refusals(stop: bool = True, within: DeltaGenerator | None = None) -> Iterator[None]:
    """Show a refusal raised inside, here or `within`. By default the page ends there."""
    try:
        yield
    except Refusal as refusal:
        with within or nullcontext():
            show_refusal(str(refusal))
        if stop:
            st.stop()
