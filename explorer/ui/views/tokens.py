"""Steps through an answer, one token at a time."""

import threading
from typing import TYPE_CHECKING

import streamlit as st
from cachetools import LRUCache, cached

from explorer.catalog import Settings
from explorer.compiler.plan import Plan
from explorer.figures.inside.next_token import attention_table, leading_logits
from explorer.figures.panels import panels_page
from explorer.ui.backend import models
from explorer.ui.shell import linked
from explorer.ui.shell.messages import plain
from explorer.ui.widgets.charts import offer_page
from explorer.ui.widgets.problem_box import VERDICTS

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace

MOST_BUTTONS = 24  # for a longer answer, a slider
LONGEST_PROMPT = 26
TABLE_CACHE_BYTES = 10_000_000


def plan_of(settings: Settings) -> Plan | None:
    return models.load_compiled(settings).plan if settings.is_compiled else None


def show_tokens(settings: Settings, typed: str) -> None:
    traced = models.run(settings, typed)
    position = traced.writing_positions[_choose_token(traced)]
    heads, logits = st.columns([3, 1], gap="medium")
    panels = _attention(settings, typed, position), leading_logits(traced, position)
    heads.html(panels[0])
    with logits:
        st.html(panels[1])
        offer_page("next-token", lambda: panels_page("The next token", panels))


def _choose_token(traced: "Trace") -> int:
    attempt, tokens = traced.attempt, traced.written
    with st.container(horizontal=True, vertical_alignment="center", key="written"):
        prompt = attempt.question.prompt
        after = f"**{plain(prompt)}**" if len(prompt) <= LONGEST_PROMPT else "the problem"
        st.markdown(f"After {after} it writes", width="content")
        few = len(tokens) <= MOST_BUTTONS
        number = linked.choice(
            st.segmented_control if few else st.select_slider,
            "Token being written",
            "token",
            range(1, len(tokens) + 1),
            format_func=lambda n: (
                # Streamlit tells options apart by their labels, and tokens repeat.
                plain(tokens[n - 1]) + "\N{ZERO WIDTH SPACE}" * n
                if few
                else plain(f"token {n}: {tokens[n - 1]}")
            ),
            about=traced.tokens,
            label_visibility="collapsed",
        )
        verdict = VERDICTS[attempt.correct]
        st.markdown(f"Answer: **{plain(attempt.answer)}** {verdict}", width="content")
    return number - 1


@cached(LRUCache(TABLE_CACHE_BYTES, len), condition=threading.Condition())
def _attention(settings: Settings, typed: str, position: int) -> str:
    traced = models.run(settings, typed)
    from explorer.runtime.trace import attention_at

    return attention_table(traced, plan_of(settings), attention_at(traced, position))
