"""Shows a background job: its place in line, its progress, and how it ended."""

import time
from collections.abc import Callable

import streamlit as st

from explorer.ui.backend.jobs import QUEUE, Job
from explorer.ui.shell.link import link
from explorer.ui.shell.messages import show_refusal
from explorer.ui.shell.visitor import visitor_id

POLL_SECONDS = 1.0


def while_live(job: Job, draw: Callable[[], None]) -> None:
    """Redraw every second, and run the page again when the job ends or a choice is made."""

    @st.fragment(run_every=POLL_SECONDS / 2 if job.quick else POLL_SECONDS)
    def poll() -> None:
        if link().listen() or not job.live:
            st.rerun()
        draw()

    poll()


def show_progress(job: Job, done: int, total: int, unit: str, key: str, stop: str) -> None:
    """A bar, and a button labelled `stop`."""
    with st.container(horizontal=True, vertical_alignment="center", key=f"{key}-progress"):
        st.progress(min(1.0, done / total), _status(job, done, total, unit))
        st.container(key=f"{key}-cancel", width="content").button(
            stop,
            key=f"stop-{id(job)}",  # a late click must not stop the next job
            icon=":material/stop:",
            on_click=QUEUE.cancel,
            args=(job,),
            disabled=job.stopping,
        )


def follow_count(job: Job, total: int, key: str) -> bool:
    """For work that tells how many problems are done. True once there is a result to show."""
    state = job.state
    if state == "failed":
        show_refusal(job.error)
    elif state == "cancelled":
        st.info(f"Cancelled after {job.progress or 0:,} of {total:,} problems.")
    elif state != "done":
        while_live(
            job, lambda: show_progress(job, job.progress or 0, total, "problems", key, "Cancel")
        )
    return state == "done"


def say_if_dropped(key: str) -> None:
    if QUEUE.was_dropped(visitor_id(), key):
        st.warning("The server was restarted before your last check had finished; start it again.")


def _status(job: Job, done: int, total: int, unit: str) -> str:
    if job.stopping:
        return "Stopping…"
    if ahead := QUEUE.ahead_of(job):
        return f"Waiting in line: {ahead} {'job is' if ahead == 1 else 'jobs are'} ahead of yours."
    if job.progress is None:
        return "Starting…"
    return f"{done:,} of {total:,} {unit}, {time.monotonic() - job.started:,.0f} s so far"
