"""Two small experiments on a tool-caller that reads shorthand, written to assets/experiments/.

    python benchmarks/word_experiments.py [loss | wording]

Runs are kept under runs/words, so an interrupted experiment goes on where it stopped.
"""

import json
from argparse import ArgumentParser
from functools import cache
from pathlib import Path
from typing import Any

from explorer.paths import ASSETS
from explorer.problems.domain import Question
from explorer.problems.words.stories import Storyteller, Teller
from explorer.problems.words.suites import REWORDINGS, SUITES, held_out_stories
from explorer.runtime.checkpoint import load
from explorer.runtime.verify import verify
from explorer.training.loop import train
from explorer.training.word_results import OWN_WORDING
from explorer.training.words import FEW, ShorthandToolTask

PROBLEMS = 500
EXPERIMENTS = {  # (wording, loss_on)
    "loss": {"answer alone": ("full", "answer"), "every token": ("full", "all")},
    "wording": {"four templates": ("few", "answer"), "full variety": ("full", "answer")},
}


class SmallTask(ShorthandToolTask):
    """Validated on new problems in the wording that it is taught: a random split."""

    @property
    def own_wording(self) -> Teller:
        return Storyteller(FEW) if self.recipe.wording == "few" else SUITES["one step"]

    def validation(self) -> list[Question]:
        return [*map(self.domain.question, held_out_stories(self.own_wording, 200, "validation"))]


SMALL = SmallTask().with_options(
    layers=3,
    hidden_size=64,
    mlp_size=128,
    heads=2,
    steps=1500,
    learning_rate=8e-3,
    warmup=0.03,
    validate_every=250,
    curriculum=200,
    multi_step=0.0,
    distracted=0.0,
    marks=False,
    batch_size=32,
)


@cache
def run(wording: str, loss_on: str, runs: Path) -> dict[str, Any]:
    task, folder = (
        SMALL.with_options(wording=wording, loss_on=loss_on),
        runs / f"{wording}-{loss_on}",
    )
    history, scores = train(task, folder, resume=True), {}
    model = load(folder)
    for name, teller in {
        OWN_WORDING: task.own_wording,
        **{r: SUITES[r] for r in REWORDINGS},
    }.items():
        report = verify(
            model, map(task.domain.question, held_out_stories(teller, PROBLEMS, seed=0))
        )
        scores[name] = {"total": report.total, "correct": report.correct}
    return {
        "recipe": history.recipe,
        "parameters": history.parameters,
        "cpu_seconds": round(history.cpu_seconds),
        "points": [{"step": point.step, "accuracy": point.accuracy} for point in history.points],
        "scores": scores,
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", choices=EXPERIMENTS)
    parser.add_argument("--runs", type=Path, default=Path("runs/words"))
    arguments = parser.parse_args()
    for name in [arguments.name] if arguments.name else EXPERIMENTS:
        results = {
            "format_version": 1,
            "command": f"python benchmarks/word_experiments.py {name}",
            "runs": {label: run(*how, arguments.runs) for label, how in EXPERIMENTS[name].items()},
        }
        path = ASSETS / "experiments" / f"words_{name}.json"
        path.write_text(json.dumps(results, indent=1) + "\n")
        print(f"Wrote {path}")


if __name__ == "__main__":
    main()
