"""Two models read a word problem: one does the arithmetic, and one calls a calculator."""

import streamlit as st

from explorer.catalog import settings_for
from explorer.training.word_results import MODELS, TOOL
from explorer.ui.backend.jobs import QUEUE
from explorer.ui.shell import linked
from explorer.ui.shell.frame import open_page
from explorer.ui.shell.messages import refusals
from explorer.ui.shell.visitor import remember_visitor
from explorer.ui.views import word_results, words
from explorer.ui.widgets.verify_panel import FILE, verify_panel

VIEWS = ["Ask", "Accuracy", "Errors", "Failures", "Rewording", "Experiments", "Your file"]
TO_COMPILED = f"Send its calls to the compiled {words.CALLEE.name}"

open_page("Word problems", "The last way to pay: hand the sum to a tool.", sidebar=False)
ask, accuracy, errors, failures, rewording, experiments, upload = linked.views(*VIEWS)

if ask.open:
    with ask:
        typed = words.story_box()
        with refusals():
            words.show_quantities(typed)
        direct, tool = st.columns(2, gap="large", border=True)
        with direct:
            st.subheader("`word-direct` works it out itself", anchor=False)
            st.markdown("It was taught sums with whole operands up to 99.")
            words.show_direct(typed)
            words.show_shorthand(typed)
        with tool:
            st.subheader("`word-tool` calls a calculator", anchor=False)
            st.markdown("It chooses the numbers and the operations, and never sees a digit.")
            words.show_tool(typed, linked.switch(TO_COMPILED, "compiled"))
            words.show_outline(typed)

for tab, show in [
    (accuracy, word_results.show_accuracy),
    (errors, word_results.show_errors),
    (failures, word_results.show_failures),
]:
    if tab.open:
        with tab:
            show(word_results.pick_set())

if rewording.open:
    with rewording:
        word_results.show_rewording()

if experiments.open:
    with experiments:
        wording, loss = st.columns(2, gap="large")
        with wording:
            st.subheader("How much variety?", anchor=False)
            word_results.show_wording_experiment()
        with loss:
            st.subheader("Which tokens bear loss?", anchor=False)
            word_results.show_loss_experiment()
        st.caption("Short runs of a small tool-caller that reads shorthand, one seed each.")

if upload.open:
    with upload:
        remember_visitor()
        st.markdown("Upload a workbook, CSV or JSON file of stories and their answers.")
        name = linked.choice(st.segmented_control, "Model", "reader", MODELS, TOOL)
        compiled = name == TOOL and linked.switch(TO_COMPILED, "compiled")
        change = (words.with_compiled_tool, f"It calls {words.CALLEE.name}.") if compiled else None
        verify_panel(settings_for(name), "words", [FILE], lambda: change, word_results.in_words)
        QUEUE.warm(quick=True)
