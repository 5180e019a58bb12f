"""The box for the problem that all pages share, and the verdict on the answer."""

import streamlit as st

from explorer.problems.domain import Attempt
from explorer.ui.shell.messages import plain
from explorer.ui.shell.shared_state import shared, shown_in
from explorer.ui.widgets.text_box import offer_examples, text_box

MOST_EXAMPLES = 6
VERDICTS = {
    True: ":green-badge[✓ right]",
    False: ":red-badge[✗ wrong]",
    None: ":gray-badge[unchecked]",
}


def problem_box() -> str:
    """What the user typed, exactly as typed."""
    state = shared()
    problem = shown_in("problem", state.problem)
    with st.container(horizontal=True, vertical_alignment="center"):
        hint = "Type one, such as 123*456"
        text_box("Problem", "problem", problem, placeholder=hint, on_change=_take_typed, width=300)
        examples = {
            example: state.settings.domain.label(example)
            for example in state.examples[:MOST_EXAMPLES]
        }
        offer_examples("example", examples, _take_example)
    return problem


def show_answer(attempt: Attempt, whose: str = "The model's answer") -> None:
    """The model's answer beside the true one. Long ones wrap: no digit is hidden."""
    with st.container(horizontal=True, gap="medium", key=f"answers-{whose.replace(' ', '-')}"):
        answer = plain(attempt.answer) or "(nothing)"
        st.metric(f"{whose} {VERDICTS[attempt.correct]}", answer, width="content")
        if attempt.question.expected is not None:
            st.metric("The true answer", plain(attempt.question.expected), width="content")


def _take_typed() -> None:
    shared().typed = st.session_state.problem


def _take_example(example: str) -> None:
    state = shared()
    if example in state.examples:
        state.typed, state.example = None, state.examples.index(example)
