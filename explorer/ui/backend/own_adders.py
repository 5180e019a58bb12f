"""The adders that a visitor has trained, traced and probed as the shipped one is."""

import threading
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from cachetools import LRUCache, cached

from explorer import catalog
from explorer.figures.carry.any_story import story_for
from explorer.figures.carry.story import PaperStory
from explorer.refusal import Refusal
from explorer.training.adder import AdderRecipe, AdderTask
from explorer.ui.backend.models import MEMORY_CAP
from explorer.ui.backend.runs import StoredRun, runs_of

if TYPE_CHECKING:
    from explorer.runtime.model import Model
    from explorer.runtime.trace import Trace
    from explorer.training.probes import CarryProbes


class OwnAdder(NamedTuple):
    """Names one set of weights: a run trains on, and a deleted run's number is used again."""

    run: StoredRun
    recipe: AdderRecipe
    step: int


def own_adders(visitor: str) -> dict[str, OwnAdder]:
    """By name, those that have a checkpoint."""
    found = {}
    for run in runs_of(visitor):
        with suppress(Refusal):  # the Train page says what is wrong with it
            if best := run.history().best:
                found[run.name] = OwnAdder(run, run.task().recipe, best.step)
    return found


@cached(LRUCache(32), condition=threading.Condition())
def trace_of(adder: OwnAdder, typed: str) -> "Trace":
    model = _load(adder)
    from explorer.runtime.trace import answer_and_trace

    return answer_and_trace(
        model, catalog.read(AdderTask.name, model.domain, {}, typed, MEMORY_CAP)
    )


def story_of_own(adder: OwnAdder, traced: "Trace") -> PaperStory:
    return story_for(traced, lambda: _probes(adder))


@cached(LRUCache(32), condition=threading.Condition())
def _load(adder: OwnAdder) -> "Model":
    return replace(catalog.load(adder.run.checkpoint), name=adder.run.name)


@cached(LRUCache(32), condition=threading.Condition())
def _probes(adder: OwnAdder) -> "CarryProbes":
    from explorer.training.probes import fit_probes

    return fit_probes(_load(adder))
