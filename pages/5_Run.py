"""Run a model token by token, verify it, break it, and take it away."""

import streamlit as st

from explorer.ui.backend import models
from explorer.ui.backend.jobs import QUEUE
from explorer.ui.shell import linked
from explorer.ui.shell.frame import open_page
from explorer.ui.shell.messages import refusals
from explorer.ui.shell.visitor import remember_visitor
from explorer.ui.views.tokens import show_tokens
from explorer.ui.widgets.downloads import offer_checkpoint, offer_gguf
from explorer.ui.widgets.problem_box import problem_box
from explorer.ui.widgets.verify_panel import verify_panel

CARRY_PATTERNS = " A carry pattern has a 1 for each column that carries or borrows."

settings = open_page("Run", "Follow each token, check every answer, then break the model.")
remember_visitor()
from explorer.ui.views.breaking import damage_to_verify, show_breaking  # noqa: E402 (needs torch)

tokens, verify, breaking, download = linked.views(
    "Token by token", "Verify", "Break it", "Download"
)

if tokens.open:
    with tokens:
        typed = problem_box()
        with refusals(), st.spinner("Compiling…"):
            models.run(settings, typed)
        show_tokens(settings, typed)
        st.markdown(
            "The token written is the one with the highest logit, or score. Each head has **one "
            "job**: 2.0 is layer 2, head 0, and ‹this› is a named value."
            if settings.is_compiled
            else "Pick a token. Training gives heads **no named jobs**, and they spread their "
            "attention: look for those that find the two digits of the current column."
        )

if verify.open:
    with verify, refusals():
        verify_panel(
            settings,
            "verify",
            change=lambda: (
                damage_to_verify(settings) if linked.switch("Break it first", "broken") else None
            ),
        )
        st.caption(
            "Every answer is the model's own, compared with the truth. The check runs in the "
            "background, so you can visit other pages and come back."
            + ("" if settings.entry.group == "program" else CARRY_PATTERNS)
        )

if breaking.open:
    with breaking:
        typed = problem_box()
        with refusals():
            show_breaking(settings, typed)

if download.open:
    with download, refusals():
        st.markdown(
            "This model is **a stock Llama**. The zip holds its weights, configuration, tokenizer "
            "and model card. Unpack it, and it runs without Carry Lab:"
        )
        with st.spinner("Compiling…"):
            offer_checkpoint(settings)
            offer_gguf(settings)

QUEUE.warm(quick=True)  # last, so that it never delays the first answer
