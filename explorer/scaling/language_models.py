"""Reads the record of how two pretrained language models did. Loads without torch."""

import json
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from explorer.paths import ASSETS
from explorer.problems.arithmetic.parser import parse_problem
from explorer.runtime.report import Score

RECORD = ASSETS / "experiments" / "language_models.json"


class Transcript(NamedTuple):
    problem: str
    expected: str
    reply: str
    correct: bool


class PromptTrial(NamedTuple):
    name: str  # of the prompt that did best
    text: str
    tried_on: int
    right: dict[str, int]  # by prompt


class LanguageModel(NamedTuple):
    name: str
    parameters: int
    tokens: dict[str, list[str]]  # by number, as it is cut after a space
    sum_prompt: PromptTrial
    story_prompt: PromptTrial
    story_scores: dict[str, Score]
    sums: dict[tuple[str, int], list[Transcript]]  # by operator and width
    stories: list[Transcript]

    @property
    def label(self) -> str:
        return self.name.partition("/")[2]

    def by_width(self, operators: str) -> dict[int, Score]:
        widths = sorted({width for _, width in self.sums})
        return {w: score(t for op in operators for t in self.sums[op, w]) for w in widths}


def score(transcripts: Iterable[Transcript]) -> Score:
    verdicts = [transcript.correct for transcript in transcripts]
    return Score(len(verdicts), sum(verdicts))


@cache
def language_models() -> tuple[LanguageModel, ...]:
    found = []
    for stored in json.loads(RECORD.read_bytes())["models"]:
        sums: dict[tuple[str, int], list[Transcript]] = {}
        for row in stored["sums"]:
            problem = parse_problem(row[0])
            sums.setdefault((problem.operator, problem.width), []).append(Transcript(*row))
        found.append(
            LanguageModel(
                stored["name"],
                stored["parameters"],
                stored["tokens"],
                PromptTrial(**stored["sum_prompt"]),
                PromptTrial(**stored["story_prompt"]),
                {name: Score(**scored) for name, scored in stored["story_scores"].items()},
                sums,
                [Transcript(*row) for row in stored["stories"]],
            )
        )
    return tuple(found)
