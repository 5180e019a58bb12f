"""A challenge's statement, and the checking of a solution."""

import streamlit as st

from explorer.challenges import Challenge, challenges
from explorer.ui.backend.homework import Solved, save_solved
from explorer.ui.shell import linked
from explorer.ui.shell.link import link
from explorer.ui.shell.messages import plain, refusals
from explorer.ui.shell.shared_state import shared
from explorer.ui.shell.visitor import visitor_id
from explorer.ui.views.workbench.desk import CHALLENGE, Desk
from explorer.ui.views.workbench.result import INPUT
from explorer.workbench.marking import Marks, mark

MOST_EXAMPLES = 3


def show_statement(task: Challenge) -> None:
    examples = task.examples[:MOST_EXAMPLES]
    answers = (task.true_answer("".join(example.split())) for example in examples)
    shown = " · ".join(
        f"{plain(e)} → **{plain(a)}**" for e, a in zip(examples, answers, strict=True)
    )
    budget = [f"{limit:,} {name}" for name, limit in task.budget._asdict().items() if limit]
    limits = f" **Budget: at most {' and '.join(budget)}.**" if budget else ""
    writes = f" Answers also have {' '.join(task.writes)}." if task.writes else ""
    symbols = f"Up to {task.length} symbols from {' '.join(task.alphabet)}.{writes}"
    st.markdown(f"{plain(task.task)}{limits}  \n{shown}  \n:small[{plain(symbols)}]")


def offer_check(desk: Desk, task: Challenge, compiles: bool) -> None:
    # Never disabled, since the click may arrive together with the edit that mends the text.
    if linked.pressed("Check", "check", type="primary", shortcut="Mod+Enter") and compiles:
        with shared().turn():
            marks = mark(task, desk.draft.text)
        if marks.passed and marks.cost and not desk.is_linked:
            with refusals():
                save_solved(visitor_id(), task.name, Solved(desk.draft.text, marks.cost))
        st.session_state.marks = desk.text, marks
        if marks.failure:
            link().write(INPUT, marks.failure.question.text)
        st.rerun()
    with st.popover("Hint", icon=":material/lightbulb:"):
        st.markdown(plain(task.hint))


def show_marks(desk: Desk, task: Challenge) -> None:
    """They last until the text changes."""
    marks: Marks
    text, marks = st.session_state.get("marks", (None, None))
    if text != desk.text:
        return
    if not marks.passed:
        st.warning(plain(marks.message), icon=":material/close:")
        return
    st.success(plain(f"Solved. {marks.message}"), icon=":material/check:")
    names = list(challenges())
    later = names[names.index(task.name) + 1 :]
    if later and not desk.is_linked:
        st.button(f"Next: {later[0]}", on_click=link().write, args=(CHALLENGE, later[0]))
