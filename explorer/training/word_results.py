"""Reads the measurements that ship with the word models. Loads without torch."""

import json
from functools import cache
from typing import Any, NamedTuple

from explorer.paths import ASSETS, SHIPPED_MODELS
from explorer.runtime.report import Score
from explorer.training.word_tool import WordToolTask
from explorer.training.words import WordDirectTask

MODELS = DIRECT, TOOL = WordDirectTask.name, WordToolTask.name
REAL_PROBLEMS = "MAWPS test"
OWN_WORDING = "own wording"  # in an experiment: held-out problems in the wording that was taught


class Failure(NamedTuple):
    problem: str
    expected: str
    written: str


class Measured(NamedTuple):
    """One model on one set of problems."""

    score: Score
    slices: dict[str, dict[str, Score]]
    findings: dict[str, float]
    failures: list[Failure]  # the first few, and none from a public set


class WordTrial(NamedTuple):
    """One small model of an experiment."""

    curve: dict[int, float]  # accuracy by step
    scores: dict[str, Score]  # by set, at the end


class WordExperiment(NamedTuple):
    command: str
    runs: dict[str, WordTrial]


@cache
def results(model: str) -> dict[str, Measured]:
    """By the name of the set."""
    stored = json.loads((SHIPPED_MODELS / model / "results.json").read_bytes())
    return {
        name: Measured(
            Score(found["total"], found["correct"]),
            {key: _scores(labels) for key, labels in found.get("slices", {}).items()},
            found.get("findings", {}),
            [Failure(*failure) for failure in found.get("failures", [])],
        )
        for name, found in stored["sets"].items()
    }


@cache
def experiment(name: str) -> WordExperiment:
    stored = json.loads((ASSETS / "experiments" / f"words_{name}.json").read_bytes())
    runs = {
        label: WordTrial({p["step"]: p["accuracy"] for p in run["points"]}, _scores(run["scores"]))
        for label, run in stored["runs"].items()
    }
    return WordExperiment(stored["command"], runs)


def _scores(stored: dict[str, Any]) -> dict[str, Score]:
    return {label: Score(**score) for label, score in stored.items()}
