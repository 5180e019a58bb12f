"""The seeded generator of word problems, each with its calls and its answer."""

import zlib
from abc import ABC, abstractmethod
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import groupby
from random import Random
from typing import NamedTuple

from explorer.problems.words.grammar import StoryKind, read_grammar
from explorer.problems.words.numbers import RESULTS, USUAL, Numbers
from explorer.problems.words.shorthand import shorthand
from explorer.problems.words.telling import Telling

BASE_WORDING = ("lexicon", "sentences", "stories")
RETELLINGS = ("pieces", "changes", "comparisons", "groups", "implied")
WIDE_WORDING = (*BASE_WORDING, *(f"retellings/{name}" for name in RETELLINGS))


class Call(NamedTuple):
    left: int | Decimal | str
    operator: str
    right: int | Decimal | str
    result: int | str

    def __str__(self) -> str:
        return f"{self.left} {self.operator} {self.right}"


class Story(NamedTuple):
    text: str
    kind: str
    calls: tuple[Call, ...]
    expression: str  # all the calls in one: "(3 * 12) - 5"
    distractors: int

    @property
    def answer(self) -> str:
        return str(self.calls[-1].result)


def held_out(in_shorthand: str) -> bool:
    """One problem in eight, by a hash of its shorthand, is never trained on."""
    return zlib.crc32(in_shorthand.encode()) % 8 == 0


class Teller(ABC):
    @abstractmethod
    def tell(self, rng: Random, invent: bool = False) -> Story:
        """With `invent`, some names, nouns and verbs are made up."""

    def tell_held_out(self, rng: Random) -> Story:
        while not held_out(shorthand((story := self.tell(rng)).text)):
            pass
        return story


@dataclass(frozen=True)
class Storyteller(Teller):
    wording: tuple[str, ...] = BASE_WORDING
    steps: tuple[int, ...] = (1, 2, 3)
    numbers: Numbers = USUAL
    distracted: float = 0.0  # share of stories that are given irrelevant numbers
    evenly: bool = False  # ignore the weights, so that rare templates are told as often as any
    only_last: bool = False  # tell the stories of the last file, and take only pieces from the rest

    @cached_property
    def kinds(self) -> list[StoryKind]:
        """Each as often as its weight says."""
        told = self.wording[-1:] if self.only_last else self.wording
        kinds = [k for k in read_grammar(*told).kinds if len(k.steps) in self.steps]
        if self.evenly:
            return [k._replace(templates=[t]) for k in kinds for t, _ in groupby(k.templates)]
        return [kind for kind in kinds for _ in range(kind.weight)]

    def tell(self, rng: Random, invent: bool = False) -> Story:
        grammar, distract = read_grammar(*self.wording), rng.random() < self.distracted
        while True:
            kind = rng.choice(self.kinds)
            values = self.numbers.for_steps(kind.steps, rng)
            telling = Telling(grammar, rng, values, lambda: self.numbers.draw(rng), invent)
            text = telling.story(rng.choice(kind.templates), distract)
            if not (telling.closed and telling.distractors):
                break

        calls, written = [], {name: str(value) for name, value in values.items()}
        for (left, operator, right), result in zip(kind.steps, RESULTS, strict=False):
            # Where order does not matter, follow the text: then there is one right call to learn.
            told = [name for name in telling.order if name in (left, right)]
            if operator in "+*" and told == [right, left]:
                left, right = right, left
            calls.append(Call(values[left], operator, values[right], values[result]))
            written[result] = f"({written[left]} {operator} {written[right]})"
        return Story(text, kind.name, tuple(calls), written[result][1:-1], telling.distractors)
