"""The named sets of held-out problems that the models are measured on."""

from collections.abc import Iterator
from random import Random

from explorer.problems.words.numbers import LONGER, SMALL
from explorer.problems.words.stories import Story, Storyteller

REWORDINGS = ("slight", "moderate", "large")
SUITES = {
    "everything": Storyteller(distracted=0.5),
    "one step, small numbers": Storyteller(steps=(1,), numbers=SMALL),
    "one step": Storyteller(steps=(1,)),
    "one step, distractors": Storyteller(steps=(1,), distracted=1.0),
    "two and three steps, distractors": Storyteller(steps=(2, 3), distracted=1.0),
    "longer numbers": Storyteller(steps=(1,), numbers=LONGER),
    **{degree: Storyteller((f"reworded/{degree}",)) for degree in (*REWORDINGS, "tuning")},
}


def held_out_stories(teller: Storyteller, count: int, seed: int | str) -> Iterator[Story]:
    rng = Random(f"held out {seed}")
    return (teller.tell_held_out(rng) for _ in range(count))
