"""Problems that are strings of symbols from one alphabet: `1011=`, `([]{<>})=`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, product
from random import Random
from typing import Any, ClassVar, Protocol

from explorer.problems.domain import Domain, Question
from explorer.problems.typed import LOOKALIKES, plain_character, quoted
from explorer.refusal import Refusal
from explorer.vocabulary import END

EQUALS, NO_ANSWER = "=", "?"
SEPARATORS = ",;"
MOST_TYPED = 20_000  # characters, spaces included
MOST_MISSES = 1_000  # random problems in a row that a program may refuse


class Rules(Protocol):
    """The part of a program that is code, which a checkpoint therefore never holds."""

    def true_answer(self, text: str) -> str:
        """Or a `Refusal`, for a string that is not a problem."""

    def true_working(self, text: str) -> str:
        """All that is written before the answer."""

    def typical(self, random: Random, length: int) -> str | None:
        """A random problem, if the program makes its own."""


@dataclass(frozen=True)
class SymbolDomain(Domain):
    """Every string of 1 to `length` symbols. Without `rules`, only the examples' truth is known."""

    kind: ClassVar[str] = "symbols"
    program: str
    alphabet: str
    length: int
    size_name: str
    problems: tuple[str, ...]  # the examples
    answers: tuple[str, ...]
    rules: Rules | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        pairs = list(zip(self.problems, self.answers, strict=True))
        is_text = all(isinstance(text, str) for pair in pairs for text in pair)
        if not (pairs and is_text and self.length > 0):
            raise ValueError("A domain needs a length, and examples with their answers.")

    def stored(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "rules"}

    @property
    def settings(self) -> dict[str, int | str]:
        return {self.size_name: self.length}

    def read(self, typed: str) -> Question:
        text = self._tidy(typed)
        if not text:
            raise Refusal(f"The problem is empty; type one, such as {self.problems[0]}.")
        if foreign := next((symbol for symbol in text if symbol not in self.alphabet), None):
            raise Refusal(
                f"{self.program} does not read {quoted(foreign)}; "
                f"use only {' '.join(self.alphabet)}, as in {self.problems[0]}."
            )
        if len(text) > self.length:
            raise Refusal(
                f"The problem has {len(text):,} symbols and this model takes {self.length:,}; "
                "shorten it."
            )
        return self.question(text)

    def question(self, text: str) -> Question:
        if self.rules:
            expected: str | None = self.rules.true_answer(text)
            draft: str | None = f"{self.rules.true_working(text)}{expected}{END}"
        else:
            expected, draft = dict(zip(self.problems, self.answers, strict=True)).get(text), None
        return Question(text, text + EQUALS, expected, draft, self._slices(text))

    def answer(self, written: str) -> str:
        return written.rpartition(EQUALS)[2]

    @property
    def examples(self) -> tuple[str, ...]:
        return self.problems

    @property
    def size(self) -> int:
        return sum(len(self.alphabet) ** length for length in range(1, self.length + 1))

    def every(self) -> Iterator[Question]:
        """Strings that are not problems are asked too, and must be answered `?`."""
        self._known_rules()
        lengths = range(1, self.length + 1)
        strings = (s for length in lengths for s in product(self.alphabet, repeat=length))
        return map(self._question_or_fault, map("".join, strings))

    def sample(self, count: int, seed: int) -> Iterator[Question]:
        return islice(self._stress(self._known_rules(), Random(seed)), count)

    def longest_sampled(self) -> Question:
        """A random problem of the full length, or as near to it as the program allows."""
        return next(self._stress(self._known_rules(), Random(0), only_longest=True))

    @property
    def about_prompts(self) -> str:
        return (
            f"A prompt is 1 to {self.length:,} symbols from `` {' '.join(self.alphabet)} ``, with "
            "`=` at the end. Spaces are ignored. The answer is the text after the last `=`."
        )

    @property
    def bad_prompts(self) -> tuple[str, ...]:
        example = self.problems[0]
        too_long = (example * (self.length + 1))[: self.length + 1]
        foreign = next(symbol for symbol in "x§¶" if symbol not in self.alphabet)
        return "=", f"{too_long}=", f"{foreign}{example[1:]}=", f"{example[:-1]}{foreign}="

    def _tidy(self, typed: str) -> str:
        if len(typed) > MOST_TYPED:
            raise Refusal(f"The problem has {len(typed):,} characters; shorten it.")
        text = "".join("".join(map(self._as_symbol, typed)).split())
        text = text.removesuffix(NO_ANSWER) if text.endswith(EQUALS + NO_ANSWER) else text
        text = text.removesuffix(EQUALS)
        for separator in set(SEPARATORS) - set(self.alphabet):
            pieces = text.split(separator)
            # In 3,14,1 the commas mean something, and the problem is refused for them.
            if len(pieces) > 1 and all(len(piece) == 1 for piece in pieces):
                return "".join(pieces)
        return text

    def _as_symbol(self, character: str) -> str:
        if character in self.alphabet:
            return character
        plain = plain_character(character).translate(LOOKALIKES)
        in_other_case = plain not in self.alphabet and plain.swapcase() in self.alphabet
        return plain.swapcase() if in_other_case else plain

    def _slices(self, text: str) -> tuple[tuple[str, str], ...]:
        shortest = 1 << len(text).bit_length() - 1  # rounded down to a power of two
        longest = min(2 * shortest - 1, self.length)
        return (("length", f"{shortest} to {longest}" if shortest < longest else str(shortest)),)

    def _question_or_fault(self, text: str) -> Question:
        try:
            return self.question(text)
        except Refusal as refusal:
            if refusal.__cause__:  # a mistake in the program
                raise
            return Question(text, text + EQUALS, NO_ANSWER, NO_ANSWER + END, self._slices(text))

    def _stress(
        self, rules: Rules, random: Random, only_longest: bool = False
    ) -> Iterator[Question]:
        misses = 0
        while misses < MOST_MISSES:
            short = random.randint(1, min(self.length, 8))
            length = random.choice([self.length, random.randint(1, self.length), short])
            length = self.length if only_longest and misses < MOST_MISSES / 2 else length
            text = rules.typical(random, length) if random.random() < 0.8 else None
            if not text or len(text) > self.length:
                text = self._random_string(random, length)
            question = self._question_or_fault(text)
            misses = misses + 1 if question.expected == NO_ANSWER else 0
            if not misses:
                yield question
        raise Refusal(
            f"{self.program} refused {MOST_MISSES:,} random strings in a row; set "
            f"{self.size_name} higher, or give the program a sample=function(random, length)."
        )

    def _random_string(self, random: Random, length: int) -> str:
        """Few symbols and sorted runs make the largest counts and the most ties."""
        few = random.sample(self.alphabet, random.randint(1, len(self.alphabet)))
        symbols = random.choices(random.choice([self.alphabet, few]), k=length)
        if random.random() < 0.2:
            symbols.sort(reverse=random.random() < 0.5)
        return "".join(symbols)

    def _known_rules(self) -> Rules:
        if self.rules is None:
            raise Refusal(
                f"A checkpoint holds no code, so the true answers of {self.program} are unknown; "
                "add --program with its file, or verify a file of problems with their answers."
            )
        return self.rules
