"""Verifies a sample, a whole domain or a file in the background, and shows what was found."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from explorer.catalog import Settings
from explorer.figures.measured.scores import percent, slice_tiles
from explorer.problems.files import ProblemFile, RowNote
from explorer.problems.selection import MAX_QUESTIONS, Everything, Sample, Selection
from explorer.refusal import Refusal
from explorer.ui.backend.jobs import QUEUE
from explorer.ui.backend.verification import (
    ROWS_SHOWN,
    Change,
    Verified,
    is_quick,
    verify_in_worker,
)
from explorer.ui.shell.messages import plain, refusals
from explorer.ui.shell.visitor import visitor_id
from explorer.ui.widgets.downloads import offer_file
from explorer.ui.widgets.job_status import follow_count

SAMPLE, EVERYTHING, FILE = SOURCES = ("A sample", "Every problem", "A file")


def verify_panel(
    settings: Settings, key: str, sources: Sequence[str] = SOURCES, change: Change | None = None
) -> None:
    """The whole panel. `key` names the visitor's job, and starts the keys of its widgets."""
    job = QUEUE.find(visitor_id(), key)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = sources[0]
        if len(sources) > 1:
            source = st.segmented_control(
                "What to verify",
                sources,
                default=source,
                required=True,
                key=f"{key}-source",
                size="large",
                persist_state="session",
            )
        select = _selection_widgets(settings, source, key)
        clicked = st.button(
            "Verify",
            key=f"{key}-start",
            type="primary",
            icon=":material/play_arrow:",
            disabled=select is None or bool(job and job.live),
        )
    if clicked and select:
        with refusals(stop=False):
            _start(settings, select(), key, change)
            st.rerun()
    _show_job(key)


def _start(settings: Settings, selection: Selection, key: str, change: Change | None) -> None:
    work = partial(verify_in_worker, settings, selection, change)
    about = _title(settings, selection), len(selection)
    QUEUE.submit(visitor_id(), key, work, is_quick(settings, selection), about)


def _show_job(key: str) -> None:
    """The visitor's latest job under this key, if there is one."""
    if job := QUEUE.find(visitor_id(), key):
        title, total = job.about
        st.markdown(f"**{plain(title)}**")
        if follow_count(job, total, key):
            _show_outcome(job.result, key)


def _selection_widgets(settings: Settings, source: str, key: str) -> Callable[[], Selection] | None:
    """What Verify would run. A file is only read at the click."""
    domain = settings.domain
    if source == SAMPLE:
        number = partial(st.number_input, persist_state="session", width=150)
        count = number("Problems", 1, MAX_QUESTIONS, 500, step=500, key=f"{key}-count")
        seed = number("Seed", 0, 2**32 - 1, 0, key=f"{key}-seed")
        return partial(Sample, domain, count, seed)
    if source == FILE:
        file = st.file_uploader(
            "Problem file",
            key=f"{key}-file",
            width=400,
            help="Text with one problem a line, or CSV, TSV or JSON Lines with a `problem` "
            "column. Answers are optional for arithmetic.",
        )
        return (lambda: ProblemFile(file.getvalue(), file.name, domain)) if file else None
    try:
        everything = Everything(domain)
    except Refusal:
        st.caption(
            f"There are more than {MAX_QUESTIONS:,} problems; choose a sample, or fewer digits.",
            width="content",
        )
        return None
    st.caption(f"All {len(everything):,} of them.", width="content")
    return lambda: everything


def _title(settings: Settings, selection: Selection) -> str:
    model = settings.name
    if settings.is_compiled:
        model += f" at width {settings.size} ({' '.join(str(settings.values['ops']))})"
    if isinstance(selection, Sample):
        return f"{model} on a sample of {selection.count:,}, seed {selection.seed}"
    return f"{model} on {selection.name if isinstance(selection, ProblemFile) else 'every problem'}"


def _show_outcome(outcome: Verified, key: str) -> None:
    report = outcome.report
    figures = {
        "Accuracy": percent(report.correct, report.total),
        "Right": f"{report.correct:,} of {report.total:,}",
        "Wrong": f"{report.wrong:,}",
        **({"Rows skipped": f"{outcome.skipped:,}"} if outcome.skipped else {}),
        **({"Errors in the file": f"{outcome.file_errors:,}"} if outcome.file_errors else {}),
        **{name.capitalize(): f"{round(value, 3):,}" for name, value in report.findings.items()},
        "Time": f"{report.seconds:,.1f} s",
    }
    with st.container(horizontal=True, gap="medium", vertical_alignment="center", key=f"{key}-sum"):
        for label, figure in figures.items():
            st.metric(label, figure, width="content")
        label = "Download the failures"
        offer_file(label, "failures.csv", lambda: outcome.failures_csv, disabled=not report.wrong)

    if notes := sorted([*report.skipped_rows, *report.file_errors])[:ROWS_SHOWN]:
        count = outcome.skipped + outcome.file_errors
        with st.expander(f"Rows that were skipped, or whose answer is wrong ({count:,})", True):
            st.dataframe([_row(note) for note in notes], height=min(38 + 35 * len(notes), 180))
            offer_file("Download all these rows", "rows.csv", lambda: outcome.notes_csv)
    st.html(slice_tiles(report.slices))
    if report.failures:
        st.markdown(f"**The first {len(report.failures):,} failures**")
        st.dataframe(
            [
                {"Problem": q.text, "True answer": q.expected, "Answer": answer, "Written": written}
                for q, written, answer in report.failures
            ]
        )


def _row(note: RowNote) -> dict[str, object]:
    return {"Line": note.line, "Text": note.text, "Reason": note.reason}
