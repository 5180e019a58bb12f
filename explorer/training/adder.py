"""`trained-adder`: a small Llama that learns padded addition from examples alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explorer.problems.domain import Question
from explorer.problems.vocabulary import Vocabulary
from explorer.training.adder_split import MAX_DIGITS, SplitAdditionDomain, most_examples, strata
from explorer.training.task import Example, Recipe, Task

VOCABULARY = Vocabulary(tuple("0123456789+="))
USUAL_EXAMPLES = 200_000
WATCHED = 500  # validation pairs asked during training: few enough to ask twice a second


@dataclass(frozen=True)
class AdderRecipe(Recipe):
    digits: int = 3
    reverse: bool = True  # write the units first
    examples: int = 0  # pairs to train on; 0 means 200,000, or as many as a narrower width allows
    split_seed: int = 0
    balance: float = 0.5

    layers: int = 2
    hidden_size: int = 48
    mlp_size: int = 96
    heads: int = 4
    rope_theta: float = 10.0
    init_scale: float = 0.1

    steps: int = 1200
    batch_size: int = 128
    learning_rate: float = 1e-2
    validate_every: int = 40


@dataclass(frozen=True)
class AdderTask(Task[AdderRecipe]):
    name = "trained-adder"
    pays_with = "examples"
    summary = "Learns to add from examples, given padded operands and writing the units first."

    recipe: AdderRecipe = AdderRecipe()

    def __post_init__(self) -> None:
        _ = self.domain  # refuses a bad width or number of examples at once

    @property
    def vocabulary(self) -> Vocabulary:
        return VOCABULARY

    @cached_property
    def domain(self) -> SplitAdditionDomain:
        recipe = self.recipe
        usual = min(USUAL_EXAMPLES, most_examples(min(recipe.digits, MAX_DIGITS)))
        return SplitAdditionDomain(
            recipe.digits, recipe.reverse, recipe.examples or usual, recipe.split_seed
        )

    @property
    def max_new_tokens(self) -> int:
        return self.domain.max_new_tokens

    def validation(self) -> list[Question]:
        domain = self.domain
        return [
            domain.question(problem)._replace(
                slices=(("carry pattern", problem.carry_pattern(domain.digits)),)
            )
            for problem in domain.problems(domain.split.validation[:WATCHED])
        ]

    def batch(self, step: int) -> list[Example]:
        domain = self.domain
        draws = np.random.default_rng([self.recipe.seed, step]).random(self.recipe.batch_size)
        pairs = domain.split.train[np.searchsorted(self._cumulative_chances, draws)]
        return [
            Example.of(VOCABULARY, (domain.prompt(problem), False), (domain.draft(problem), True))
            for problem in domain.problems(pairs)
        ]

    @cached_property
    def _cumulative_chances(self) -> NDArray[np.float64]:
        stratum = strata(self.domain.split.train, self.recipe.digits)
        running = np.cumsum(np.bincount(stratum)[stratum] ** -self.recipe.balance)
        return np.asarray(running / running[-1])
