"""Asking `trained-scratchpad` a problem, and marking its working while it is written."""

import time

import streamlit as st

from explorer.catalog import settings_for
from explorer.catalog.advice import takes
from explorer.figures.measured.working import marked_steps
from explorer.problems.school.checker import mark
from explorer.problems.school.families import WHOLE_DIGITS, Product, SchoolProblem, Sum
from explorer.problems.school.parser import parse
from explorer.problems.school.sampling import split_of
from explorer.refusal import Refusal
from explorer.training.school import SchoolTask
from explorer.training.school_results import known_mistakes
from explorer.ui.backend import models
from explorer.ui.backend.stories import story_of
from explorer.ui.shell.link import link
from explorer.ui.shell.messages import plain
from explorer.ui.streaming import stream_attempt
from explorer.ui.widgets.carry import play
from explorer.ui.widgets.problem_box import show_answer
from explorer.ui.widgets.text_box import box_with_examples

TRAINED, COMPILED = settings_for(SchoolTask.name), settings_for("scratchpad", WHOLE_DIGITS)
EXPRESSION = settings_for("expression")
UNTAUGHT = "(-3)^2 - 7/2"
DOMAIN = SchoolTask().domain
SLOW_MOTION_SECONDS = 0.06  # a token


def school_box() -> str:
    """What the user typed. It is kept apart, as the other pages could not read most of these."""
    with st.container(horizontal=True, vertical_alignment="center"):
        examples = {example: example for example in (*DOMAIN.examples, UNTAUGHT)}
        return box_with_examples("School problem", "school", examples, width=260)


def read_for_both(typed: str) -> SchoolProblem | Refusal:
    """The trained model's problem or, if only `expression` takes it, why the other does not."""
    try:
        return parse(typed)
    except Refusal as refusal:
        if not takes(typed, EXPRESSION):
            models.read(TRAINED, typed)  # which refuses it again, with advice
        return refusal


def offer_mistake() -> None:
    if known_mistakes():
        st.button("One that it gets wrong", on_click=_take_mistake, icon=":material/error:")


def show_reading(problem: SchoolProblem) -> None:
    held_out = split_of(problem) != "training"
    seen = "was held out of training" if held_out else "may have come up in training"
    st.markdown(f"Read as `{problem.text}` ({problem.family}). This problem {seen}.")


def stream_working(problem: SchoolProblem, slowly: bool = False) -> None:
    """Redraws at the end of each line or, in slow motion, after each token."""
    question = DOMAIN.question(problem)
    answers, paper = st.empty(), st.empty()
    with answers, st.spinner("Loading the model…"):
        model = models.load(TRAINED).model
    answers.metric("The true answer", plain(question.expected or ""))

    def draw(written: str) -> None:
        if slowly or written.endswith("\n"):
            paper.html(marked_steps(mark(problem, written, finished=False), model.name))
            time.sleep(SLOW_MOTION_SECONDS * slowly)

    attempt = stream_attempt(model, question, draw)
    paper.html(marked_steps(mark(problem, attempt.written), model.name))
    with answers.container():
        show_answer(attempt)


def show_expression(typed: str) -> None:
    attempt = models.run(EXPRESSION, typed).attempt
    show_answer(attempt, "The compiled answer")
    play([story_of(EXPRESSION, typed)], "school-player")
    st.markdown(
        f"Its {models.load(EXPRESSION).parameters:,} parameters were worked out by the compiler, "
        "not learnt. It is exact, and it takes expressions of any shape."
    )


def show_columns(problem: Sum | Product) -> None:
    attempt = models.load(COMPILED).model.ask(problem.text)
    st.code(attempt.question.prompt + attempt.written, language=None, wrap_lines=True)
    st.markdown("The compiled `scratchpad` writes a digit and a [carry] a column, ones first.")


def _take_mistake() -> None:
    mistakes, shown = known_mistakes(), "".join(link().read("school") or ())
    following = mistakes.index(shown) + 1 if shown in mistakes else 0
    link().write("school", mistakes[following % len(mistakes)])
