"""The program as a running Llama: its answer, its sizes and its values."""

from functools import partial

import streamlit as st

from explorer.challenges import Cost
from explorer.figures.inside.values import values_panel
from explorer.ui.backend import models
from explorer.ui.shell.frame import page_link
from explorer.ui.shell.messages import plain
from explorer.ui.shell.shared_state import query_for, shared
from explorer.ui.views.workbench.desk import Desk
from explorer.ui.widgets.downloads import checkpoint_name, offer_file, zipped_checkpoint
from explorer.ui.widgets.problem_box import show_answer
from explorer.ui.widgets.text_box import box_with_examples
from explorer.workbench.marking import cost_of
from explorer.workbench.program import ReadProgram
from explorer.workbench.sharing import as_file

INPUT = "input"  # in the link
PAGES = "Inside", "Graph", "Allocation", "Run"
MEANINGS = {
    "layers": "Steps that run one after another, for each token.",
    "parameters": "All its weights, zero or not.",
    "tokens": "The most that it writes, the end token included.",
}
MOST_EXAMPLES, MOST_UNUSED = 3, 5


def show_result(desk: Desk, program: ReadProgram, is_old: bool) -> None:
    with st.container(key="age"):
        if is_old:
            st.badge("Old: the last version that compiled", icon=":material/history:")
    settings = program.entry.settings()
    domain = settings.domain
    examples = {example: domain.label(example) for example in domain.examples[:MOST_EXAMPLES]}
    with st.container(horizontal=True, vertical_alignment="center"):
        typed = box_with_examples("Problem", INPUT, examples, about=desk.name, width=170)
    answer = st.container()
    with st.container(horizontal=True, gap="medium", key="sizes"):
        _show_cost(cost_of(program.built.plan), desk.task.par if desk.task else None)

    with shared().turn():
        domain.read(typed)  # a mistake in the truth keeps its line only when it is raised here
    traced = models.run(settings, typed)
    with answer:
        show_answer(traced.attempt)
    in_model = program.built.plan.graph.by_name
    names = ["this token", "position", *program.built.named]
    st.html(values_panel(traced, [name for name in dict.fromkeys(names) if name in in_model]))
    if unused := [f"‹{name}›" for name in program.built.named if name not in in_model]:
        listed = ", ".join(unused[:MOST_UNUSED]) + ", …" * (len(unused) > MOST_UNUSED)
        st.caption(plain(f"Left out, since the answer does not need them: {listed}"))
    with st.container(horizontal=True, vertical_alignment="center", gap=None, key="open-on"):
        st.caption("Open it on", width="content")
        for page in PAGES:
            page_link(page, **query_for(settings, typed))
        st.space("stretch")
        with st.popover("Download", icon=":material/download:", disabled=is_old):
            _offer_downloads(program)


def _offer_downloads(program: ReadProgram) -> None:
    settings = program.entry.settings()
    offer_file("The program", f"{program.name}.py", partial(as_file, program))
    st.caption("To hand in, or for the command line:")
    st.code(f"carrylab verify {program.name} --samples 100 --program {program.name}.py", None)
    content = partial(zipped_checkpoint, settings)
    offer_file("The checkpoint", f"{checkpoint_name(settings)}.zip", content)
    st.caption("A stock Llama, which runs without Carry Lab.")


def _show_cost(cost: Cost, par: Cost | None) -> None:
    for name, spent in cost._asdict().items():
        label = name.capitalize()
        if par:
            badge = ":orange-badge[over par" if name in cost.over(par) else ":gray-badge[par"
            label += f" {badge} {getattr(par, name):,}]"
        st.metric(label, f"{spent:,}", help=MEANINGS[name], width="content")
