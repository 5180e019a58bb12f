"""Watches a training run, overlays several, and puts questions to one."""

from contextlib import suppress
from functools import cache, partial
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from explorer import catalog
from explorer.figures.measured.learning import loss_curve, overlay, pattern_curves
from explorer.figures.measured.scores import Bar, bars
from explorer.figures.palette import model_colour
from explorer.refusal import Refusal
from explorer.training.adder import AdderTask
from explorer.training.history import History
from explorer.ui.backend.jobs import QUEUE, Job
from explorer.ui.backend.models import MEMORY_CAP
from explorer.ui.backend.runs import resume
from explorer.ui.shell import linked
from explorer.ui.shell.frame import page_link
from explorer.ui.shell.messages import plain, refusals, show_refusal
from explorer.ui.shell.shared_state import MODEL, PROBLEM
from explorer.ui.shell.visitor import visitor_id
from explorer.ui.views.run_list import RUN, Listed, current_run, pick_run, pick_runs
from explorer.ui.widgets.charts import offer_chart, plot
from explorer.ui.widgets.downloads import offer_file, zipped
from explorer.ui.widgets.job_status import show_progress, while_live
from explorer.ui.widgets.problem_box import show_answer

COMPILED = "reversed-adder"
COLUMNS = 9, 6, 5
OVERLAID = "accuracy", "loss"


def watch_run() -> None:
    listed = current_run()
    job = listed.job
    if job and job.live:
        while_live(job, partial(_show_live, listed, job))
        _offer_curves(listed)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        pick_run(listed)
        _offer_actions(listed)
    if job and job.error:
        show_refusal(job.error)
    elif QUEUE.was_dropped(visitor_id(), listed.name):
        st.warning(f"The server was restarted during {listed.title}. Resume goes on with it.")
    _show_curves(listed.history())
    _offer_curves(listed)


def _show_live(listed: Listed, job: Job) -> None:
    history = None
    with refusals(stop=False):  # whatever is wrong, the run can still be stopped
        history = listed.history()
    with st.container(horizontal=True, vertical_alignment="center"):
        pick_run(listed)
        done, steps = (history.step, history.steps) if history else (0, 1)
        show_progress(job, done, steps, "steps", "train", "Stop")
    # A class that waits in line costs the server next to nothing.
    if history and job.state == "running":
        _show_curves(history)


def _offer_actions(listed: Listed) -> None:
    with refusals(stop=False):
        history = listed.history()
        stopped = listed.run if not history.finished else None
        # The key names the run, so that a click on one's button can never resume another.
        if stopped and st.button("Resume", key=f"resume-{listed.name}", icon=":material/resume:"):
            resume(visitor_id(), stopped)
            st.rerun()
        if history.points:
            content = partial(zipped, listed.checkpoint, listed.name)
            offer_file("Download the run", f"{listed.name}.zip", content)
    if listed.run:
        with st.popover("Delete", icon=":material/delete:", key=f"delete-{listed.name}"):
            st.button(f"Delete {listed.title} for good", on_click=_delete, args=(listed,))


def _delete(listed: Listed) -> None:
    if listed.run and not (listed.job and listed.job.live):  # another tab may have resumed it
        QUEUE.forget(visitor_id(), listed.name)
        listed.run.delete()


def _show_curves(history: History) -> None:
    patterns, loss, figures = st.columns(COLUMNS, gap="medium")
    with patterns:
        plot(pattern_curves(history), "patterns", "Accuracy by carry pattern")
    with loss:
        plot(loss_curve(history), "loss", "Training loss")
    with figures, st.container(key="train-figures"):
        latest = history.points[-1] if history.points else None
        st.metric(
            "Validation accuracy",
            f"{latest.accuracy:.1%}" if latest else "–",
            help="On pairs that it never trains on, at the latest check.",
        )
        passed = next((point for point in history.points if point.accuracy > 0.99), None)
        progress = "Finished" if history.finished else f"At step {history.step:,}"
        st.caption(
            f"{progress}. Passed 99% at step {passed.step:,}, after {passed.seconds:.0f} s."
            if passed
            else f"{progress}, and not past 99%."
        )
        st.html(bars(_size_bars(history)))


def _offer_curves(listed: Listed) -> None:
    patterns, loss, _ = st.columns(COLUMNS, gap="medium")
    with patterns:
        offer_chart("patterns", lambda: pattern_curves(listed.history()))
    with loss:
        offer_chart("loss", lambda: loss_curve(listed.history()))


def _size_bars(history: History) -> list[Bar]:
    dense, nonzero = _compiled_size(history.recipe["digits"])
    sizes = (
        ("Trained parameters", history.parameters, history.name),
        (f"Compiled {COMPILED}", dense, COMPILED),
        ("…of which not zero", nonzero, COMPILED),
    )
    most = max(history.parameters, dense)
    return [Bar(label, f"{n:,}", n / most, model_colour(name)) for label, n, name in sizes]


@cache
def _compiled_size(digits: int) -> tuple[int, int]:
    sizes = catalog.calculator(COMPILED).sizes(digits, "+")
    return sizes.parameters, sizes.nonzero_parameters


def compare_runs() -> None:
    chosen = pick_runs()
    live = [job for each in chosen if (job := each.job) and job.state == "running"]
    if live:
        while_live(live[0], partial(_show_overlay, chosen))
    else:
        _show_overlay(chosen)
    for column, measure in zip(st.columns(2, gap="medium"), OVERLAID, strict=True):
        with column:
            offer_chart(f"{measure}-of-runs", partial(_overlay, chosen, measure))
    for each in chosen:
        with refusals(stop=False):
            each.history()
    st.caption("  \n".join(plain(each.label()) for each in chosen))


def _show_overlay(chosen: list[Listed]) -> None:
    for column, measure in zip(st.columns(2, gap="medium"), OVERLAID, strict=True):
        with column:
            plot(_overlay(chosen, measure), f"{measure}-of-runs", f"Each run's {measure}")


def _overlay(chosen: list[Listed], measure: str) -> go.Figure:
    histories = {}
    for each in chosen:
        with suppress(Refusal):  # `compare_runs` tells of it
            histories[each.title] = each.history()
    return overlay(histories, measure)


def question_run() -> None:
    listed = current_run()
    pick_run(listed)
    history, domain = listed.history(), listed.task().domain
    if history.best is None:
        raise Refusal(f"{listed.title} has no checkpoint yet; let it train for a moment.")
    look: dict[str, Any] = {"icon": ":material/edit:", "width": 400}
    example = domain.examples[0]
    typed = linked.text(st.text_input, "Question", "question", example, domain.digits, **look)
    question = catalog.read("trained-adder", domain, {}, typed, MEMORY_CAP)
    with st.spinner("Loading…"):
        (attempt,) = catalog.load(listed.checkpoint).attempt([question])
    with st.container(horizontal=True, gap="large"):
        st.metric("It is given", plain(question.prompt), width="content")
        order = "ones first" if domain.reverse else "ones last"
        st.metric(f"It writes, {order}", plain(attempt.written) or "(nothing)", width="content")
    show_answer(attempt)
    split = dict(question.slices)["split"]
    seen = "is one of its training examples" if split == "train" else "was never trained on"
    st.markdown(
        f"This pair **{seen}**. The answer comes from the run's best checkpoint, at step "
        f"{history.best.step:,}."
    )
    query = {MODEL: AdderTask.name, RUN: listed.name, "question" if listed.run else PROBLEM: typed}
    with st.container(horizontal=True):
        page_link("Inside", "Look inside it", ":material/zoom_in:", **query)
        page_link("Carry", "Probe it for carries", ":material/calculate:", **query)
