"""The word-problem models that read shorthand: what each is shown, and when."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import TypeVar

from explorer.problems.domain import Question
from explorer.problems.words.decimals import with_decimals
from explorer.problems.words.domains import DirectDomain, ToolDomain, WordDomain
from explorer.problems.words.grammar import Operation
from explorer.problems.words.marks import MARKED_VOCABULARY
from explorer.problems.words.noise import with_noise, with_one_spelt_out
from explorer.problems.words.numbers import SMALL, USUAL, Numbers
from explorer.problems.words.shorthand import ANSWER, VOCABULARY, shorthand
from explorer.problems.words.stories import (
    BASE_WORDING,
    WIDE_WORDING,
    Story,
    Storyteller,
    held_out,
)
from explorer.problems.words.suites import SUITES, held_out_stories
from explorer.refusal import Refusal
from explorer.training.task import Example, Recipe, Task
from explorer.vocabulary import Vocabulary

DRILLS = ("lexicon", "drills")
FEW = ("lexicon", "few")
WORDINGS, LOSSES = ("wide", "full", "few"), ("answer", "repeats", "all", "fading")
FULL_STORIES = 0.97  # their share once the curriculum is over; the rest are drills
EVENLY = 0.4  # share of the full stories for which rare templates are as likely as any
INVENTED = 0.6  # share of the noisy stories that have invented words
RETOLD = 0.65  # share of the wide wording's stories that draw on the retellings too
DECIMALS = 0.04  # and that are given numbers which are not whole
FADE = (0.2, 0.005)  # the weight of the story's own loss, at the first step and the last
storyteller = cache(Storyteller)


@dataclass(frozen=True)
class WordRecipe(Recipe):
    wording: str = "full"  # "wide" adds the retellings; "few" is one template an operation
    loss_on: str = "answer"  # the others add some of the story: see `scored_spans`
    multi_step: float = 0.3  # share of the stories, once the curriculum is over
    distracted: float = 0.4  # likewise
    curriculum: int = 1000  # steps over which drills give way to full stories

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.wording not in WORDINGS:
            raise Refusal(f"wording must be one of {', '.join(WORDINGS)}, not {self.wording!r}.")
        if self.loss_on not in LOSSES:
            raise Refusal(f"loss_on must be one of {', '.join(LOSSES)}, not {self.loss_on!r}.")
        for name in ("multi_step", "distracted"):
            if not 0 <= getattr(self, name) <= 1:
                raise Refusal(f"{name} must be from 0 to 1, not {getattr(self, name)}.")


@dataclass(frozen=True)
class ToolRecipe(WordRecipe):
    marks: bool = False  # the shorthand marks the words that recur


def scored_spans(prompt: str, loss_on: str, progress: float) -> Sequence[tuple[str, float]]:
    """Predicting the story teaches a model its words far sooner than the few tokens of a call
    can. "fading" begins with that, and ends with hardly any loss but the answer's. "repeats"
    scores only the endings of words that came before.

    >>> scored_spans("AppleAndApple", "repeats", progress=0.5)
    [('AppleAndA', False), ('pple', True), ('', False)]
    """
    if loss_on == "fading":
        return [(prompt, FADE[0] ** (1 - progress) * FADE[1] ** progress)]
    if loss_on != "repeats":
        return [(prompt, loss_on == "all")]
    spans, seen, done = [], set(), 0
    for word in re.finditer("[A-Z][a-z]{3,}", prompt):
        if word[0] in seen:
            spans += [(prompt[done : word.start() + 1], False), (word[0][1:], True)]
            done = word.end()
        seen.add(word[0])
    return [*spans, (prompt[done:], False)]


R = TypeVar("R", bound=WordRecipe, covariant=True)


class WordTask(Task[R]):
    @property
    def vocabulary(self) -> Vocabulary:
        return VOCABULARY

    @property
    @abstractmethod
    def domain(self) -> WordDomain: ...

    @property
    def max_new_tokens(self) -> int:
        return 120

    def validation_on(self, counts: dict[str, int]) -> list[Question]:
        return [
            self.domain.question(story)._replace(slices=(("set", name),))
            for name, count in counts.items()
            for story in held_out_stories(SUITES[name], count, seed="validation")
        ]

    def stories(self, step: int, numbers: Numbers, noisy: int) -> list[Example]:
        """The first `noisy` stories of the batch may have invented words and noise."""
        recipe, rng = self.recipe, Random(f"stories {self.recipe.seed} {step}")
        examples: list[Example] = []
        while len(examples) < recipe.batch_size:
            teller = self.pick_teller(step, numbers, rng)
            story = self.tell(teller, recipe.wording != "few" and len(examples) < noisy, rng)
            if not held_out(shorthand(story.text)):
                prompt, working = self.domain.prompt(story.text), self.domain.working(story.calls)
                told = scored_spans(prompt, recipe.loss_on, step / recipe.steps)
                examples.append(Example.of(self.vocabulary, *told, *working))
        return examples

    def pick_teller(self, step: int, numbers: Numbers, rng: Random) -> Storyteller:
        """Drills give way to full stories as the curriculum goes on."""
        recipe = self.recipe
        if recipe.wording == "few":
            return storyteller(FEW, (1,), numbers)
        grown = min(1.0, (step + 1) / max(1, recipe.curriculum))
        if rng.random() > FULL_STORIES * grown:
            return storyteller(DRILLS, (1,), numbers, 1.0 if recipe.distracted else 0.0)
        steps = (2, 3) if rng.random() < recipe.multi_step else (1,)
        distracted = float(rng.random() < recipe.distracted)
        evenly = rng.random() < EVENLY
        wide = recipe.wording == "wide" and rng.random() < RETOLD
        wording = WIDE_WORDING if wide else BASE_WORDING
        return storyteller(wording, steps, numbers, distracted, evenly)

    def tell(self, teller: Storyteller, noisy: bool, rng: Random) -> Story:
        wide = self.recipe.wording == "wide"
        story = teller.tell(rng, invent=noisy and rng.random() < INVENTED)
        if wide and rng.random() < DECIMALS:
            story = with_decimals(story, rng)
        text = with_noise(story.text, rng) if noisy else story.text
        return story._replace(text=with_one_spelt_out(text, rng) if wide else text)


@dataclass(frozen=True)
class ShorthandToolTask(WordTask[ToolRecipe]):
    """The first format of `word-tool`, for runs that began in it and for the experiments."""

    name = "word-tool"
    pays_with = "examples and a tool"
    summary = "Reads a word problem, and hands the arithmetic to a calculator."

    recipe: ToolRecipe = ToolRecipe(
        layers=4,
        hidden_size=160,
        mlp_size=320,
        heads=5,
        steps=20_000,
        batch_size=48,
        learning_rate=3e-3,
        warmup=0.005,
        cooldown=0.7,
        validate_every=1000,
        bfloat16=True,
        compile=True,
        wording="wide",
        loss_on="fading",
        curriculum=300,
        marks=True,
    )

    @property
    def vocabulary(self) -> Vocabulary:
        return MARKED_VOCABULARY if self.recipe.marks else VOCABULARY

    @property
    def domain(self) -> ToolDomain:
        return ToolDomain(self.recipe.marks)

    def validation(self) -> Sequence[Question]:
        sets = ("one step", "one step, distractors", "two and three steps, distractors", "tuning")
        return self.validation_on(dict.fromkeys(sets, 250))

    def batch(self, step: int) -> Sequence[Example]:
        return self.stories(step, USUAL, noisy=self.recipe.batch_size)


@dataclass(frozen=True)
class WordDirectTask(WordTask[WordRecipe]):
    name = "word-direct"
    pays_with = "examples"
    summary = "Reads a word problem, and does the arithmetic itself."

    recipe: WordRecipe = WordRecipe(
        layers=4,
        hidden_size=96,
        mlp_size=192,
        heads=4,
        steps=4000,
        batch_size=24,
        learning_rate=5e-3,
        cooldown=0.6,
        validate_every=500,
        bfloat16=True,
        compile=True,
        multi_step=0.04,
        distracted=0.04,
        curriculum=200,
    )

    @property
    def domain(self) -> DirectDomain:
        return DirectDomain()

    def validation(self) -> Sequence[Question]:
        return self.validation_on({"one step, small numbers": 300})

    def batch(self, step: int) -> Sequence[Example]:
        rng = Random(f"sums {self.recipe.seed} {step}")
        sums = [bare_sums(rng) for _ in range(3 * self.recipe.batch_size // 2)]
        return [*self.stories(step, SMALL, noisy=self.recipe.batch_size // 6), *sums]


def bare_sums(rng: Random, width: int = 48) -> Example:
    """`47*83=3901,12+9=21,…`: a sum costs a tenth of the tokens that a story does."""
    spans, length = [(ANSWER, False)], 1
    while True:
        operator = rng.choice("+-//*****")
        values = SMALL.for_steps((Operation("a", operator, "b"),), rng)
        asked, result = f"{values['a']}{operator}{values['b']}=", f"{values['r']},"
        length += len(asked + result)
        if length > width:
            return Example.of(VOCABULARY, *spans)
        spans += [(asked, False), (result, True)]
