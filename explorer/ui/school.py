"""Asking `trained-scratchpad` a problem, and marking its working while it is written."""

import time

import streamlit as st

from explorer.figures.working import marked_steps
from explorer.problems.domain import Attempt
from explorer.problems.school.checker import mark
from explorer.problems.school.families import WHOLE_DIGITS, Problem, Product, Sum
from explorer.problems.school.sampling import split_of
from explorer.problems.vocabulary import END
from explorer.training.school import SchoolTask
from explorer.training.school_results import known_mistakes
from explorer.ui import models
from explorer.ui.messages import plain
from explorer.ui.problem_box import show_answer
from explorer.ui.settings import Settings

TRAINED, COMPILED = Settings(SchoolTask.name), Settings("scratchpad", WHOLE_DIGITS)
DOMAIN = SchoolTask().domain
SLOW_MOTION_SECONDS = 0.06  # a token


def school_box() -> str:
    """What the user typed. It is kept apart, as the other pages could not read most of these."""
    with st.container(horizontal=True, vertical_alignment="center"):
        typed = st.text_input(
            "School problem",
            DOMAIN.examples[0],
            key="school",
            bind="query-params",
            persist_state="session",
            icon=":material/edit:",
            label_visibility="collapsed",
            width=260,
        )
        st.pills(
            "Examples",
            DOMAIN.examples,
            format_func=plain,
            key="school-example",
            on_change=_take_example,
            label_visibility="collapsed",
        )
    return typed or ""


def offer_mistake() -> None:
    if known_mistakes():
        st.button("One that it gets wrong", on_click=_take_mistake, icon=":material/error:")


def show_reading(problem: Problem) -> None:
    held_out = split_of(problem) != "training"
    seen = "was held out of training" if held_out else "may have come up in training"
    st.markdown(f"Read as `{problem.text}` ({problem.family}). This problem {seen}.")


def stream_working(problem: Problem, slowly: bool = False) -> None:
    """Redraws at the end of each line or, in slow motion, after each token."""
    question = DOMAIN.question(problem)
    answers, paper = st.empty(), st.empty()
    with answers, st.spinner("Loading the model…"):
        model = models.load(TRAINED).model
    from explorer.runtime.generate import stream

    written = ""
    with answers:
        st.metric("The true answer", plain(question.expected or ""))
    for _, token in stream(model.llama, model.vocabulary, [question.prompt], model.max_new_tokens):
        written += token.removesuffix(END)
        if slowly or token == "\n":
            paper.html(marked_steps(mark(problem, written, finished=False), model.name))
            time.sleep(SLOW_MOTION_SECONDS * slowly)
    paper.html(marked_steps(mark(problem, written), model.name))
    with answers.container():
        show_answer(Attempt(question, written, DOMAIN.answer(written)))
    if token != END:
        st.warning(f"The model had not finished after {model.max_new_tokens:,} tokens.")


def show_compiled(problem: Problem) -> None:
    if not isinstance(problem, Sum | Product):
        st.markdown("It was built for one `+`, `-` or `*` on whole numbers, so it sits this out.")
        return
    loaded = models.load(COMPILED)
    attempt = loaded.model.ask(problem.text)
    show_answer(attempt, "The compiled answer")
    st.code(attempt.question.prompt + attempt.written, language=None, wrap_lines=True)
    st.markdown(
        f"A digit and a [carry] for each column, ones first. Its {loaded.parameters:,} parameters "
        "were worked out by the compiler, not learnt, so it is exact."
    )


def _take_example() -> None:
    state = st.session_state
    state.update({"school": state["school-example"] or state.school, "school-example": None})


def _take_mistake() -> None:
    mistakes, shown = known_mistakes(), st.session_state.school
    following = mistakes.index(shown) + 1 if shown in mistakes else 0
    st.session_state.school = mistakes[following % len(mistakes)]
