"""Train an adder live, and set it beside the compiled one."""

import streamlit as st

from explorer.ui.backend.jobs import QUEUE
from explorer.ui.shell import linked
from explorer.ui.shell.frame import open_page
from explorer.ui.shell.messages import refusals
from explorer.ui.shell.visitor import remember_visitor
from explorer.ui.views.train_form import train_form
from explorer.ui.views.train_views import compare_runs, question_run, watch_run

open_page(
    "Train", "Start from random weights, and watch a small Llama learn to add.", sidebar=False
)
remember_visitor()
watch, compare, question = linked.views("Train and watch", "Overlay runs", "Question a run")

if watch.open:
    with watch:
        train_form()
        with refusals():
            watch_run()
        st.markdown(
            "**Which carry patterns are learnt last?** A pattern has a 1 for each column that "
            "carries: 478 + 365 is 011. Training goes on if you leave the page."
        )

if compare.open:
    with compare:
        st.markdown(
            "**Change one thing at a time.** Try plain answers, which need every carry before "
            "the first digit; or so few examples that the loss falls while accuracy does not."
        )
        compare_runs()

if question.open:
    with question, refusals():
        question_run()

QUEUE.warm(quick=False)  # so that a click on Train finds torch already loaded
