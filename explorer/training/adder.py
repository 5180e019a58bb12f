"""`trained-adder`: a small Llama that learns padded addition from examples alone."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from explorer.problems.arithmetic.split import MAX_DIGITS, SplitAdditionDomain, most_examples
from explorer.problems.domain import Question
from explorer.refusal import Refusal
from explorer.training.task import Example, Recipe, Task
from explorer.vocabulary import Vocabulary

VOCABULARY = Vocabulary(tuple("0123456789+="))
USUAL_EXAMPLES = 200_000
STEPS_PER_DIGIT = 400
WATCHED = 500  # validation pairs asked during training: few enough to ask twice a second


@dataclass(frozen=True)
class AdderRecipe(Recipe):
    digits: int = 3
    reverse: bool = True  # write the units first
    examples: int = 0  # pairs to train on; 0 means 200,000, or as many as a narrower width allows
    split_seed: int = 0
    zero_weight: float = 2.5  # each 0 in a pair makes it this many times likelier to be drawn

    layers: int = 2
    hidden_size: int = 48
    mlp_size: int = 96
    heads: int = 4
    rope_theta: float = 3.0
    init_scale: float = 0.1

    steps: int = 3 * STEPS_PER_DIGIT
    batch_size: int = 64
    learning_rate: float = 1e-2
    warmup: float = 0.02
    cooldown: float = 0.9
    validate_every: int = 40

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= self.digits <= MAX_DIGITS:
            raise Refusal(f"A trained adder takes 1 to {MAX_DIGITS} digits, not {self.digits}.")
        if not 1 <= self.zero_weight <= 100:
            raise Refusal(f"zero_weight must be from 1 to 100, not {self.zero_weight}.")


@dataclass(frozen=True)
class AdderTask(Task[AdderRecipe]):
    name = "trained-adder"
    pays_with = "examples"
    summary = "Learns to add from examples, given padded operands and writing the units first."

    recipe: AdderRecipe = AdderRecipe()

    def __post_init__(self) -> None:
        _ = self.domain  # refuses a bad number of examples at once

    @classmethod
    def for_width(cls, digits: int) -> Self:
        """The default recipe, with more steps for more digits."""
        return cls(AdderRecipe(digits=digits, steps=STEPS_PER_DIGIT * max(digits, 1)))

    @property
    def vocabulary(self) -> Vocabulary:
        return VOCABULARY

    @cached_property
    def domain(self) -> SplitAdditionDomain:
        recipe = self.recipe
        usual = min(USUAL_EXAMPLES, most_examples(recipe.digits))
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
        """If digits are uniform, neither says anything about their sum's last digit alone, and
        learning stalls until both are found at once. Frequent zeros make one digit a clue."""
        digits = self.recipe.digits
        operands = np.divmod(self.domain.split.train, 10**digits)
        # Columns past the third have zeros enough, from the short operands in the pool.
        places = [10**column for column in range(min(digits, 3))]
        zeros = np.sum([operand // place % 10 == 0 for operand in operands for place in places], 0)
        running = np.cumsum(self.recipe.zero_weight**zeros)
        return np.asarray(running / running[-1])
