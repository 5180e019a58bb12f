"""The one training loop. It knows no task, and reports through a callback."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import torch

from explorer.refusal import Refusal
from explorer.runtime.folders import claimed
from explorer.runtime.verify import verify
from explorer.training.history import History, Point, check_run_destination
from explorer.training.learner import Learner, find_device, random_model, set_weights
from explorer.training.run_folder import Snapshot, begin_run, save_run, saved_run
from explorer.training.task import Recipe, Task


class Progress(NamedTuple):
    history: History  # up to this step: its step, seconds, points, best...
    loss: float  # of this step


def train(
    task: Task[Recipe],
    folder: Path,
    *,
    resume: bool = False,
    force: bool = False,
    device: str = "cpu",
    report: Callable[[Progress], bool | None] | None = None,
) -> History:
    """Train into `folder`, which is a checkpoint of the best weights so far.

    `report` is called after every step. If it returns True, the run is saved and stops.
    """
    processor = find_device(device)
    check_run_destination(folder, resume, force)  # before the lock is written into it
    with claimed(folder), _refusing_lack_of_memory():
        saved = saved_run(folder, task, resume, force)
        return _run(task, Learner(task, processor), folder, saved, report)


@contextmanager
def _refusing_lack_of_memory() -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # On a CPU, torch's allocator has no class of error to itself.
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or "Allocator" in str(error):
            raise Refusal(
                "The training ran out of memory; choose a smaller model or batch size."
            ) from error
        raise


def _run(
    task: Task[Recipe],
    learner: Learner,
    folder: Path,
    saved: Snapshot | None,
    report: Callable[[Progress], bool | None] | None,
) -> History:
    recipe, questions = task.recipe, task.validation()
    model = random_model(task)  # the stock float32 model, which is validated and published
    torch.nn.Module.to(model.llama, learner.device)

    if saved:
        set_weights(learner.llama, saved.weights)
        learner.set_moments(saved.moments)
    else:
        weights = learner.copy_weights()
        history = History(task.name, asdict(recipe), task.parameters)
        saved = Snapshot(history, weights, weights, moments={}, losses=[])
    begin_run(folder, saved, model)

    history, best, losses = saved.history, saved.best, saved.losses
    started = time.perf_counter() - history.seconds
    cpu_started = time.process_time() - history.cpu_seconds

    while not history.finished:
        examples = task.batch(history.step)
        loss = learner.learn(examples, recipe.rate(history.step))
        if not math.isfinite(loss):
            raise Refusal(
                f"The loss became {loss} at step {history.step + 1}; "
                "start again with a lower learning rate."
            )
        losses.append(loss)
        tokens = history.tokens + sum(len(example.ids) for example in examples)
        history = replace(history, step=history.step + 1, tokens=tokens)

        validating = history.finished or history.step % recipe.validate_every == 0
        if validating:
            weights = learner.copy_weights()
            set_weights(model.llama, weights)
            scores = verify(model, questions)
            slices = {
                name: {label: score.accuracy for label, score in labels.items()}
                for name, labels in scores.slices.items()
            }
            seconds = time.perf_counter() - started
            point = Point(history.step, seconds, fmean(losses), scores.accuracy, slices)
            history, losses = replace(history, points=(*history.points, point)), []
            if history.best is point:
                best = weights

        history = replace(
            history,
            seconds=time.perf_counter() - started,
            cpu_seconds=time.process_time() - cpu_started,
        )
        stopping = report is not None and report(Progress(history, loss))
        if validating or stopping:
            latest = Snapshot(history, learner.copy_weights(), best, learner.moments(), losses)
            save_run(folder, latest)
        if stopping:
            break
    return history
