"""Verifies a sample, a whole domain or a file in the background, and shows what was found."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from explorer.catalog import Settings, advice
from explorer.figures.measured.scores import percent, slice_tiles
from explorer.problems.files import FORMATS, ProblemFile, RowNote
from explorer.problems.selection import MAX_QUESTIONS, Everything, Sample, Selection
from explorer.problems.words.findings import SHARES
from explorer.refusal import Refusal
from explorer.ui.backend.jobs import QUEUE
from explorer.ui.backend.models import MEMORY_CAP
from explorer.ui.backend.verification import (
    ROWS_SHOWN,
    Change,
    Verified,
    is_quick,
    verify_in_worker,
)
from explorer.ui.shell import linked
from explorer.ui.shell.messages import plain, refusals
from explorer.ui.shell.visitor import visitor_id
from explorer.ui.widgets.downloads import offer_file
from explorer.ui.widgets.job_status import follow_count, say_if_dropped

SAMPLE, EVERYTHING, FILE = SOURCES = ("A sample", "Every problem", "A file")


def verify_panel(
    settings: Settings,
    key: str,
    sources: Sequence[str] = SOURCES,
    change: Callable[[], tuple[Change, str] | None] = lambda: None,
    worded: Callable[[str], str] = str,
) -> None:
    """The whole panel. `key` names the visitor's job, and starts the keys of its widgets.

    `change` may draw controls, and gives what is done to the model first, with a sentence on it.
    `worded` puts what a model wrote into words.
    """
    visitor = visitor_id()
    job = QUEUE.find(visitor, key)
    live, select, changed = bool(job and job.live), None, None
    row, below = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    with refusals(stop=False, within=below):  # and a job that is under way can still be cancelled
        with row:
            source = sources[0]
            if len(sources) > 1:
                source = linked.choice(
                    st.segmented_control, "What to verify", "source", sources, size="large"
                )
            selectable = _selection_widgets(settings, source, key)
        with below:
            changed = change()
        select = selectable
    with row:
        # A number that is refused does not disable it, or the click that mends one would be lost.
        unready = live or (source != SAMPLE and not select)
        look: dict[str, Any] = {"type": "primary", "icon": ":material/play_arrow:"}
        clicked = linked.pressed("Verify", f"{key}-start", disabled=unready, **look)
    if clicked and not live:
        QUEUE.forget(visitor, key)  # so that a refusal never stands above an older score
        if select:
            with refusals(stop=False, within=below):
                _start(visitor, settings, select(), key, changed)
                st.rerun()
    _show_job(key, worded)


def _start(
    visitor: str,
    settings: Settings,
    selection: Selection,
    key: str,
    changed: tuple[Change, str] | None,
) -> None:
    change, note = changed or (None, "")
    work = partial(verify_in_worker, settings, selection, change)
    about = _title(settings, selection), note, len(selection)
    QUEUE.submit(visitor, key, work, is_quick(settings, selection), about)


def _show_job(key: str, worded: Callable[[str], str]) -> None:
    """The visitor's latest job under this key, if there is one."""
    say_if_dropped(key)
    if job := QUEUE.find(visitor_id(), key):
        title, note, total = job.about
        st.markdown(f"**{plain(title)}**  \n{plain(note)}")
        if follow_count(job, total, key):
            _show_outcome(job.result, key, worded)


def _forget_score(key: str) -> None:
    job = QUEUE.find(visitor_id(), key)
    if job and not job.live:
        QUEUE.forget(visitor_id(), key)


def _selection_widgets(settings: Settings, source: str, key: str) -> Callable[[], Selection] | None:
    """What Verify would run. A file is only read at the click."""
    domain = settings.domain
    if source == SAMPLE:
        count = linked.number("Problems", "count", 1, MAX_QUESTIONS, 500, step=500, width=150)
        seed = linked.number("Seed", "seed", 0, 2**32 - 1, 0, width=150)
        return partial(Sample, domain, count, seed)
    if source == FILE:
        file = st.file_uploader(
            "Problem file",
            key=f"{key}-file",
            on_change=partial(_forget_score, key),
            width=400,
            help=f"One problem a row, as {FORMATS}. A column headed `answer` holds the keys, "
            "which only word problems need.",
        )
        advise = partial(advice, settings.name, domain, settings.values, memory_cap=MEMORY_CAP)
        return (lambda: ProblemFile(file.getvalue(), file.name, domain, advise)) if file else None
    try:
        everything = Everything(domain)
    except Refusal:
        st.caption(
            "There are too many to list; choose a sample, or a smaller size.",
            width="content",
        )
        return None
    st.caption(f"All {len(everything):,} of them.", width="content")
    return lambda: everything


def _title(settings: Settings, selection: Selection) -> str:
    model = settings.name
    if program := settings.entry.program:
        size, *options = settings.values.values()
        model = program.at(size) + (f" ({', '.join(map(str, options))})" if options else "")
    if isinstance(selection, Sample):
        return f"{model} on a sample of {selection.count:,}, seed {selection.seed}"
    return f"{model} on {selection.name if isinstance(selection, ProblemFile) else 'every problem'}"


def _show_outcome(outcome: Verified, key: str, worded: Callable[[str], str]) -> None:
    report = outcome.report
    figures = {
        "Accuracy": percent(report.correct, report.total),
        "Right": f"{report.correct:,} of {report.total:,}",
        "Wrong": f"{report.wrong:,}",
        **({"Rows skipped": f"{outcome.skipped:,}"} if outcome.skipped else {}),
        **({"Errors in the file": f"{outcome.file_errors:,}"} if outcome.file_errors else {}),
        **{
            name.capitalize(): _finding(name, value, report.total)
            for name, value in report.findings.items()
        },
        "Time": f"{report.seconds:,.1f} s",
    }
    with st.container(horizontal=True, gap="medium", vertical_alignment="center", key=f"{key}-sum"):
        for label, figure in figures.items():
            st.metric(label, figure, width="content")
        label = "Download the failures"
        offer_file(label, "failures.csv", lambda: outcome.failures_csv, disabled=not report.wrong)

    if report.file:
        st.caption(plain(" ".join(report.file.sentences())))
    if notes := sorted([*report.skipped_rows, *report.file_errors])[:ROWS_SHOWN]:
        count = outcome.skipped + outcome.file_errors
        with st.expander(f"Rows that were skipped, or whose answer is wrong ({count:,})", True):
            st.dataframe([_row(note) for note in notes], height=min(38 + 35 * len(notes), 180))
            offer_file("Download all these rows", "rows.csv", lambda: outcome.notes_csv)
    st.html(slice_tiles(report.slices))
    if report.failures:
        shown = len(report.failures)
        which = f"The first {shown:,} failures" if shown < report.wrong else "Every failure"
        st.markdown(f"**{which}**")
        st.dataframe(
            [
                {
                    "Problem": q.text,
                    "True answer": q.expected,
                    "Answer": answer,
                    "Written": worded(written),
                }
                for q, written, answer in report.failures
            ]
        )


def _finding(name: str, value: float, total: int) -> str:
    if name in SHARES:
        return percent(round(value * total), total)
    return f"{round(value, 3):,}".removesuffix(".0")


def _row(note: RowNote) -> dict[str, object]:
    return {"Place": note.place, "Text": note.text, "Reason": note.reason}
