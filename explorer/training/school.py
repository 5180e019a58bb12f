"""Teaching school arithmetic: a staged curriculum, with replay against forgetting."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from explorer.problems.domain import Question
from explorer.problems.school.domain import MAX_NEW_TOKENS, VOCABULARY, SchoolDomain
from explorer.problems.school.families import SchoolProblem
from explorer.problems.school.sampling import draw
from explorer.refusal import Refusal
from explorer.training.task import Example, Recipe, Task
from explorer.vocabulary import Vocabulary

# What each stage brings in, with its share of the new problems. Later families call on the
# written methods of earlier ones, so those get practice in every stage and need smaller shares.
STAGES: dict[str, dict[str, int]] = {
    "columns": {"add and subtract": 3, "primitives": 2, "decimals": 2},
    "products": {"multiply": 3, "percentages": 2},
    "quotients": {"long division": 3, "fractions": 9},
    "precedence": {"precedence": 4},
}
REVIEW = {family: share for stage in STAGES.values() for family, share in stage.items()}
MAX_VALIDATION_SIZE = 10_000


@dataclass(frozen=True)
class SchoolRecipe(Recipe):
    mlp_size: int = 256
    steps: int = 14_000
    learning_rate: float = 4e-3
    cooldown: float = 0.7
    validate_every: int = 1000
    bfloat16: bool = True
    compile: bool = True

    working: bool = True  # False teaches the answers alone
    review: float = 0.88  # share of the steps, after the stages, in which all families are mixed
    replay: float = 0.5  # share of a stage's problems that come from the replay buffer
    validation_size: int = 800

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (0 <= self.review <= 1 and 0 <= self.replay < 1):
            raise Refusal("review must be from 0 to 1, and replay from 0 to below 1.")
        if not 1 <= self.validation_size <= MAX_VALIDATION_SIZE:
            raise Refusal(
                f"validation_size must be from 1 to {MAX_VALIDATION_SIZE:,}, "
                f"not {self.validation_size:,}."
            )

    @property
    def stage_steps(self) -> int:
        return round(self.steps * (1 - self.review) / len(STAGES))


@dataclass(frozen=True)
class SchoolTask(Task[SchoolRecipe]):
    name = "trained-scratchpad"
    pays_with = "examples and tokens"
    summary = "Learnt eight families of school arithmetic from worked examples."

    recipe: SchoolRecipe = SchoolRecipe()

    @property
    def vocabulary(self) -> Vocabulary:
        return VOCABULARY

    @property
    def domain(self) -> SchoolDomain:
        return SchoolDomain(self.recipe.working)

    @property
    def max_new_tokens(self) -> int:
        return MAX_NEW_TOKENS

    def validation(self) -> Sequence[Question]:
        return list(self.domain.held_out("validation", self.recipe.validation_size, seed=0))

    def batch(self, step: int) -> Sequence[Example]:
        questions = (
            self.domain.question(self.problem(step, row)) for row in range(self.recipe.batch_size)
        )
        return [Example.of(VOCABULARY, (q.prompt, False), (q.draft or "", True)) for q in questions]

    def problem(self, step: int, row: int) -> SchoolProblem:
        """The replay buffer is every problem shown in the earlier stages. A problem follows from
        its step and row, so the buffer needs no storage and survives a resumed run."""
        recipe = self.recipe
        rng = Random(f"{recipe.seed} {step} {row}")
        shares = REVIEW
        if step < len(STAGES) * recipe.stage_steps:
            stage = step // recipe.stage_steps
            if stage and rng.random() < recipe.replay:
                earlier = rng.randrange(stage * recipe.stage_steps)
                return self.problem(earlier, rng.randrange(recipe.batch_size))
            shares = list(STAGES.values())[stage]
        return draw(rng.choices(list(shares), list(shares.values()))[0], "training", rng)
