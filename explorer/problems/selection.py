"""Which questions a verification asks: all, a sample or a file's. Checked before a model loads."""

from collections.abc import Iterator
from dataclasses import dataclass

from explorer.problems.domain import Domain, Question
from explorer.problems.files import ProblemFile
from explorer.refusal import Refusal

MAX_QUESTIONS = 3_000_000  # every problem of three digits


@dataclass(frozen=True)
class Everything:
    domain: Domain

    def __post_init__(self) -> None:
        size = self.domain.size
        if size is None:
            raise Refusal("This model's problems cannot all be listed; use --samples instead.")
        if size > MAX_QUESTIONS:
            raise Refusal(
                f"An exhaustive run has {size:,} problems, and the limit is {MAX_QUESTIONS:,}; "
                "use fewer digits, or --samples."
            )

    def __iter__(self) -> Iterator[Question]:
        return self.domain.every()

    def __len__(self) -> int:
        return self.domain.size or 0


@dataclass(frozen=True)
class Sample:
    domain: Domain
    count: int
    seed: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.count <= MAX_QUESTIONS:
            raise Refusal(f"A sample has from 1 to {MAX_QUESTIONS:,} problems, not {self.count:,}.")

    def __iter__(self) -> Iterator[Question]:
        return self.domain.sample(self.count, self.seed)

    def __len__(self) -> int:
        return self.count


# Each can be pickled for a worker. Its length is the most questions that it will give.
Selection = Everything | Sample | ProblemFile
