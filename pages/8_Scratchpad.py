"""A trained model shows its working, each step marked, beside a compiled one."""

import streamlit as st

from explorer.problems.school.families import Primitive, Product, Sum
from explorer.refusal import Refusal
from explorer.ui.shell import linked
from explorer.ui.shell.frame import open_page
from explorer.ui.shell.messages import plain, refusals
from explorer.ui.views import school, school_results

NOTATION = """
| It writes | Which means |
|---|---|
| `47+85:2¹3¹=132` | Columns from the ones up: 2 carry 1, then 3 carry 1. |
| `12-45:7¹6¹<0` | A borrow is left over, so 45 was the larger. |
| `247\\|65÷37~26` | 247 is in hand, 65 is still to come down, and the quotient seems to begin 26. |
| `84=2²*3¹*7¹` | Prime factors. |
| `6/8[2]=3/4` | Cancel the greatest common divisor, 2. |
| `[⁻33*4]` | Work this out next. A raised minus marks a negative number. |
| `28into97→3r13↓1` | From `expression`: 28 into 97 goes 3, remainder 13; bring down the 1. |
"""
RESULTS = {
    "Accuracy": school_results.show_accuracy,
    "Does working help?": school_results.show_working_experiment,
    "What is forgotten?": school_results.show_replay_experiment,
    "Does size help?": school_results.show_size_experiment,
}

open_page("Scratchpad", "A small model that learnt to show its working.", sidebar=False)
asking, *others = linked.views("Working", *RESULTS)

for tab, show in zip(others, RESULTS.values(), strict=True):
    if tab.open:
        with tab:
            show()

if asking.open:
    with asking:
        typed = school.school_box()
        with refusals():
            problem = school.read_for_both(typed)
        with st.container(horizontal=True, vertical_alignment="center"):
            if not isinstance(problem, Refusal):
                school.show_reading(problem)
            slowly = linked.switch("Slow motion", "slow")
            school.offer_mistake()
            st.popover("How to read it", icon=":material/help:").markdown(NOTATION)

        trained, compiled = st.columns(2, gap="large")
        with trained, refusals():
            st.subheader("Trained on examples", anchor=False)
            if isinstance(problem, Refusal):
                st.info(f"It was never taught this. {plain(str(problem))}")
            else:
                school.stream_working(problem, slowly)
        with compiled, refusals():
            st.subheader("The compiled `expression`", anchor=False)
            if isinstance(problem, Primitive):
                st.markdown("This is a drill for the trained model, and no expression.")
            else:
                school.show_expression(typed if isinstance(problem, Refusal) else problem.text)
            if isinstance(problem, Sum | Product):
                school.show_columns(problem)
