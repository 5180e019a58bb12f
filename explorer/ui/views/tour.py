"""Leads a student through the lessons. The URL says which one is open."""

from collections.abc import Callable, Mapping

import streamlit as st

from explorer.problems.typed import quoted
from explorer.ui.shell import linked
from explorer.ui.shell.frame import page_link
from explorer.ui.shell.link import Words, link
from explorer.ui.shell.messages import refusals
from explorer.ui.shell.shared_state import shared
from explorer.ui.views.lesson import Lesson, all_lessons

LESSON, GUESS = "lesson", "guess"  # in the link
NO_GUESS = "none"
# It runs again whenever its text changes. On a phone, Next is far below the next lesson's start.
_TO_TOP = "<script>document.querySelector('.stMain').scrollTo(0, 0) // {}</script>"


def choose_lesson() -> str:
    """Draw the row of lessons, and return the name of the open one."""
    lessons, kept = all_lessons(), link()
    names = list(lessons)

    def take(words: Words) -> None:
        kept.values.clear()  # the rest was chosen in the last lesson
        kept.write(LESSON, *words)

    asked = kept.read(LESSON)
    name = asked[-1].strip().lower() if asked else ""
    if name not in lessons:
        if name:
            shared().complaints.append(
                f"The link names the lesson {quoted(name)}; choose one of {', '.join(names)}."
            )
        kept.values[LESSON] = (names[0],)
        st.rerun()
    st.pills(
        "Lessons",
        names,
        default=name,
        format_func=lambda each: f"{names.index(each) + 1} {lessons[each].label}",
        key=kept.widget(LESSON, (name,), take).key,
        required=True,
        label_visibility="collapsed",
    )
    return name


def teach(name: str) -> None:
    lesson = all_lessons()[name]
    guess = linked.chosen(GUESS, (*lesson.choices, NO_GUESS))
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
            _ask(lesson)
    with picture:
        with refusals(stop=False), st.spinner("Running the model…"):
            if guess and lesson.evidence:
                _exhibit(lesson.evidence)
            else:
                lesson.figure()
        if guess is not None:  # the explanation has taken their place
            st.caption(f"{lesson.introduction} {lesson.question}")
    if guess is not None:
        with card, refusals(stop=False):
            _explain(lesson, guess)


def _exhibit(evidence: Mapping[str, Callable[[], None]]) -> None:
    """Tabs, of which only the open one is drawn."""
    if len(evidence) == 1:
        next(iter(evidence.values()))()
        return
    for tab, draw in zip(linked.views(*evidence), evidence.values(), strict=True):
        if tab.open:
            with tab:
                draw()


def _ask(lesson: Lesson) -> None:
    st.markdown(f":blue-badge[Predict] {lesson.question}")
    with st.container(horizontal=True, gap="xsmall"):
        for choice in lesson.choices:
            st.button(choice, on_click=link().write, args=(GUESS, choice))
    st.button("Just show me", on_click=link().write, args=(GUESS, NO_GUESS), type="tertiary")


def _explain(lesson: Lesson, guess: str) -> None:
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
        st.button("Ask again", on_click=link().erase, args=(GUESS,), type="tertiary")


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
