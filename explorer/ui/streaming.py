"""Lets a model write while the page watches."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import streamlit as st

from explorer.problems.domain import Attempt, Question
from explorer.vocabulary import END

if TYPE_CHECKING:
    from explorer.runtime.model import Model


def stream_attempt(model: "Model", question: Question, draw: Callable[[str], None]) -> Attempt:
    """Calls `draw` with the text so far after each token, the model's or its tool's."""
    from explorer.runtime.generate import stream

    written, limit = "", model.max_new_tokens
    for _, token in stream(
        model.llama, model.vocabulary, [question.prompt], limit, model.domain.tool
    ):
        written += token.removesuffix(END)
        draw(written)
    if token != END:
        st.warning(f"The model had not finished after {limit:,} tokens.")
    return model.wrote(question, written)
