"""Which sums an adder is trained on, validated on and tested on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.problems.arithmetic.domains import ReversedAdditionDomain
from explorer.problems.arithmetic.problem import Problem
from explorer.problems.domain import Attempt, Question
from explorer.refusal import Refusal

Pairs = NDArray[np.int64]  # each pair of operands as one number: left·10^digits + right

MAX_DIGITS = 6
POOL = 1_000_000  # up to three digits, this is every pair
DISAGREEMENTS = "pairs where a+b and b+a disagree"


def validation_size(digits: int) -> int:
    return min(20_000, int(100**digits) // 5)


def most_examples(digits: int) -> int:
    """The largest training set on offer. It leaves at least a fifth of the pairs for testing."""
    return min(500_000, 3 * int(100**digits) // 5)


def pool(digits: int, random: np.random.Generator) -> Pairs:
    """Every pair or, where they are too many, about a million different ones."""
    if 100**digits <= POOL:
        return np.arange(100**digits)
    # Uniform operands are almost never short, so a third of them get a random length.
    shortened = random.random((2, POOL)) < 1 / 3
    lengths = np.where(shortened, random.integers(1, digits + 1, (2, POOL)), digits)
    left, right = random.integers(10**lengths)
    drawn = np.sort(left * 10**digits + right)
    return drawn[np.diff(drawn, prepend=-1) > 0]


def strata(pairs: Pairs, digits: int) -> NDArray[np.int16]:
    """A number for each combination of operand lengths and carry pattern."""
    left, right = (operand.astype(np.int32) for operand in np.divmod(pairs, 10**digits))
    lengths, pattern = np.zeros((2, len(pairs)), dtype=np.int16)
    for power in (10**column for column in range(1, digits + 1)):
        lengths += np.int16(digits) * (left >= power) + (right >= power)
        pattern = 2 * pattern + (left % power + right % power >= power)
    return np.asarray(lengths * 2**digits + pattern, dtype=np.int16)


@lru_cache(maxsize=2)
def stratified_order(digits: int, seed: int) -> Pairs:
    """The pool, shuffled so that every stretch of it holds each stratum in its true share."""
    random = np.random.default_rng(seed)
    pairs = random.permutation(pool(digits, random))
    stratum = strata(pairs, digits)
    by_stratum = pairs[np.argsort(stratum, kind="stable")]
    # Space each stratum's pairs evenly between 0 and 1, from a random start, and merge them.
    places = [(np.arange(size) + random.random()) / size for size in np.bincount(stratum) if size]
    return by_stratum[np.argsort(np.concatenate(places), kind="stable")]


class SplitPairs(NamedTuple):
    """Every other pair is a test pair, whether or not it is in the pool."""

    validation: Pairs
    train: Pairs
    pooled_test: Pairs


@dataclass(frozen=True)
class SplitAdditionDomain(ReversedAdditionDomain):
    """Padded addition that knows which problems its model has seen."""

    kind: ClassVar[str] = "split-addition"
    train_size: int = 200_000
    split_seed: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.digits <= MAX_DIGITS:
            raise Refusal(f"Pairs of {self.digits} digits cannot be split; use 1 to {MAX_DIGITS}.")
        if not 1 <= self.train_size <= most_examples(self.digits):
            raise Refusal(
                f"A {self.digits}-digit adder trains on 1 to {most_examples(self.digits):,} "
                f"examples, not {self.train_size:,}."
            )
        if self.split_seed < 0:
            raise Refusal(f"The split's seed must be 0 or more, not {self.split_seed}.")

    @property
    def split(self) -> SplitPairs:
        order = stratified_order(self.digits, self.split_seed)
        held = validation_size(self.digits)
        return SplitPairs(*np.split(order, [held, held + self.train_size]))

    def problems(self, pairs: Pairs) -> list[Problem]:
        base = 10**self.digits
        return [Problem(pair // base, "+", pair % base) for pair in pairs.tolist()]

    def slices(self, problem: Problem) -> tuple[tuple[str, str], ...]:
        pair = problem.left * 10**self.digits + problem.right
        return (*super().slices(problem), ("split", split_names(self).get(pair, "test")))

    def every(self) -> Iterator[Question]:
        return (question._replace(listed=True) for question in super().every())

    def findings(self, off_draft: Sequence[Attempt], total: int) -> dict[str, float]:
        findings = super().findings(off_draft, total)
        if total == self.size and all(attempt.question.listed for attempt in off_draft):
            # Right answers agree, so only the wrong ones need be compared.
            wrong = {tuple(a.question.text.split("+")): a.written for a in off_draft}
            differing = {frozenset(pair) for pair in wrong if wrong[pair] != wrong.get(pair[::-1])}
            findings[DISAGREEMENTS] = len(differing)
        return findings


@lru_cache(maxsize=2)
def split_names(domain: SplitAdditionDomain) -> dict[int, str]:
    validation, train, _ = domain.split
    return dict.fromkeys(train.tolist(), "train") | dict.fromkeys(validation.tolist(), "validation")
