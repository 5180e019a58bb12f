"""What a verification found, as plain data and as files. No torch."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from explorer.problems.domain import Attempt
from explorer.problems.files import FileSummary, RowNote
from explorer.runtime.folders import staged

FORMAT_VERSION = 1


class Score(NamedTuple):
    total: int
    correct: int

    @property
    def accuracy(self) -> float:
        return self.correct / self.total


@dataclass(frozen=True)
class Report:
    model: str
    total: int
    correct: int
    seconds: float
    slices: dict[str, dict[str, Score]]  # slices["operator"]["+"]
    findings: dict[str, float]
    failures: tuple[Attempt, ...]  # the first ones; `wrong` counts them all
    skipped_rows: tuple[RowNote, ...] = ()
    file_errors: tuple[RowNote, ...] = ()
    file: FileSummary | None = None
    prompt: str | None = None  # what a pretrained model was given, around the word PROBLEM

    @property
    def wrong(self) -> int:
        return self.total - self.correct

    @property
    def skipped(self) -> int:
        return len(self.skipped_rows)

    @property
    def accuracy(self) -> float:
        return self.correct / self.total if self.total else 0.0

    def results(self) -> dict[str, Any]:
        """The contents of `results.json`."""
        return {
            "format_version": FORMAT_VERSION,
            "model": self.model,
            "total": self.total,
            "correct": self.correct,
            "skipped": self.skipped,
            "seconds": round(self.seconds, 3),
            "slices": {
                name: {label: score._asdict() for label, score in scores.items()}
                for name, scores in self.slices.items()
            },
            "findings": self.findings,
            "failures_listed": len(self.failures),
            "skipped_rows": [note._asdict() for note in self.skipped_rows],
            "file_errors": [note._asdict() for note in self.file_errors],
            "file": self.file.results() if self.file else None,
            "prompt": self.prompt,
        }

    def failures_csv(self) -> bytes:
        rows = (
            (question.text, question.expected, answer, question.prompt + written)
            for question, written, answer in self.failures
        )
        return spreadsheet_csv(("problem", "expected", "model_answer", "transcript"), rows)

    def write(self, folder: Path, force: bool = False) -> None:
        with staged(folder, force, marker="results.json") as new:
            (new / "results.json").write_text(json.dumps(self.results(), indent=2) + "\n")
            (new / "failures.csv").write_bytes(self.failures_csv())


def spreadsheet_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A CSV file that Excel opens as it was written."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    for row in rows:
        writer.writerow(spreadsheet_cell(cell) if isinstance(cell, str) else cell for cell in row)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def spreadsheet_cell(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run, round or take for a date.

    >>> [spreadsheet_cell(cell) for cell in ("=1+1", "12-4", "0970", "-33", "12+4")]
    ["'=1+1", "'12-4", "'0970", '-33', '12+4']
    """
    if re.fullmatch(r"0|-?[1-9][0-9]{0,14}", cell):
        return cell
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return "'" + cell if is_formula or re.fullmatch(r"[0-9]+([-/ ]+[0-9]+){0,2}", cell) else cell
