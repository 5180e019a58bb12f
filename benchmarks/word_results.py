"""Scores the shipped word models, and writes results.json beside their weights.

    python benchmarks/word_results.py [MODEL] [--public "MAWPS test=mawps/test.jsonl" ...]

Of a public set only the totals are kept. One that is not named keeps the totals that it had.
"""

import json
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from explorer import catalog
from explorer.paths import SHIPPED_MODELS
from explorer.problems.domain import Question
from explorer.problems.files import ProblemFile
from explorer.problems.words.domains import WordDomain
from explorer.problems.words.spellings import PICKED, SPELLINGS, spelt
from explorer.problems.words.suites import (
    SEVERAL_QUESTIONS,
    SUITES,
    held_out_stories,
    several_questions,
)
from explorer.runtime.model import Model
from explorer.runtime.verify import verify
from explorer.training.word_results import MODELS

PROBLEMS = 2000
BEYOND_DIRECT = 500  # word-direct was taught small numbers only; the other sets just show that
FAILURES_KEPT = 25
EACH_SLICE = 200
LENGTHS = (40, 60, 80, 100, 120, 150, 200)
SMALL_TALK = (
    "The wind|A neighbour|The radio|Everybody|The old clock|A stray cat|The postman|Thunder",
    "was noisy|seemed restless|had been quiet|made a fuss|could be heard|did not bother anybody",
    "all along the lane|for a while|as it so often did|behind the church|until dusk|in the rain",
)


def scored(model: Model, questions: Iterable[Question]) -> dict[str, Any]:
    report = verify(model, questions)
    kept = {key: report.results()[key] for key in ("total", "correct", "slices", "findings")}
    failures = [[q.text, q.expected, written] for q, written, _ in report.failures[:FAILURES_KEPT]]
    return kept | {"failures": failures}


def sets_for(domain: WordDomain) -> Iterator[tuple[str, Iterable[Question]]]:
    for name, teller in SUITES.items():
        beyond = not domain.uses_tool and teller is not domain.teller
        stories = held_out_stories(teller, BEYOND_DIRECT if beyond else PROBLEMS, seed=0)
        yield name, map(domain.question, stories)
    yield SEVERAL_QUESTIONS, map(domain.question, several_questions())
    if domain.uses_tool:
        yield "spellings", by_spelling(domain)
        yield "long stories", by_length(domain)


def by_spelling(domain: WordDomain) -> Iterator[Question]:
    for way in (*SPELLINGS, *PICKED):
        for story in islice(spelt(way, seed=0), EACH_SLICE):
            yield domain.question(story)._replace(slices=(("spelling", way),))


def by_length(domain: WordDomain) -> Iterator[Question]:
    """One-step stories, drawn out with small talk until their outlines pass each length."""
    rng = Random(0)
    for length in LENGTHS:
        for story in held_out_stories(SUITES["one step"], EACH_SLICE, seed=0):
            sentences = story.text.split(". ")
            while len(domain.prompt(". ".join(sentences)).split()) < length - 5:
                sentences.insert(rng.randrange(len(sentences)), small_talk(rng))
            question = domain.question(story._replace(text=". ".join(sentences)))
            yield question._replace(slices=(("tokens", str(length)),))


def small_talk(rng: Random) -> str:
    return " ".join(rng.choice(part.split("|")) for part in SMALL_TALK)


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
        assert isinstance(model.domain, WordDomain)
        sets = json.loads(path.read_bytes())["sets"] if path.exists() else {}
        sets |= {label: scored(model, questions) for label, questions in sets_for(model.domain)}
        for label, _, file in (public.partition("=") for public in arguments.public):
            sets[label] = on_public_file(model, Path(file))
        path.write_text(json.dumps({"format_version": 1, "sets": sets}, indent=1) + "\n")
        for label, found in sets.items():
            print(f"{name}, {label}: {found['correct']} of {found['total']}")


if __name__ == "__main__":
    main()
