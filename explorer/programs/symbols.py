"""A program that reads a string of symbols and writes another."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, replace
from pkgutil import resolve_name
from random import Random
from typing import Any

from explorer.compiler import Graph, GraphBuilder
from explorer.problems.domain import Domain
from explorer.problems.symbols import EQUALS, NO_ANSWER, SymbolDomain
from explorer.problems.typed import quoted
from explorer.programs.program import Program, mistake_in
from explorer.programs.prompt import SymbolPrompt
from explorer.programs.settings import Size, Values
from explorer.refusal import Refusal
from explorer.vocabulary import Vocabulary


@dataclass(eq=False)
class SymbolProgram(Program):
    name: str
    build: Callable[[GraphBuilder, SymbolPrompt], Graph]
    _: KW_ONLY
    alphabet: str  # what it reads, a character a symbol
    truth: Callable[[str], object]  # the true answer; `?` or a `Refusal` if there is none
    examples: Sequence[str]
    writes: str = ""  # symbols of its answers that are not in the alphabet
    size: Size = Size()  # noqa: RUF009 (it is frozen)
    pays_with: str = "its own design"
    summary: str = "A program of your own."
    job: str = ""
    working: Callable[[str], str] | None = None  # what it writes before a second `=`
    sample: Callable[[Random, int], str] | None = None  # where random strings are too easy

    def __post_init__(self) -> None:
        self.job = self.job or self.name
        for symbol in (*self.alphabet, *self.writes):
            if not isinstance(symbol, str) or len(symbol) != 1 or symbol.isspace():
                raise Refusal(f"A symbol is one character, and not a space; {symbol!r} is not.")
            if symbol in EQUALS + NO_ANSWER:
                raise Refusal(f"Every program has = and ? already; leave {symbol} out.")
        self.alphabet = "".join(dict.fromkeys(self.alphabet))
        self.vocabulary = Vocabulary(
            tuple(dict.fromkeys([*self.alphabet, *self.writes, EQUALS, NO_ANSWER]))
        )
        if isinstance(self.examples, str) or not self.examples:
            raise Refusal(f'{self.name} needs a list of examples, such as examples=["1011"].')

    def graph_for(self, values: Values) -> Graph:
        g, longest = GraphBuilder(self.vocabulary), int(values[self.size.name])
        return self.build(g, SymbolPrompt(g, self.alphabet, longest, self.working is not None))

    def domain_for(self, values: Values) -> SymbolDomain:
        """Its examples are the author's that fit, and a random problem of about the full length."""
        length = int(values[self.size.name])
        domain = SymbolDomain(self.name, self.alphabet, length, self.size.name, ("",), ("",), self)
        given = replace(domain, length=self.size.largest, problems=(self.examples[0],))
        fitting = [q for q in map(given.read, self.examples) if len(q.text) <= length]
        with suppress(*[Refusal] if fitting else []):
            fitting.append(domain.longest_sampled())
        answers = {question.text: str(question.expected) for question in fitting}
        return replace(domain, problems=tuple(answers), answers=tuple(answers.values()))

    def with_truth(self, stored: Domain) -> Domain:
        """Lend the truth to a checkpoint of this very program: a namesake may differ."""
        if not isinstance(stored, SymbolDomain) or stored.alphabet != self.alphabet:
            return stored
        with suppress(Refusal):
            if tuple(map(self.true_answer, stored.problems)) == stored.answers:
                return replace(stored, rules=self)
        return stored

    def true_answer(self, text: str) -> str:
        answer = self._text_from(self.truth, text)
        if answer == NO_ANSWER:
            raise Refusal(f"{self.name} has no answer to {quoted(text)}; try {self.examples[0]}.")
        return answer

    def true_working(self, text: str) -> str:
        return self._text_from(self.working, text) + EQUALS if self.working else ""

    def typical(self, random: Random, length: int) -> str | None:
        return self._text_from(self.sample, random, length) if self.sample else None

    def _text_from(self, function: Callable[..., object], *arguments: object) -> str:
        try:
            result = function(*arguments)
        except Refusal:
            raise
        except Exception as error:  # the code may be a reader's own
            raise mistake_in(self.file, error) from error
        parts = result if isinstance(result, list | tuple) else [result]
        return "".join(str(int(part) if isinstance(part, bool) else part) for part in parts)

    def __reduce__(self) -> tuple[Any, ...]:
        # Code cannot be pickled, so a worker finds it in the program's file.
        return resolve_name, (f"{self.build.__module__}:PROGRAM",)
