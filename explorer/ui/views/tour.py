"""Leads a student through the lessons. The URL says which one is open."""

import streamlit as st

from explorer.problems.typed import quoted
from explorer.refusal import Refusal
from explorer.ui.shell.frame import page_link
from explorer.ui.shell.messages import refusals
from explorer.ui.views.lesson import Lesson, all_lessons

NO_GUESS = ""
# It runs again whenever its text changes. On a phone, Next is far below the next lesson's start.
_TO_TOP = "<script>document.querySelector('.stMain').scrollTo(0, 0) // {}</script>"


def choose_lesson() -> str:
    """Draw the row of lessons, and return the name of the open one."""
    lessons, state = all_lessons(), st.session_state
    names = list(lessons)
    name = state.get("last lesson", names[0])
    with st.container(), refusals(stop=False):
        linked = st.query_params.get("lesson", name).strip().lower()
        if linked not in lessons:
            raise Refusal(
                f"The link names the lesson {quoted(linked)}; choose one of {', '.join(names)}."
            )
        name = linked
    state["lesson"] = state["last lesson"] = name
    if st.query_params.get("lesson") != name:
        st.query_params["lesson"] = name
    st.pills(
        "Lessons",
        names,
        format_func=lambda each: f"{names.index(each) + 1} {lessons[each].label}",
        key="lesson",
        required=True,
        on_change=lambda: st.query_params.update(lesson=state.lesson),
        label_visibility="collapsed",
    )
    return name


def teach(name: str) -> None:
    lesson = all_lessons()[name]
    guess: str | None = st.session_state.get(f"guess in {name}")
    picture, words = st.columns([4, 3], gap="medium")
    st.html(_TO_TOP.format(name), unsafe_allow_javascript=True)
    # The question needs no model, so it can be read while the figure is still on its way.
    with words, st.container(gap="xsmall", key="lesson-words"):
        st.subheader(lesson.title, anchor=False)
        if guess is None:
            st.markdown(lesson.introduction)
        card = st.container(border=True, gap="xsmall", key="lesson-card")
    with words:
        _link_neighbours(name)
    if guess is None:
        with card:
            _ask(name, lesson)
    with picture:
        with refusals(stop=False), st.spinner("Running the model…"):
            lesson.figure(guess is not None)
        if guess is not None:  # the explanation has taken their place
            st.caption(f"{lesson.introduction} {lesson.question}")
    if guess is not None:
        with card, refusals(stop=False):
            _explain(name, lesson, guess)


def _note(name: str, guess: str | None) -> None:
    st.session_state[f"guess in {name}"] = guess


def _ask(name: str, lesson: Lesson) -> None:
    st.markdown(f":blue-badge[Predict] {lesson.question}")
    with st.container(horizontal=True, gap="xsmall"):
        for choice in lesson.choices:
            st.button(choice, on_click=_note, args=(name, choice))
    st.button("Just show me", on_click=_note, args=(name, NO_GUESS), type="tertiary")


def _explain(name: str, lesson: Lesson, guess: str) -> None:
    outcome = lesson.outcome()
    verdict = {NO_GUESS: "", outcome.choice: ":green-badge[✓ As you predicted]"}.get(
        guess, f":orange-badge[You predicted: {guess}]"
    )
    st.markdown(f"**{outcome.choice}.** {verdict}\n\n{outcome.explanation}")
    with st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    ):
        if lesson.further:
            page, label, query = lesson.further
            page_link(page, label, ":material/explore:", **query)
        st.button("Ask again", on_click=_note, args=(name, None), type="tertiary")


def _link_neighbours(name: str) -> None:
    lessons = all_lessons()
    names = list(lessons)
    place = names.index(name)
    with st.container(horizontal=True, horizontal_alignment="distribute", key="neighbours"):
        for step, word, icon in ((-1, "Previous", "arrow_back"), (1, "Next", "arrow_forward")):
            if 0 <= place + step < len(names):
                other = names[place + step]
                label = f"{word}: {lessons[other].label}"
                page_link("Lessons", label, f":material/{icon}:", lesson=other)
            else:  # so that Next stays where it is, under the pointer or the keyboard's focus
                st.space()
