"""The box for the problem that all pages share, and the verdict on the answer."""

import streamlit as st

from explorer.problems.domain import Attempt
from explorer.ui.backend import models
from explorer.ui.shell.link import link
from explorer.ui.shell.messages import plain
from explorer.ui.shell.shared_state import PROBLEM, shared
from explorer.ui.widgets.text_box import BOX, offer_examples

MOST_EXAMPLES = 6
VERDICTS = {
    True: ":green-badge[✓ right]",
    False: ":red-badge[✗ wrong]",
    None: ":gray-badge[unchecked]",
}


def problem_box() -> str:
    """What the user typed, exactly as typed."""
    state = shared()
    problem, examples = state.problem, state.examples[:MOST_EXAMPLES]
    key = link().widget(PROBLEM, (problem,), lambda words: state.choose_problem(*words)).key
    with st.container(horizontal=True, vertical_alignment="center"):
        labels = {example: state.settings.domain.label(example) for example in examples}
        hint = f"Type one, such as {labels[examples[0]]}" if examples else None
        st.text_input("Problem", problem, key=key, placeholder=hint, width=300, **BOX)
        offer_examples(PROBLEM, labels, problem, lambda e: state.choose_example(examples.index(e)))
    if why := models.why_no_answer(state.settings, problem):
        st.info(plain(why), icon=":material/help:")
    return problem


def show_answer(attempt: Attempt, whose: str = "The model's answer") -> None:
    """The model's answer beside the true one. Long ones wrap: no digit is hidden."""
    with st.container(horizontal=True, gap="medium", key=f"answers-{whose.replace(' ', '-')}"):
        answer = plain(attempt.answer) or "(nothing)"
        st.metric(f"{whose} {VERDICTS[attempt.correct]}", answer, width="content")
        if attempt.question.expected is not None:
            st.metric("The true answer", plain(attempt.question.expected), width="content")
