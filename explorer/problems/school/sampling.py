"""Seeded problems of each family, split by a hash into training, validation and test."""

from collections.abc import Iterator
from hashlib import blake2b
from random import Random
from typing import Literal

from explorer.problems.school import families
from explorer.problems.school.expression import Expression
from explorer.problems.school.families import SchoolProblem

Split = Literal["training", "validation", "test"]

# Each family's kinds of problem, with their shares.
FAMILIES: dict[str, dict[type[SchoolProblem], int]] = {
    next(iter(kinds)).family: kinds
    for kinds in list[dict[type[SchoolProblem], int]](
        [
            {families.Sum: 1},
            {families.Product: 1},
            {families.Division: 1},
            {families.TwoFractions: 3, families.Simplify: 2},
            {families.DecimalSum: 1},
            {families.PercentOf: 7, families.PercentAs: 1},
            {Expression: 1},
            {families.Primitive: 1},
        ]
    )
}
REPEATS_WHEN_SPENT = 200


def split_of(problem: SchoolProblem) -> Split:
    """One problem in twenty is kept for the test and one for validation, however it was typed."""
    bucket = int.from_bytes(blake2b(problem.text.encode(), digest_size=4).digest()) % 20
    return "test" if bucket == 0 else "validation" if bucket == 1 else "training"


def draw(family: str, split: Split, rng: Random) -> SchoolProblem:
    kinds = FAMILIES[family]
    while True:
        problem = rng.choices(list(kinds), list(kinds.values()))[0].draw(rng)
        if split_of(problem) == split:
            return problem


def distinct(family: str, split: Split, seed: int) -> Iterator[SchoolProblem]:
    """Problems without repeats, until new ones no longer turn up."""
    rng = Random(f"{family} {split} {seed}")
    seen: set[SchoolProblem] = set()
    repeats = 0
    while repeats < REPEATS_WHEN_SPENT:
        problem = draw(family, split, rng)
        repeats = repeats + 1 if problem in seen else 0
        if not repeats:
            seen.add(problem)
            yield problem
