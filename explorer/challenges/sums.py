"""The problems of the last three challenges: two numbers of one length, as in 478+365."""

import re
from random import Random

from explorer.refusal import Refusal

ALPHABET = "0123456789+"
LENGTH = 25  # twelve digits each


def total(text: str) -> str:
    """With one digit more than either number, though it be 0.

    >>> total("478+365"), total("99+01")
    ('0843', '100')
    """
    numbers = re.fullmatch(r"(\d+)\+(\d+)", text)
    if not numbers or len(numbers[1]) != len(numbers[2]):
        raise Refusal("A problem is two numbers of the same length, as in 478+065.")
    return str(int(numbers[1]) + int(numbers[2])).zfill(len(numbers[1]) + 1)


def with_long_carries(random: Random, length: int) -> str:
    """A column that totals 9 passes a carry on, and random digits seldom make a run of them."""
    nines = random.choice([0, 0.5, 0.9])
    top = [random.randrange(10) for _ in range(max((length - 1) // 2, 1))]
    bottom = [9 - digit if random.random() < nines else random.randrange(10) for digit in top]
    return "+".join("".join(map(str, number)) for number in (top, bottom))
