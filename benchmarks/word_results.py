"""Scores the shipped word models, and writes results.json beside their weights.

    python benchmarks/word_results.py [MODEL] [--public "MAWPS test=mawps/test.jsonl" ...]

Of a public set only the totals are kept. One that is not named keeps the totals that it had.
"""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from explorer import catalog
from explorer.paths import SHIPPED_MODELS
from explorer.problems.files import ProblemFile
from explorer.problems.words.domains import WordDomain
from explorer.problems.words.suites import SUITES, held_out_stories
from explorer.runtime.model import Model
from explorer.runtime.verify import verify
from explorer.training.word_results import DIRECT, MODELS

PROBLEMS = 2000
BEYOND_DIRECT = 500  # word-direct was taught small numbers only; the other sets just show that
FAILURES_KEPT = 25


def on_suite(model: Model, name: str) -> dict[str, Any]:
    assert isinstance(model.domain, WordDomain)
    beyond = model.name == DIRECT and SUITES[name] is not model.domain.teller
    stories = held_out_stories(SUITES[name], BEYOND_DIRECT if beyond else PROBLEMS, seed=0)
    report = verify(model, map(model.domain.question, stories))
    kept = {key: report.results()[key] for key in ("total", "correct", "slices", "findings")}
    failures = [[q.text, q.expected, written] for q, written, _ in report.failures[:FAILURES_KEPT]]
    return kept | {"failures": failures}


def on_public_file(model: Model, path: Path) -> dict[str, Any]:
    """A row that the model refuses counts as wrong."""
    report = verify(model, ProblemFile.open(path, model.domain))
    total = report.total + report.skipped
    return {"total": total, "correct": report.correct, "refused": report.skipped}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", choices=MODELS)
    parser.add_argument("--public", action="append", default=[], metavar="NAME=FILE")
    arguments = parser.parse_args()
    for name in [arguments.model] if arguments.model else MODELS:
        model, path = catalog.load(name), SHIPPED_MODELS / name / "results.json"
        sets = json.loads(path.read_bytes())["sets"] if path.exists() else {}
        sets |= {suite: on_suite(model, suite) for suite in SUITES}
        for label, _, file in (public.partition("=") for public in arguments.public):
            sets[label] = on_public_file(model, Path(file))
        path.write_text(json.dumps({"format_version": 1, "sets": sets}, indent=1) + "\n")
        for label, found in sets.items():
            print(f"{name}, {label}: {found['correct']} of {found['total']}")


if __name__ == "__main__":
    main()
