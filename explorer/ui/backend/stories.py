"""The paper story of a problem, for any model that has one."""

import threading
from typing import TYPE_CHECKING

from cachetools import cached

from explorer import catalog
from explorer.calculators.calculator import Calculator
from explorer.catalog import Settings, settings_for
from explorer.figures.carry.compiled_story import compiled_story
from explorer.figures.carry.probed_story import probed_story
from explorer.figures.carry.story import PaperStory
from explorer.ui.backend import models

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace
    from explorer.training.probes import CarryProbes


def story_of(settings: Settings, typed: str) -> PaperStory:
    return story_in(models.run(settings, typed))


def story_in(traced: "Trace") -> PaperStory:
    """A damaged copy of a trained model is read with the probes of the intact one."""
    from explorer.runtime.compiled import CompiledModel
    from explorer.training.probes import estimate_carries

    model, attempt = traced.model, traced.attempt
    if isinstance(model, CompiledModel):
        program = catalog.program(model.name) if model.name in catalog.names() else None
        narration = program.narration if isinstance(program, Calculator) else None
        return compiled_story(traced, model.plan, narration)
    probes = probes_of(model.name)
    reading = estimate_carries(model, probes, attempt.question.text)
    return probed_story(model, attempt, probes, reading)


@cached({}, condition=threading.Condition())  # so that a whole class waits for one fit
def probes_of(name: str) -> "CarryProbes":
    model = models.load(settings_for(name)).model
    from explorer.training.probes import fit_probes

    return fit_probes(model)
