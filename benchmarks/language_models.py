"""Scores two small pretrained language models, and writes assets/experiments/language_models.json.

    python benchmarks/language_models.py [--public "MAWPS test=96=mawps/test.jsonl" ...]

It downloads 800 MB, and takes a few minutes on one thread. Each model gets the prompt with
which it does best on a trial of other problems. A public set is named with the size of its seeded
sample, and only its totals are kept.
"""

import json
from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

from explorer.problems.arithmetic.domains import ArithmeticDomain
from explorer.problems.arithmetic.problem import OPERATORS, Problem
from explorer.problems.arithmetic.sampling import uniform
from explorer.problems.domain import Attempt, Question
from explorer.problems.files import ProblemFile
from explorer.problems.prompts import FOR_STORIES, FOR_SUMS, Prompt
from explorer.problems.words.domains import DirectDomain
from explorer.problems.words.numbers import Numbers
from explorer.problems.words.stories import Storyteller
from explorer.problems.words.suites import held_out_stories
from explorer.runtime import hub, pretrained
from explorer.scaling.language_models import RECORD

MODELS = ("openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct")
WIDTHS, SCORED = (1, 2, 3, 4), 30  # problems for each operator and width
TRIAL_WIDTHS, TRIED = (1, 2), 5
STORIES_SCORED, STORIES_TRIED = 32, 16
# With larger numbers, every prompt scores nothing, and the trial cannot tell them apart.
EASY = Storyteller(("reworded/tuning",), (1,), Numbers((1, 1, 1, 2), largest_dividend=99))
NUMBERS = ("7", "42", "478", "1234", "56088", "123456", "1000000")


def sums() -> tuple[list[Question], list[Question]]:
    """Those to try prompts on, and those to score. Both operands have the full width."""
    rng, domain, tried, scored = Random(0), ArithmeticDomain(max(WIDTHS)), [], []
    for width, operator in product(WIDTHS, OPERATORS):
        pairs = list(dict.fromkeys(uniform(rng, width) for _ in range(200)))
        asked = [domain.question(Problem(left, operator, right)) for left, right in pairs]
        scored += asked[:SCORED]
        tried += asked[SCORED : SCORED + TRIED] if width in TRIAL_WIDTHS else []
    return tried, scored


def stories(teller: Storyteller, count: int) -> list[Question]:
    return list(map(DirectDomain().question, held_out_stories(teller, count, seed=0)))


def attempts(
    model: pretrained.Pretrained, prompt: Prompt, asked: Sequence[Question]
) -> list[Attempt]:
    starts = range(0, len(asked), pretrained.BATCH)
    return [a for i in starts for a in model.attempt(prompt, asked[i : i + pretrained.BATCH])]


def choose_prompt(
    model: pretrained.Pretrained, prompts: Mapping[str, Prompt], asked: Sequence[Question]
) -> tuple[Prompt, dict[str, Any]]:
    """Of equals, the last, whose replies are shortest."""
    right = {name: model.verify(prompt, asked).correct for name, prompt in prompts.items()}
    best = max(reversed(right), key=right.__getitem__)
    print(model.name, right, "of", len(asked), flush=True)
    text = model.given(prompts[best], "PROBLEM")
    return prompts[best], {"name": best, "text": text, "tried_on": len(asked), "right": right}


def transcripts(made: Sequence[Attempt]) -> list[list[Any]]:
    return [[a.question.text, a.question.expected, a.written, a.correct] for a in made]


def record(name: str, public: Mapping[str, list[Question]]) -> dict[str, Any]:
    model = pretrained.load(name, hub.fetch(name))
    tried, scored = sums()
    for_sums, sum_trial = choose_prompt(model, FOR_SUMS, tried)
    for_stories, story_trial = choose_prompt(model, FOR_STORIES, stories(EASY, STORIES_TRIED))
    told = attempts(model, for_stories, stories(Storyteller(steps=(1,)), STORIES_SCORED))
    scores = {"one step": {"total": len(told), "correct": sum(bool(a.correct) for a in told)}}
    for label, asked in public.items():
        scores[label] = {"total": len(asked), "correct": model.verify(for_stories, asked).correct}
    return {
        "name": name,
        "parameters": model.network.num_parameters(),
        "tokens": {number: model.tokens(f" {number}") for number in NUMBERS},
        "sum_prompt": sum_trial,
        "story_prompt": story_trial,
        "story_scores": scores,
        "sums": transcripts(attempts(model, for_sums, scored)),
        "stories": transcripts(told),
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--public", action="append", default=[], metavar="NAME=COUNT=FILE")
    public = {}
    for label, count, file in (given.split("=", 2) for given in parser.parse_args().public):
        rows = list(ProblemFile.open(Path(file), DirectDomain()))
        public[label] = Random(0).sample(rows, int(count))
    models = [record(name, public) for name in MODELS]
    RECORD.write_text(json.dumps({"format_version": 1, "models": models}, indent=1) + "\n")
    print(f"Wrote {RECORD}")


if __name__ == "__main__":
    main()
