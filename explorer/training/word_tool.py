"""`word-tool`: which stories it is shown, and how they are roughened."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from explorer.problems.domain import Question
from explorer.problems.words.noise import with_noise, with_padding
from explorer.problems.words.outline import KNOWN, MOST_QUANTITIES, outline
from explorer.problems.words.planning import VOCABULARY, PlanDomain
from explorer.problems.words.plans import STEP, plan_for
from explorer.problems.words.quantities import quantities
from explorer.problems.words.shorthand import shorthand
from explorer.problems.words.stories import (
    BASE_WORDING,
    WIDE_WORDING,
    Story,
    Storyteller,
    Teller,
    held_out,
)
from explorer.problems.words.suites import SUITES, held_out_stories
from explorer.problems.words.world.teller import ShareTeller, WorldTeller
from explorer.training.task import Example, Recipe, Task
from explorer.training.words import ShorthandToolTask
from explorer.vocabulary import END, START, Vocabulary

SIDES = (*WIDE_WORDING, "world/words", "world/sides")
TELLERS: dict[Teller, float] = {
    Storyteller(BASE_WORDING, (1,), distracted=0.5): 8,
    Storyteller(BASE_WORDING, (1,), distracted=0.5, evenly=True): 4,
    Storyteller(BASE_WORDING, (2, 3), distracted=0.7): 10,
    Storyteller(WIDE_WORDING, (1,), distracted=0.4): 10,
    Storyteller(WIDE_WORDING, (1,), distracted=0.4, evenly=True): 22,
    Storyteller(WIDE_WORDING, (2, 3), distracted=0.4, evenly=True): 4,
    Storyteller(SIDES, (1,), distracted=0.4, only_last=True): 5,
    WorldTeller(): 34,
    ShareTeller(): 7,
}
READ_WHOLE = (
    "half",
    "twice",
    "dozens",
)  # kinds of story whose calls spell out what is now one quantity
FADING_STEPS = 1000
INVENTED = 0.25  # share of the stories with some made-up names, nouns and verbs
NOISY = 0.6  # and that may have words dropped, swapped and inserted
PADDED = 0.015  # and that are drawn out with sentences of nonsense
FORGETFUL, FORGOTTEN = 0.3, 0.15  # and in which this share of the known words count as unknown


@dataclass(frozen=True)
class PlanRecipe(Recipe):
    story_loss: float = 0.05  # the weight of the story's own tokens at first; it fades to zero


class Forgetful:
    """Stands in for the known words, and lacks a few of them for the length of one story."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.decided: dict[object, bool] = {}

    def __contains__(self, stem: object) -> bool:
        return stem in KNOWN and self.decided.setdefault(stem, self.rng.random() > FORGOTTEN)


@dataclass(frozen=True)
class WordToolTask(Task[PlanRecipe]):
    name = "word-tool"
    pays_with = "examples and a tool"
    summary = "Reads a word problem, and hands the arithmetic to a calculator."

    recipe: PlanRecipe = PlanRecipe(
        layers=5,
        hidden_size=128,
        mlp_size=256,
        heads=4,
        steps=10_000,
        batch_size=64,
        learning_rate=4e-3,
        warmup=0.01,
        cooldown=1.0,
        validate_every=500,
        bfloat16=True,
        compile=True,
    )

    @property
    def vocabulary(self) -> Vocabulary:
        return VOCABULARY

    @property
    def domain(self) -> PlanDomain:
        return PlanDomain()

    @property
    def max_new_tokens(self) -> int:
        return 20

    def as_begun(self, stored: Mapping[str, Any]) -> Task[Recipe]:
        if "wording" in stored:
            return ShorthandToolTask().as_begun(stored)
        return super().as_begun(stored)

    def validation(self) -> Sequence[Question]:
        sets = (
            "one step, distractors",
            "two and three steps, distractors",
            "small world",
            "tuning",
        )
        return [
            self.domain.question(story)._replace(slices=(("set", name),))
            for name in sets
            for story in held_out_stories(SUITES[name], 250, seed="validation")
        ]

    def batch(self, step: int) -> Sequence[Example]:
        recipe, rng = self.recipe, Random(f"stories {self.recipe.seed} {step}")
        story_loss = recipe.story_loss * max(0.0, 1 - step / FADING_STEPS)
        examples: list[Example] = []
        while len(examples) < recipe.batch_size:
            (teller,) = rng.choices(list(TELLERS), list(TELLERS.values()))
            story = teller.tell(rng, invent=rng.random() < INVENTED)
            if not held_out(shorthand(story.text)) and (shown := example(story, story_loss, rng)):
                examples.append(shown)
        return examples


def example(story: Story, story_loss: float, rng: Random) -> Example | None:
    """None for a story in which it is unclear which quantity a call means."""
    if story.kind in READ_WHOLE:
        return None
    text = with_noise(story.text, rng) if rng.random() < NOISY else story.text
    text = with_padding(text, rng) if rng.random() < PADDED else text
    found = quantities(text)
    if len(found) > MOST_QUANTITIES or not (plan := plan_for(story.calls, found)):
        return None
    told = outline(text, found, Forgetful(rng) if rng.random() < FORGETFUL else KNOWN)
    ids = [VOCABULARY.ids[token] for token in (START, *told, STEP, *plan, END)]
    return Example(ids, [0.0, *[story_loss] * len(told), 0.0, *[1.0] * (len(plan) + 1)])
