"""Seeded problems that stress what uniform ones almost never reach, such as long carry chains."""

from collections.abc import Callable, Iterator
from random import Random

from explorer.problems.arithmetic.problem import Problem

Operands = tuple[int, int]


def sample_problems(digits: int, ops: str, count: int, seed: int) -> Iterator[Problem]:
    """`count` problems, taking each operator and each kind of operands in turn."""
    random = Random(seed)
    for index in range(count):
        turn, operator = divmod(index, len(ops))
        width = digits if random.random() < 0.7 else random.randint(1, digits)
        left, right = KINDS[turn % len(KINDS)](random, width)
        if random.random() < 0.5:
            left, right = right, left
        yield Problem(left, ops[operator], right)


def number(random: Random, length: int) -> int:
    return random.randrange(10 ** (length - 1) if length > 1 else 0, 10**length)


def from_digits(random: Random, width: int, choices: str) -> int:
    return int("".join(random.choices(choices, k=width)))


def uniform(random: Random, width: int) -> Operands:
    return number(random, width), number(random, width)


def unequal_lengths(random: Random, width: int) -> Operands:
    return number(random, width), number(random, random.randint(1, max(1, width - 1)))


def chain(random: Random, width: int, passing: Callable[[int], int]) -> Operands:
    """Most columns pair a digit with `passing(digit)`; the units and a few others are random."""
    breaks = random.choice([0, 0, 0.1, 0.3])
    left = right = 0
    for column in range(width):
        digit = random.randrange(10)
        free = column == 0 or random.random() < breaks
        left += digit * 10**column
        right += (random.randrange(10) if free else passing(digit)) * 10**column
    return left, right


def carry_chain(random: Random, width: int) -> Operands:
    """Columns that sum to 9 pass a carry on."""
    return chain(random, width, lambda digit: 9 - digit)


def borrow_chain(random: Random, width: int) -> Operands:
    """Columns of equal digits pass a borrow on, if a higher column decides the sign."""
    left, right = chain(random, width - 1, lambda digit: digit)
    top = 10 ** (width - 1)
    return left + random.randrange(10) * top, right + random.randrange(10) * top


def equal(random: Random, width: int) -> Operands:
    return (operand := number(random, width)), operand


def nearly_equal(random: Random, width: int) -> Operands:
    operand = number(random, width)
    return operand, abs(operand - random.choice([1, 10 ** random.randrange(width)]))


def zeros(random: Random, width: int) -> Operands:
    sparse = from_digits(random, width, "0000000159")
    return random.choice([sparse, 10 ** (width - 1)]), random.choice([0, 1, number(random, width)])


def all_nines(random: Random, width: int) -> Operands:
    nines = 10**width - 1
    return nines, random.choice([nines, nines, 1, number(random, random.randint(1, width))])


def large_digits(random: Random, width: int) -> Operands:
    """The largest column sums and carries of a product."""
    return from_digits(random, width, "7899"), from_digits(random, width, "7899")


KINDS = (
    uniform,
    carry_chain,
    borrow_chain,
    all_nines,
    unequal_lengths,
    zeros,
    equal,
    nearly_equal,
    large_digits,
    carry_chain,
    uniform,
)
