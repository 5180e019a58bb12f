"""Train the default adder on five seeds, verify each on every sum, and time a plain baseline.

python benchmarks/train_adder.py           # writes assets/experiments/adder_seeds.json
python benchmarks/train_adder.py --ship    # also replaces the shipped weights with seed 0's
"""

import argparse
import json
import os
import platform
import shutil
import tempfile
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from explorer.paths import ASSETS, SHIPPED_MODELS
from explorer.runtime import checkpoint
from explorer.runtime.model import Model
from explorer.runtime.verify import verify
from explorer.training.adder import AdderTask
from explorer.training.history import HISTORY_FILE
from explorer.training.loop import train

# The usual way: AdamW, and every training pair as likely as any other.
PLAIN = {
    "optimizer": "adamw",
    "learning_rate": 5e-3,
    "zero_weight": 1.0,
    "batch_size": 128,
    "steps": 3000,
}
GENERATED = 20_000  # sums that the baseline for verifying answers token by token


def measure(task: AdderTask, threads: int, ship: bool = False) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        torch.set_num_threads(1)  # so small a model gains nothing from more
        history = train(task, folder)
        model = checkpoint.load(folder)
        torch.set_num_threads(threads)
        report = verify(model, model.domain.every())
        if ship:
            shipped = SHIPPED_MODELS / task.name
            checkpoint.save(model, shipped, force=True)
            shutil.copy(folder / HISTORY_FILE, shipped)
            (shipped / "results.json").write_text(json.dumps(report.results(), indent=2) + "\n")
    passed = next((point for point in history.points if point.accuracy > 0.99), None)
    row = {
        "seed": task.recipe.seed,
        "total": report.total,
        "correct": report.correct,
        "wrong_by_split": {k: s.total - s.correct for k, s in report.slices["split"].items()},
        "first_failures": [failure.question.text for failure in report.failures[:10]],
        "steps_to_99_percent": passed and passed.step,
        "seconds_to_99_percent": passed and round(passed.seconds, 1),
        "train_seconds": round(history.seconds, 1),
        "train_cpu_seconds": round(history.cpu_seconds, 1),
        "verify_seconds": round(report.seconds, 1),
    }
    print(json.dumps(row), flush=True)
    return row


def generating_seconds(model: Model) -> float:
    """What verifying every sum would take by greedy generation, scaled up from a sample."""
    started = time.perf_counter()
    for seed in range(GENERATED // 1000):
        model.token_by_token(list(model.domain.sample(1000, seed)))
    return (time.perf_counter() - started) * (model.domain.size or 0) / GENERATED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, nargs="+", default=range(5))
    parser.add_argument("--out", type=Path, default=ASSETS / "experiments" / "adder_seeds.json")
    parser.add_argument("--ship", action="store_true", help="replace the shipped weights")
    parser.add_argument("--baseline", action=argparse.BooleanOptionalAction, default=True)
    options = parser.parse_args()

    task, threads = AdderTask(), torch.get_num_threads()
    record = {
        "format_version": 1,
        "machine": f"{platform.machine()}, {os.cpu_count()} cores, torch {torch.__version__}",
        "threads": {"train": 1, "verify": threads},
        "parameters": task.parameters,
        "recipe": asdict(task.recipe),
        "seeds": [
            measure(
                task.with_options(seed=seed), threads, options.ship and seed == task.recipe.seed
            )
            for seed in options.seeds
        ],
    }
    if options.baseline:
        plain = measure(task.with_options(**PLAIN), threads)
        seconds = round(generating_seconds(checkpoint.load(SHIPPED_MODELS / task.name)), 1)
        print(f"Verifying by generation would take {seconds} s.")
        record["baseline"] = {"changes": PLAIN, **plain, "verify_by_generation_seconds": seconds}
    options.out.parent.mkdir(parents=True, exist_ok=True)
    options.out.write_text(json.dumps(record, indent=2) + "\n")


if __name__ == "__main__":
    main()
