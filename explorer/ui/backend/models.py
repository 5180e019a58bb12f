"""Models and traces that all visitors share. Never hook, damage or train one: copy it first."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cachetools import LRUCache, cached

from explorer import catalog
from explorer.catalog import Settings
from explorer.catalog.advice import why_unanswered
from explorer.problems.domain import Question
from explorer.refusal import Refusal
from explorer.sizes import FLOAT_BYTES

if TYPE_CHECKING:
    from explorer.runtime.compiled import CompiledModel
    from explorer.runtime.model import Model
    from explorer.runtime.trace import Trace

MEMORY_CAP = 128_000_000  # bytes of weights in any one model
MODEL_CACHE_BYTES = 400_000_000
TRACE_CACHE_BYTES = 300_000_000
_OVERHEAD_BYTES = 1_000_000  # modules, plan and graph, roughly
GROUPS = {"calculator": "Calculators", "trained": "Trained", "program": "Other programs"}


@dataclass(frozen=True)
class Loaded:
    model: "Model"
    parameters: int
    seconds: float  # from graph to loaded model, imports excluded


def _weight_bytes(parameters: int) -> int:
    return parameters * FLOAT_BYTES + _OVERHEAD_BYTES


def _trace_bytes(traced: "Trace") -> int:
    """A trace keeps its model alive, so that counts too."""
    return traced.residual.nbytes + _weight_bytes(traced.model.llama.num_parameters())


_models: LRUCache[Any, Loaded] = LRUCache(MODEL_CACHE_BYTES, lambda x: _weight_bytes(x.parameters))
_traces: LRUCache[Any, "Trace"] = LRUCache(TRACE_CACHE_BYTES, _trace_bytes)


def pickable() -> list[str]:
    """The models that the shared pages offer, group by group."""
    offered = [entry for entry in catalog.entries() if not entry.has_own_page]
    return [entry.name for group in GROUPS for entry in offered if entry.group == group]


def choose(settings: Settings) -> catalog.Choice:
    """Check the settings against the app's limits. Needs no torch."""
    values: dict[str, Any] = settings.values
    if program := settings.entry.program:  # which may be a visitor's own, and have no listed name
        return catalog.choose_program(program, MEMORY_CAP, **values)
    return catalog.choose(settings.name, memory_cap=MEMORY_CAP, **values)


@cached(_models, condition=threading.Condition())
def load(settings: Settings) -> Loaded:
    started = time.perf_counter()
    choice = choose(settings)
    return Loaded(choice.load(), choice.parameters, time.perf_counter() - started)


def load_compiled(settings: Settings) -> "CompiledModel":
    """For pages that draw a graph or a plan."""
    if not settings.is_compiled:
        raise Refusal(
            f"{settings.name} was trained, so it has no graph and its columns have no names; "
            "choose a compiled model in the sidebar."
        )
    model: CompiledModel = load(settings).model  # type: ignore[assignment]
    return model


def read(settings: Settings, typed: str) -> Question:
    """A refusal suggests only a model that the app can load."""
    return catalog.read(settings.name, settings.domain, settings.values, typed, MEMORY_CAP)


def why_no_answer(settings: Settings, typed: str) -> str:
    """For a problem that the model is given, but must answer with `?`. Else nothing."""
    with suppress(Refusal):
        domain = settings.domain
        question = domain.read(typed)
        return why_unanswered(settings.name, domain, settings.values, question, MEMORY_CAP)
    return ""


@cached(_traces, condition=threading.Condition())
def run(settings: Settings, typed: str) -> "Trace":
    """Let the model answer, and record its activations."""
    question = read(settings, typed)
    model = load(settings).model
    from explorer.runtime.trace import answer_and_trace

    return answer_and_trace(model, question)
