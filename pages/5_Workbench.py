"""Write a program, and watch it become a Llama as you type."""

import streamlit as st

from explorer.ui.shell import linked
from explorer.ui.shell.frame import open_page
from explorer.ui.shell.messages import refusals, show_refusal
from explorer.ui.shell.visitor import remember_visitor
from explorer.ui.views.workbench.bench import compile_desk, offer_actions
from explorer.ui.views.workbench.desk import keep_edit_in_link, open_desk
from explorer.ui.views.workbench.reference import reference
from explorer.ui.views.workbench.result import show_result
from explorer.ui.views.workbench.task import show_marks, show_statement
from explorer.ui.widgets.editor import send_editor_library, show_editor
from explorer.workbench.limits import Mistake

keep_edit_in_link()
open_page("Workbench", "Write a program, and it is compiled into a real Llama.", sidebar=False)
remember_visitor()
send_editor_library()

writing, running = st.columns([4, 3], gap="medium")
with writing, st.container(), refusals():  # one container, so that the editor keeps its place
    toolbar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    desk = open_desk(toolbar)
    if desk.is_linked:
        st.caption("This program came in a link. Changes stay in the address, not in your drafts.")
    if desk.task:
        show_statement(desk.task)
program, refusal = compile_desk(desk)
with toolbar:
    offer_actions(desk, compiles=not refusal)

with running:
    result, manual = linked.views("Result", "Reference")
    if result.open and program:
        with result, st.container(key="result"), refusals(stop=False):
            try:
                show_result(desk, program, is_old=bool(refusal))
            except Mistake as mistake:  # in its truth, on this problem
                refusal = refusal or mistake
    if manual.open:
        with manual, st.container(height=540, border=False, key="reference"):
            st.markdown(reference(), anchors=False)

with writing:
    show_editor(desk.slot, desk.draft, refusal.line if isinstance(refusal, Mistake) else None)
    if refusal:
        show_refusal(str(refusal))
    elif desk.task:
        with st.container(horizontal=True, vertical_alignment="center"):
            show_marks(desk, desk.task)
