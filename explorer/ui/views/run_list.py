"""The runs that a visitor can look at: their own, and the one that made the shipped adder."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st

from explorer import catalog
from explorer.refusal import Refusal
from explorer.training.adder import AdderRecipe, AdderTask
from explorer.training.history import History
from explorer.ui.backend.jobs import QUEUE, Job
from explorer.ui.backend.runs import StoredRun, runs_of
from explorer.ui.shell import linked
from explorer.ui.shell.messages import plain
from explorer.ui.shell.visitor import visitor_id

RUN = "run"  # in the link


@dataclass(frozen=True)
class Listed:
    visitor: str
    name: str
    checkpoint: Path
    run: StoredRun | None = None  # None for the shipped adder

    @property
    def title(self) -> str:
        return f"Run {self.run.number}" if self.run else "Shipped adder"

    @property
    def job(self) -> Job | None:
        return QUEUE.find(self.visitor, self.name)

    def task(self) -> AdderTask:
        return self.run.task() if self.run else AdderTask(AdderRecipe(**self.history().recipe))

    def history(self) -> History:
        job = self.job
        if job and job.live and isinstance(job.progress, History):
            return job.progress
        return self.run.history() if self.run else History.read(self.checkpoint)

    def label(self) -> str:
        try:
            task = self.task()
        except Refusal:
            return f"{self.title}: unreadable"
        recipe = task.recipe
        return (
            f"{self.title}: {recipe.digits}-digit, {'reversed' if recipe.reverse else 'plain'}, "
            f"{task.parameters:,} parameters, {task.domain.train_size:,} examples, "
            f"seed {recipe.seed}"
        )


def _listed_runs() -> dict[str, Listed]:
    """By name, the latest first."""
    visitor = visitor_id()
    listed = [Listed(visitor, run.name, run.checkpoint, run) for run in runs_of(visitor)]
    with suppress(Refusal):  # one can train without it
        listed.append(Listed(visitor, AdderTask.name, catalog.shipped_folder(AdderTask.name)))
    return {each.name: each for each in listed}


def current_run() -> Listed:
    """The one that the link names, or else the latest."""
    listed = _listed_runs()
    if not listed:
        raise Refusal("There are no runs yet; click Train to make one.")
    return listed[linked.chosen(RUN, list(listed)) or next(iter(listed))]


def pick_run(shown: Listed) -> None:
    """Draws the choice that `current_run` reads."""
    labels = {name: each.label() for name, each in _listed_runs().items()}
    labels.setdefault(shown.name, shown.title)  # another tab may have just deleted it
    look: dict[str, Any] = {"label_visibility": "collapsed", "filter_mode": None}
    linked.choice(st.selectbox, "Run", RUN, labels, shown.name, labels.__getitem__, **look)


def pick_runs() -> list[Listed]:
    listed = _listed_runs()
    names = linked.several(
        st.pills,
        "Runs to overlay",
        "runs",
        listed,
        listed,
        lambda name: plain(listed[name].title),
        label_visibility="collapsed",
    )
    return [listed[name] for name in names]
