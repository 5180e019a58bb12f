"""Test stories in which a number is written in one of the many ways that people write it."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from random import Random

from explorer.problems.words.stories import Story
from explorer.problems.words.suites import SUITES
from explorer.problems.words.world.amounts import Amount

BELOW_TWENTY = """zero one two three four five six seven eight nine ten eleven twelve thirteen
fourteen fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
SIZES = {10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
HALF = Fraction(1, 2)


def in_words(number: int) -> str:
    """
    >>> in_words(2_000_341)
    'two million three hundred and forty-one'
    """
    for size, name in SIZES.items():
        if number >= size:
            many, rest = divmod(number, size)
            ending = f" {'and ' * (rest < 100)}{in_words(rest)}" if rest else ""
            return f"{in_words(many)} {name}{ending}"
    if number < 20:
        return BELOW_TWENTY[number]
    return TENS[number // 10 - 2] + (f"-{BELOW_TWENTY[number % 10]}" if number % 10 else "")


# By an example of each: from a whole number to a text and its value, which is never smaller.
SPELLINGS: dict[str, Callable[[int], tuple[str, int | Fraction]]] = {
    "forty-two": lambda n: (in_words(n), n),
    "two million and six": lambda n: (in_words(n * 1_000_003), n * 1_000_003),
    "1,250": lambda n: (f"{n * 1250:,}", n * 1250),
    "1 250": lambda n: (f"{n * 1250:,}".replace(",", " "), n * 1250),
    "2 thousand": lambda n: (f"{n} thousand", n * 1000),
    "2.5 million": lambda n: (f"{n}.5 million", n * 10**6 + 500_000),
    "2 dozen": lambda n: (f"{n} dozen", n * 12),
    "2.75": lambda n: (f"{n}.75", n + Fraction(3, 4)),
    "2 1/2": lambda n: (f"{n} 1/2", n + HALF),
    "2½": lambda n: (f"{n}½", n + HALF),
    "two and a half": lambda n: (f"{in_words(n)} and a half", n + HALF),
    "two point five": lambda n: (f"{in_words(n)} point five", n + HALF),
}
# These change the story too, so they are picked from stories that were written for them.
PICKED = {
    "25%": r"[0-9]%",
    "25 percent": "[0-9] percent",
    "a third of": "(third|quarter)s? of",
    "-5": "-[0-9]",
}


def spelt(way: str, seed: int) -> Iterator[Story]:
    """Held-out stories, without end, that have a number written in that way."""
    rng = Random(f"held out {seed}")
    while True:
        if way in PICKED:
            story = SUITES["shares, signs and units"].tell_held_out(rng)
            if re.search(PICKED[way], story.text):
                yield story
            continue
        story = SUITES["one step"].tell_held_out(rng)
        (call,) = story.calls
        left, right = int(call.left), int(call.right)
        if left > 1 and left != right:
            written, value = SPELLINGS[way](left)
            answer = Amount(value).combined(call.operator, Amount(right))
            yield answer.as_answer_to(re.sub(rf"\b{left}\b", written, story.text), way)
