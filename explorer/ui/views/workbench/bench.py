"""Compiling the text in the editor, and what can then be done with it."""

from typing import NamedTuple
from urllib.parse import urlencode

import streamlit as st

from explorer.refusal import Refusal
from explorer.ui.shell import linked
from explorer.ui.shell.messages import refusals
from explorer.ui.shell.shared_state import shared
from explorer.ui.views.workbench.desk import CODE, Desk, keep_as_draft, starter_for
from explorer.ui.views.workbench.task import offer_check
from explorer.workbench.program import ReadProgram
from explorer.workbench.reader.syntax import check_size
from explorer.workbench.sharing import pack


class Compiled(NamedTuple):
    program: ReadProgram | None  # the last that compiled in this slot
    refusal: Refusal | None  # of the text as it is now


def compile_desk(desk: Desk) -> Compiled:
    last_good: dict[str, ReadProgram] = st.session_state.setdefault("last_good", {})
    try:
        with shared().turn():
            program = ReadProgram(desk.text)
    except Refusal as refusal:
        return Compiled(last_good.get(desk.slot), refusal)
    last_good.clear()
    last_good[desk.slot] = program
    shared().offer(program.entry)
    return Compiled(program, None)


def offer_actions(desk: Desk, compiles: bool) -> None:
    if desk.task:
        offer_check(desk, desk.task, compiles)
    with st.popover("Share", icon=":material/link:"), refusals(stop=False):
        check_size(desk.draft.text)
        st.caption("This link holds the program as it is now, and nothing else of yours.")
        st.code(f"{st.context.url or ''}?{urlencode({CODE: pack(desk.text)})}", None)
    if not desk.is_linked:
        with st.popover("Restore", icon=":material/history:"):
            _offer_earlier_texts(desk)
    elif desk.name not in desk.homework.drafts and linked.pressed("Keep as my draft", "keep"):
        keep_as_draft(desk)


def _offer_earlier_texts(desk: Desk) -> None:
    st.caption("These replace your text. Undo in the editor brings it back.")
    if linked.pressed("Start again", "start-again"):
        desk.replace_draft(starter_for(desk.task))
    if (solved := desk.homework.solved.get(desk.name)) and linked.pressed("My solution", "best"):
        desk.replace_draft(solved.text)
