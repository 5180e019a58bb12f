"""Breaks a private copy of a model, and shows the harm. Import this only once torch has loaded."""

from functools import partial

import streamlit as st

from explorer.catalog import Settings
from explorer.figures.measured.scores import digit_by_digit, toll_picture
from explorer.refusal import Refusal
from explorer.ui.backend import models
from explorer.ui.backend.damage import Damage, damaged_by, damaged_run, toll_in_worker
from explorer.ui.backend.jobs import QUEUE
from explorer.ui.backend.verification import QUICK_WORK, Change, work_per_problem
from explorer.ui.shell import linked
from explorer.ui.shell.messages import plain, refusals
from explorer.ui.shell.shared_state import shared
from explorer.ui.shell.visitor import visitor_id
from explorer.ui.views.damage_controls import choose_damage
from explorer.ui.views.tokens import plan_of
from explorer.ui.widgets.carry import play
from explorer.ui.widgets.job_status import follow_count, say_if_dropped

MOST_PROBLEMS, FEWEST_PROBLEMS = 200, 20
JOB = "toll"


def show_breaking(settings: Settings, typed: str) -> None:
    try:
        _show_damage(settings, typed)
    except Refusal:
        QUEUE.forget(visitor_id(), JOB)  # its Cancel button is about to go
        raise


def damage_to_verify(settings: Settings) -> tuple[Change, str]:
    """The same controls, for the kinds of damage that are done to weights."""
    try:
        intact = models.run(settings, shared().problem)
    except Refusal:  # the problem only suggests a damage
        intact = models.run(settings, settings.domain.examples[0])
    with st.container(width=420):
        damage, sentence = choose_damage(intact, plan_of(settings), to_text=False)
    return partial(damaged_by, damage), sentence


def _show_damage(settings: Settings, typed: str) -> None:
    with st.spinner("Compiling…"):
        intact = models.run(settings, typed)
    controls, picture = st.columns([4, 7], gap="medium")
    with controls:
        damage, what_to_notice = choose_damage(intact, plan_of(settings))
        with st.spinner("Breaking a copy…"):
            attempt, story = damaged_run(settings, typed, damage)
        st.html(digit_by_digit(attempt, intact.model))
        each = work_per_problem(models.load(settings).parameters, attempt.question)
        _show_accuracy(settings, damage, int(QUICK_WORK / (2 * each)))
    with picture:
        play([story], "damaged-player")
        probes = " The probes, and their scores, are the intact model's." if story.estimated else ""
        st.markdown(plain(what_to_notice + probes))


def _show_accuracy(settings: Settings, damage: Damage, affordable: int) -> None:
    count = max(FEWEST_PROBLEMS, min(MOST_PROBLEMS, affordable))
    visitor, about = visitor_id(), (settings, damage, count)
    job = QUEUE.find(visitor, JOB)
    if job and job.about != about:  # nobody is going to look at it now
        QUEUE.forget(visitor, JOB)
        job = None
    if job and follow_count(job, count, JOB):
        st.html(toll_picture(*job.result))
        return
    say_if_dropped(JOB)
    label, live = f"Score it on {count} problems", bool(job and job.live)
    if linked.pressed(label, f"{JOB}-start", icon=":material/rule:", disabled=live) and not live:
        work = partial(toll_in_worker, settings, damage, count)
        with refusals(stop=False):
            QUEUE.submit(visitor, JOB, work, affordable >= FEWEST_PROBLEMS / 4, about)
            st.rerun()
