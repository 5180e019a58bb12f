"""Three small experiments on `trained-scratchpad`, written to assets/experiments/.

    python benchmarks/school_experiments.py [working] [replay] [size]

Runs are kept under runs/school, so an interrupted experiment goes on where it stopped.
"""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from explorer.paths import ASSETS
from explorer.training.history import History
from explorer.training.loop import train
from explorer.training.school import STAGES, SchoolTask

STEPS = 2000
SMALL = SchoolTask().with_options(
    layers=3,
    hidden_size=64,
    mlp_size=128,
    steps=STEPS,
    learning_rate=8e-3,
    review=1.0,
    validate_every=STEPS,
    validation_size=1600,
)
# Scored at the end of each stage. A level learning rate gives every stage the same chance.
STAGED = {"review": 0.0, "cooldown": 0.0, "learning_rate": 4e-3}
STAGED |= {"validate_every": STEPS // len(STAGES), "validation_size": 800}

EXPERIMENTS: dict[str, dict[str, dict[str, Any]]] = {
    "working": {
        "with working": {},
        "answers only, same problems": {"working": False},
        # A worked example is about five times as long, so this reads no fewer tokens.
        "answers only, 6× as many": {"working": False, "batch_size": 6 * SMALL.recipe.batch_size},
    },
    "replay": {
        "with replay": STAGED,
        "without replay": STAGED | {"replay": 0.0},
    },
    "size": {
        f"width {width}": {"hidden_size": width, "mlp_size": 2 * width}
        for width in (32, 48, 64, 96)
    },
}


def run(options: dict[str, Any], runs: Path) -> History:
    """Experiments that ask for the same recipe share one run."""
    changes = {k: v for k, v in options.items() if v != getattr(SMALL.recipe, k)}
    name = "-".join(["small", *(f"{option}={value}" for option, value in changes.items())])
    return train(SMALL.with_options(**changes), runs / name, resume=True)


def summary(history: History) -> dict[str, Any]:
    return {
        "recipe": history.recipe,
        "parameters": history.parameters,
        "tokens": history.tokens,
        "cpu_seconds": round(history.cpu_seconds),
        "points": [
            {"step": point.step, "accuracy": point.accuracy, "families": point.slices["family"]}
            for point in history.points
        ],
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="EXPERIMENT", help=", ".join(EXPERIMENTS))
    parser.add_argument("--runs", type=Path, default=Path("runs/school"))
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(EXPERIMENTS):
        parser.error(f"there is no experiment {min(unknown)}; choose from {', '.join(EXPERIMENTS)}")
    for name in arguments.names or EXPERIMENTS:
        results = {
            "format_version": 1,
            "command": f"python benchmarks/school_experiments.py {name}",
            "runs": {
                label: summary(run(options, arguments.runs))
                for label, options in EXPERIMENTS[name].items()
            },
        }
        path = ASSETS / "experiments" / f"school_{name}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(results, indent=1) + "\n")
        print(f"Wrote {path}")


if __name__ == "__main__":
    main()
