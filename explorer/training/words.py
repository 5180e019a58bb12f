"""The two word-problem models: what each is shown, and when."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

from explorer.problems.domain import Question
from explorer.problems.vocabulary import Vocabulary
from explorer.problems.words.domains import DirectDomain, Span, ToolDomain, WordDomain
from explorer.problems.words.grammar import Step
from explorer.problems.words.lexicon import invented
from explorer.problems.words.noise import with_noise
from explorer.problems.words.numbers import SMALL, USUAL, Numbers
from explorer.problems.words.shorthand import ANSWER, QUESTION, VOCABULARY, shorthand
from explorer.problems.words.stories import TRAINING_WORDING, Story, Storyteller, held_out
from explorer.problems.words.suites import SUITES, held_out_stories
from explorer.refusal import Refusal
from explorer.training.task import Example, Recipe, Task

DRILLS = ("lexicon", "drills")
FEW = ("lexicon", "few")
# Once it can copy numbers, word-tool is drilled for a while on which word a number belongs to.
LOOKUP_STEPS = range(4200, 7000)
storyteller = cache(Storyteller)


@dataclass(frozen=True)
class WordRecipe(Recipe):
    wording: str = "full"  # or "few": one template an operation, with no noise
    loss_on: str = "answer"  # "repeats" adds the story's repeated words; "all", the whole story
    multi_step: float = 0.3  # share of the stories, once the curriculum is over
    distracted: float = 0.4  # likewise
    curriculum: int = 1000  # steps over which drills give way to full stories

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.wording not in ("full", "few"):
            raise Refusal(f"wording must be full or few, not {self.wording!r}.")
        if self.loss_on not in ("answer", "repeats", "all"):
            raise Refusal(f"loss_on must be answer, repeats or all, not {self.loss_on!r}.")
        for name in ("multi_step", "distracted"):
            if not 0 <= getattr(self, name) <= 1:
                raise Refusal(f"{name} must be from 0 to 1, not {getattr(self, name)}.")


def scored_spans(prompt: str, loss_on: str) -> list[Span]:
    """To finish a word that came before, a model must look back for it. That is the very skill
    which tells it whose apples a question is about.

    >>> scored_spans("AppleAndApple", "repeats")
    [('AppleAndA', False), ('pple', True), ('', False)]
    """
    if loss_on != "repeats":
        return [(prompt, loss_on == "all")]
    spans, seen, done = [], set(), 0
    for word in re.finditer("[A-Z][a-z]{3,}", prompt):
        if word[0] in seen:
            spans += [(prompt[done : word.start() + 1], False), (word[0][1:], True)]
            done = word.end()
        seen.add(word[0])
    return [*spans, (prompt[done:], False)]


class WordTask(Task[WordRecipe]):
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
        grown = min(1.0, (step + 1) / max(1, recipe.curriculum))
        varied = recipe.wording == "full"
        examples: list[Example] = []
        while len(examples) < recipe.batch_size:
            if not varied:
                teller = storyteller(FEW, (1,), numbers)
            elif rng.random() > 0.97 * grown:
                teller = storyteller(DRILLS, (1,), numbers, 1.0 if recipe.distracted else 0.0)
            else:
                steps = (2, 3) if rng.random() < recipe.multi_step else (1,)
                distracted = float(rng.random() < recipe.distracted)
                evenly = rng.random() < 0.4
                teller = storyteller(TRAINING_WORDING, steps, numbers, distracted, evenly)
            rough = varied and len(examples) < noisy
            story = teller.tell(rng, invent=rough and rng.random() < 0.6)
            if example := self.example(story, with_noise(story.text, rng) if rough else story.text):
                examples.append(example)
        return examples

    def example(self, story: Story, text: str) -> Example | None:
        """None if the problem is held out."""
        if held_out(spelt := shorthand(text)):
            return None
        prompt = scored_spans(self.domain.prompt(spelt), self.recipe.loss_on)
        return Example.of(VOCABULARY, *prompt, *self.domain.working(story.calls))


@dataclass(frozen=True)
class WordToolTask(WordTask):
    name = "word-tool"
    pays_with = "examples and a tool"
    summary = "Reads a word problem, and hands the arithmetic to a calculator."

    recipe: WordRecipe = WordRecipe(
        layers=4,
        hidden_size=128,
        mlp_size=256,
        heads=4,
        steps=14_000,
        batch_size=32,
        learning_rate=4e-3,
        warmup=100 / 14_000,
        cooldown=0.7,
        validate_every=1000,
        bfloat16=True,
        compile=True,
        loss_on="repeats",
    )

    @property
    def domain(self) -> ToolDomain:
        return ToolDomain()

    def validation(self) -> Sequence[Question]:
        sets = ("one step", "one step, distractors", "two and three steps, distractors", "tuning")
        return self.validation_on(dict.fromkeys(sets, 100))

    def batch(self, step: int) -> Sequence[Example]:
        examples = self.stories(step, USUAL, noisy=self.recipe.batch_size)
        if step in LOOKUP_STEPS:
            rng = Random(f"lookups {self.recipe.seed} {step}")
            drills = storyteller(DRILLS, (1,), USUAL, 1.0)
            told = (drills.tell(rng, invent=True) for _ in range(6))
            examples += [e for story in told if (e := self.example(story, story.text))]
            examples += [lookups(rng) for _ in range(8)]
        return examples


@dataclass(frozen=True)
class WordDirectTask(WordTask):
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
        values = SMALL.for_steps((Step("a", operator, "b"),), rng)
        asked, result = f"{values['a']}{operator}{values['b']}=", f"{values['r']},"
        length += len(asked + result)
        if length > width:
            return Example.of(VOCABULARY, *spans)
        spans += [(asked, False), (result, True)]


def lookups(rng: Random) -> Example:
    """`7 figs, 53 eggs, 178 buses. eggs 53, buses 178, figs 7,`: the recalled numbers count."""
    facts = [(invented(rng), USUAL.draw(rng)) for _ in range(3)]
    fact = rng.choice(("{1} {0}", "{1} {0}", "{1} {0}", "{0} has {1}"))
    spans = [(QUESTION + shorthand(", ".join(fact.format(*pair) for pair in facts) + "."), False)]
    for word, number in rng.sample(facts, len(facts)):
        spans += [(shorthand(word) + " ", False), (f"{number},", True)]
    return Example.of(VOCABULARY, *spans)
