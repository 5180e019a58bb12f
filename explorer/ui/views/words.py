"""Asking the two word models a problem, and showing each call as it is made."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from explorer.catalog import settings_for
from explorer.figures.measured.scores import percent
from explorer.problems.domain import Attempt, Question
from explorer.problems.typed import MAX_CHARACTERS
from explorer.problems.words.domains import DirectDomain
from explorer.problems.words.outline import slots
from explorer.problems.words.planning import PlanDomain
from explorer.problems.words.plans import CONSTANTS, STEP, in_full
from explorer.problems.words.quantities import quantities
from explorer.problems.words.shorthand import shorthand
from explorer.problems.words.tool import Exchange, exchanges
from explorer.training.word_results import DIRECT, REAL_PROBLEMS, TOOL, results
from explorer.ui.backend import models
from explorer.ui.shell.messages import plain
from explorer.ui.streaming import stream_attempt
from explorer.ui.widgets.problem_box import show_answer
from explorer.ui.widgets.text_box import box_with_examples

if TYPE_CHECKING:
    from explorer.runtime.model import Model

Draw = Callable[[str, Attempt | None], None]  # what is written so far; at the end, the attempt too

CALLEE = settings_for("expression")
LABELS = (
    *("Taking away", "Groups", "Sharing", "Large numbers", "Two steps", "Half", "Millions"),
    *("Per cent", "Below zero", "Four numbers"),
)
EXAMPLES = dict(zip(LABELS, PlanDomain().examples, strict=True))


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
    def draw(written: str, _: Attempt | None) -> None:
        st.code(written.replace(",", "\n"), language=None, wrap_lines=True)

    _stream(DIRECT, typed, draw)


def show_tool(typed: str, compiled: bool) -> None:
    _stream(TOOL, typed, partial(_draw_calls, compiled=compiled), compiled)


def _stream(name: str, typed: str, draw: Draw, compiled: bool = False) -> None:
    paper, so_far = st.empty(), ""
    with paper, st.spinner("Loading the model…"):
        model = models.load(settings_for(name)).model
        model = with_compiled_tool(model) if compiled else model

    def redraw(written: str, attempt: Attempt | None = None) -> None:
        nonlocal so_far
        so_far = written
        with paper.container():
            draw(written, attempt)

    question = model.domain.read(typed)
    attempt = stream_attempt(model, question, redraw)
    redraw(so_far, attempt)
    show_answer(attempt, f"{name}'s answer")
    _say_if_unchecked(name, question)


def _draw_calls(plan: str, attempt: Attempt | None, compiled: bool) -> None:
    made = exchanges(attempt.written) if attempt else []
    lines = [f"writes {plan.replace(STEP, ', then ')}", *(_line(call, compiled) for call in made)]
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


def show_quantities(typed: str) -> None:
    """How each number was read, and the name by which `word-tool` knows it."""
    found = quantities(PlanDomain().read(typed).text)
    readings = (
        f":gray-badge[{slot}] “{plain(quantity.written)}” is **{in_full(str(quantity.value))}**"
        for quantity, slot in zip(found, slots(found), strict=True)
    )
    st.markdown(" &emsp; ".join(readings))


def show_shorthand(typed: str) -> None:
    st.caption(
        f"It reads {plain(shorthand(DirectDomain().read(typed).text))}",
        help="Each word keeps four letters, and is read a letter at a time.",
    )


def show_outline(typed: str) -> None:
    constants = ", ".join(f"{number} ({meaning})" for number, meaning in CONSTANTS.items())
    st.caption(
        f"It reads {plain(PlanDomain().read(typed).prompt.removesuffix(STEP))}",
        help="`n1` is the largest number. `#1` is a word that recurs in the question, `@1` one "
        "that recurs elsewhere, and `_` any other that it does not know. A call can use these "
        f"numbers, an earlier result such as `r1`, or a constant: {constants}.",
    )
