"""What is to be learnt, and by what size of model. Loads without torch."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from explorer.problems.domain import Domain, Question
from explorer.refusal import Refusal
from explorer.vocabulary import START_ID, Vocabulary

OPTIMIZERS = ("adamw", "muon")
# Far past any use. A model's parameters are capped as well, but these cost memory without them.
LIMITS = {"layers": 256, "heads": 256, "batch_size": 16_384, "steps": 10**9}


@dataclass(frozen=True)
class Recipe:
    """Everything that decides the weights. A task adds its own options, as JSON values, in a
    subclass."""

    layers: int = 4
    hidden_size: int = 128
    mlp_size: int = 384
    heads: int = 4
    rope_theta: float = 1000.0  # small values make neighbouring positions easy to tell apart
    init_scale: float = 0.05  # standard deviation of the random weights

    seed: int = 0
    steps: int = 1000
    batch_size: int = 32  # examples a step
    optimizer: str = "muon"  # for the hidden matrices; the other weights always use AdamW
    learning_rate: float = 3e-3
    warmup: float = 0.03  # share of the steps over which the rate climbs from zero...
    cooldown: float = 0.5  # ...and falls back to it
    weight_decay: float = 0.05
    validate_every: int = 100  # steps; each validation also saves the run

    bfloat16: bool = False  # for matrix products only: quicker where the processor has it
    compile: bool = False  # torch.compile: pays off on long runs, if there is a C++ compiler

    def __post_init__(self) -> None:
        sizes = ("layers", "hidden_size", "mlp_size", "heads", "steps", "batch_size")
        for name in (*sizes, "validate_every", "learning_rate", "rope_theta", "init_scale"):
            if not 0 < getattr(self, name) < math.inf:
                raise Refusal(f"{name} must be above 0, not {getattr(self, name)}.")
        for name, most in LIMITS.items():
            if getattr(self, name) > most:
                raise Refusal(f"{name} must be at most {most:,}, not {getattr(self, name):,}.")
        for name in ("warmup", "cooldown", "weight_decay"):
            if not 0 <= getattr(self, name) <= 1:
                raise Refusal(f"{name} must be from 0 to 1, not {getattr(self, name)}.")
        if not 0 <= self.seed < 2**32:
            raise Refusal(f"The seed must be from 0 to {2**32 - 1:,}, not {self.seed}.")
        if self.hidden_size % (2 * self.heads):
            raise Refusal(
                f"A hidden size of {self.hidden_size} cannot be shared by {self.heads} heads; "
                f"choose a multiple of {2 * self.heads}."
            )
        if self.optimizer not in OPTIMIZERS:
            raise Refusal(f"The optimizer must be adamw or muon, not {self.optimizer!r}.")

    @classmethod
    def completed(cls, stored: Mapping[str, Any]) -> dict[str, Any]:
        """A stored recipe's options. One that it lacks did not exist yet, so a new option's
        default must do what was done without it. JSON has turned tuples into lists."""
        return asdict(cls()) | {k: tuple(v) if type(v) is list else v for k, v in stored.items()}

    def rate(self, step: int) -> float:
        """The learning rate of a step, counted from 0: up, level, and down again."""
        up = (step + 1) / max(1.0, self.warmup * self.steps)
        down = (self.steps - step) / max(1.0, self.cooldown * self.steps)
        return self.learning_rate * min(up, 1.0, down)


class Example(NamedTuple):
    """A row of training text, from the start token on."""

    ids: Sequence[int]
    learnt: Sequence[float]  # for each token, the weight of its loss: usually False or True

    @classmethod
    def of(cls, vocabulary: Vocabulary, *spans: tuple[str, float]) -> Self:
        """Join spans of (text, the weight of its loss).

        >>> Example.of(Vocabulary(("1", "=")), ("1=", False), ("1</s>", True))
        Example(ids=[1, 4, 5, 4, 2], learnt=[False, False, False, True, True])
        """
        ids = [START_ID]
        learnt: list[float] = [False]
        for text, weight in spans:
            tokens = vocabulary.encode(text)
            ids += tokens
            learnt += [weight] * len(tokens)
        return cls(ids, learnt)


R = TypeVar("R", bound=Recipe, covariant=True)


@dataclass(frozen=True)
class Task(ABC, Generic[R]):
    """Subclasses are frozen dataclasses that give `recipe` its default."""

    name: ClassVar[str]
    pays_with: ClassVar[str]
    summary: ClassVar[str]

    recipe: R

    @property
    @abstractmethod
    def vocabulary(self) -> Vocabulary: ...

    @property
    @abstractmethod
    def domain(self) -> Domain: ...

    @property
    @abstractmethod
    def max_new_tokens(self) -> int: ...

    @abstractmethod
    def validation(self) -> Sequence[Question]:
        """Held-out questions that choose the best checkpoint. Their slices go into the history."""

    @abstractmethod
    def batch(self, step: int) -> Sequence[Example]:
        """The examples of a step, counted from 0, of any mix of lengths. They must depend on the
        recipe and the step alone: that is what makes resuming exact."""

    @property
    def parameters(self) -> int:
        recipe, width = self.recipe, self.recipe.hidden_size
        layer = width * (4 * width + 3 * recipe.mlp_size + 2)  # attention, MLP and two norms
        return recipe.layers * layer + width * (len(self.vocabulary) + 1)  # embeddings are tied

    def as_begun(self, stored: Mapping[str, Any]) -> "Task[Recipe]":
        """The task that goes on with a run of this stored recipe."""
        return self.with_options(**self.recipe.completed(stored))

    def with_options(self, **options: Any) -> Self:
        """The same task with some of its recipe changed."""
        known = [field.name for field in fields(self.recipe)]
        for name in options:
            if name not in known:
                raise Refusal(f"{self.name} has no option {name!r}; it has {', '.join(known)}.")
            kind = type(getattr(self.recipe, name))
            if not isinstance(options[name], (int, float) if kind is float else kind):
                raise Refusal(
                    f"The recipe's {name} must be {kind.__name__}, not {options[name]!r}."
                )
        return replace(self, recipe=replace(self.recipe, **options))
