"""A verification as a background job: what it costs, and what the worker sends back."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias

from explorer.catalog import Settings
from explorer.problems.domain import Question
from explorer.problems.files import RowNote
from explorer.problems.selection import Selection
from explorer.refusal import Refusal
from explorer.runtime.report import Report, spreadsheet_csv
from explorer.ui.backend import models
from explorer.ui.backend.worker import Tell

if TYPE_CHECKING:
    from explorer.runtime.model import Model

Change: TypeAlias = Callable[["Model"], "Model"]  # picklable, and applied in the worker

# Work is counted in multiplications, of which one core does some 10^10 a second.
QUICK_WORK = 1e11
MOST_WORK = 1e14
QUICK_SANDBOXED = 1_000  # problems whose true answers a visitor's own program may have to give
FEWEST_PARAMETERS = 100_000  # below this, the time goes to Python and not to the weights
ROWS_SHOWN = 200


class Cancelled(Exception):
    pass


@dataclass(frozen=True)
class Verified:
    """Long lists are cut short in the report, and whole in the files, which take less memory."""

    report: Report
    skipped: int
    file_errors: int
    failures_csv: bytes
    notes_csv: bytes


def work_per_problem(parameters: int, question: Question) -> int:
    return max(parameters, FEWEST_PARAMETERS) * len(question.prompt + (question.draft or ""))


def is_quick(settings: Settings, selection: Selection) -> bool:
    """Which lane the job takes. One that would hold the line for hours is refused."""
    parameters = models.choose(settings).parameters
    each = max(work_per_problem(parameters, typical) for typical in settings.domain.sample(10, 0))
    if each * len(selection) > MOST_WORK:
        raise Refusal(
            f"{len(selection):,} problems would keep everyone else waiting for too long on a model "
            f"of this size; verify at most {int(MOST_WORK / each):,} here, or use carrylab verify."
        )
    asks_sandbox = not settings.entry.is_listed and len(selection) > QUICK_SANDBOXED
    return each * len(selection) <= QUICK_WORK and not asks_sandbox


def verify_in_worker(
    settings: Settings, selection: Selection, change: Change | None, tell: Tell
) -> Verified | None:
    from explorer.runtime.verify import verify

    def progress(done: int) -> None:
        if tell(done):
            raise Cancelled

    model = models.choose(settings).load()
    try:
        progress(0)
        report = verify(change(model) if change else model, selection, progress)
    except Cancelled:
        return None
    notes = sorted([*report.skipped_rows, *report.file_errors])
    short = replace(
        report,
        failures=report.failures[:ROWS_SHOWN],
        skipped_rows=report.skipped_rows[:ROWS_SHOWN],
        file_errors=report.file_errors[:ROWS_SHOWN],
    )
    notes_csv = spreadsheet_csv(RowNote._fields, notes)
    return Verified(
        short, report.skipped, len(report.file_errors), report.failures_csv(), notes_csv
    )
