"""Reads the measurements that ship with `trained-scratchpad`. Loads without torch."""

import csv
import json
from functools import cache
from typing import NamedTuple

from explorer.paths import ASSETS, SHIPPED_MODELS
from explorer.runtime.report import Score
from explorer.training.school import SchoolTask

FOLDER = SHIPPED_MODELS / SchoolTask.name


class SchoolTrial(NamedTuple):
    """One small model of an experiment. The lists have an entry for each validation."""

    parameters: int
    tokens: int
    accuracy: list[float]
    families: list[dict[str, float]]


class SchoolExperiment(NamedTuple):
    command: str
    runs: dict[str, SchoolTrial]


@cache
def experiment(name: str) -> SchoolExperiment:
    stored = json.loads((ASSETS / "experiments" / f"school_{name}.json").read_bytes())
    runs = {
        label: SchoolTrial(
            run["parameters"],
            run["tokens"],
            [point["accuracy"] for point in run["points"]],
            [point["families"] for point in run["points"]],
        )
        for label, run in stored["runs"].items()
    }
    return SchoolExperiment(stored["command"], runs)


@cache
def held_out_scores(slice_name: str) -> dict[str, Score]:
    """By "family" or by "length", as `carrylab verify` found them."""
    slices = json.loads((FOLDER / "results.json").read_bytes())["slices"]
    return {label: Score(**score) for label, score in slices[slice_name].items()}


@cache
def known_mistakes() -> list[str]:
    """The held-out problems that the shipped weights got wrong."""
    with (FOLDER / "failures.csv").open(encoding="utf-8-sig", newline="") as file:
        return [row["problem"].removeprefix("'") for row in csv.DictReader(file)]
