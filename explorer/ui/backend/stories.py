"""The paper story of a problem, for any model that has one."""

import threading
from typing import TYPE_CHECKING

from cachetools import cached

from explorer.catalog import Settings, settings_for
from explorer.figures.carry.any_story import story_for
from explorer.figures.carry.story import PaperStory
from explorer.ui.backend import models

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace
    from explorer.training.probes import CarryProbes


def story_of(settings: Settings, typed: str) -> PaperStory:
    return story_in(models.run(settings, typed))


def story_in(traced: "Trace") -> PaperStory:
    """A damaged copy of a trained model is read with the probes of the intact one."""
    return story_for(traced, lambda: probes_of(traced.model.name))


@cached({}, condition=threading.Condition())  # so that a whole class waits for one fit
def probes_of(name: str) -> "CarryProbes":
    model = models.load(settings_for(name)).model
    from explorer.training.probes import fit_probes

    return fit_probes(model)
