"""The paper story of a trace, whether its model was compiled or trained."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from explorer import catalog
from explorer.calculators.calculator import Calculator
from explorer.figures.carry.compiled_story import compiled_story
from explorer.figures.carry.probed_story import probed_story
from explorer.figures.carry.story import PaperStory

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace
    from explorer.training.probes import CarryProbes


def story_for(traced: "Trace", get_probes: Callable[[], "CarryProbes"]) -> PaperStory:
    """Probes take a moment to fit, and only a trained model needs them."""
    from explorer.runtime.compiled import CompiledModel
    from explorer.training.probes import estimate_carries

    model, attempt = traced.model, traced.attempt
    if isinstance(model, CompiledModel):
        program = catalog.entry(model.name).program if model.name in catalog.names() else None
        narration = program.narration if isinstance(program, Calculator) else None
        return compiled_story(traced, model.plan, narration)
    probes = get_probes()
    reading = estimate_carries(model, probes, attempt.question.text)
    return probed_story(model, attempt, probes, reading)
