"""Asking the two word models a problem, and showing each call as it is made."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from explorer.catalog import settings_for
from explorer.figures.measured.scores import percent
from explorer.problems.domain import Question
from explorer.problems.typed import MAX_CHARACTERS
from explorer.problems.words.domains import ToolDomain
from explorer.problems.words.marks import ASKED, REPEATED, marked_shorthand
from explorer.problems.words.shorthand import ANSWER, CALL, RESULT
from explorer.problems.words.tool import Exchange, exchanges
from explorer.training.word_results import DIRECT, REAL_PROBLEMS, TOOL, results
from explorer.ui.backend import models
from explorer.ui.shell.messages import plain
from explorer.ui.streaming import stream_attempt
from explorer.ui.widgets.problem_box import show_answer
from explorer.ui.widgets.text_box import box_with_examples

if TYPE_CHECKING:
    from explorer.runtime.model import Model

CALLEE = settings_for("expression")
LABELS = ("Taking away", "Groups", "Sharing", "Large numbers", "Two steps", "Half", "Too large")
EXAMPLES = dict(zip(LABELS, ToolDomain().examples, strict=True))


def story_box() -> str:
    typed = box_with_examples(
        "Word problem", "story", {text: label for label, text in EXAMPLES.items()}
    )
    # The box has one line, which on a phone shows only the first few words.
    st.container(key="phone-only").markdown(plain(typed[:MAX_CHARACTERS]))
    return typed


def with_compiled_tool(model: "Model") -> "Model":
    from explorer.runtime.compiled_tool import calling

    return calling(model, models.load(CALLEE).model)


def show_direct(typed: str) -> None:
    def draw(written: str) -> None:
        st.code(written.replace(",", "\n"), language=None, wrap_lines=True)

    _stream(DIRECT, typed, draw)


def show_tool(typed: str, compiled: bool) -> None:
    _stream(TOOL, typed, partial(_draw_calls, compiled=compiled), compiled)


def _stream(name: str, typed: str, draw: Callable[[str], None], compiled: bool = False) -> None:
    paper = st.empty()
    with paper, st.spinner("Loading the model…"):
        model = models.load(settings_for(name)).model
        model = with_compiled_tool(model) if compiled else model

    def redraw(written: str) -> None:
        with paper.container():
            draw(written)

    question = model.domain.read(typed)
    show_answer(stream_attempt(model, question, redraw), f"{name}'s answer")
    _say_if_unchecked(name, question)


def _draw_calls(written: str, compiled: bool) -> None:
    made = exchanges(written)
    lines = [_line(exchange, compiled) for exchange in made]
    if RESULT not in (pending := written.rpartition(CALL)[2]) and ANSWER not in pending:
        lines.append(f"calls {pending}")
    st.code("\n".join(lines), language=None, wrap_lines=True)
    if made and made[-1].failure:
        st.markdown(f":red-badge[✗ failed] The model gave no answer: {made[-1].failure}.")


def _line(exchange: Exchange, compiled: bool) -> str:
    from explorer.runtime.compiled_tool import takes

    who = CALLEE.name if compiled and takes(CALLEE.domain, exchange.call) else "the evaluator"
    reply = "cannot run it" if exchange.failure else f"returns {exchange.result}"
    return f"calls {exchange.call}  →  {who} {reply}"


def _say_if_unchecked(name: str, question: Question) -> None:
    if question.expected is None:
        total, correct = results(name)[REAL_PROBLEMS].score
        st.markdown(
            f"**This answer is unchecked.** On {total} one-step problems from MAWPS, "
            f"`{name}` is right {percent(correct, total)} of the time."
        )


def show_reading(typed: str) -> None:
    reading = marked_shorthand(ToolDomain().read(typed).text)
    st.caption(
        f"Both read it in shorthand: {plain(reading)}",
        help=f"Each word keeps four letters, and is read a letter at a time. Only `{TOOL}` is "
        f"given the marks: `{ASKED}` on a word that recurs in the question, and `{REPEATED}` on "
        "one that recurs elsewhere.",
    )
