"""Train an adder at each width from 1 to 6 digits, for the trained points of the Scaling page.

python benchmarks/adder_widths.py    # writes assets/experiments/adder_widths.json
python benchmarks/adder_widths.py 5 6    # remakes only these widths
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch

from explorer.paths import ASSETS
from explorer.runtime import checkpoint
from explorer.runtime.verify import verify
from explorer.training.adder import AdderTask
from explorer.training.loop import train

OUT = ASSETS / "experiments" / "adder_widths.json"
TESTED = 10_000  # or every test pair, where there are fewer


def measure(digits: int) -> dict[str, Any]:
    task = AdderTask.for_width(digits)
    with tempfile.TemporaryDirectory() as folder:
        history = train(task.with_options(validate_every=200), Path(folder))
        model = checkpoint.load(folder)
    domain = task.domain
    report = verify(model, map(domain.question, domain.problems(domain.split.pooled_test[:TESTED])))
    row = {
        "digits": digits,
        "layers": task.recipe.layers,
        "hidden_size": task.recipe.hidden_size,
        "parameters": history.parameters,
        "examples": domain.train_size,
        "steps": history.step,
        "cpu_seconds": round(history.cpu_seconds, 1),
        "tested": report.total,
        "correct": report.correct,
        "accuracy": report.accuracy,
    }
    print(json.dumps(row), flush=True)
    return row


def main() -> None:
    torch.set_num_threads(1)
    chosen = [int(argument) for argument in sys.argv[1:]]
    kept = json.loads(OUT.read_text())["points"] if chosen and OUT.exists() else []
    points = {point["digits"]: point for point in kept}
    OUT.parent.mkdir(parents=True, exist_ok=True)
    for digits in chosen or range(1, 7):
        points[digits] = measure(digits)
        record = {
            "format_version": 1,
            "method": "One run a width, seed 0, on one thread; scored on test pairs.",
            "points": [points[width] for width in sorted(points)],
        }
        OUT.write_text(json.dumps(record, indent=2) + "\n")


if __name__ == "__main__":
    main()
