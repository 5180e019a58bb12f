"""A text as a `Program`, which every page can take. Its code stays in the sandbox."""

import threading
import time
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from cachetools import LRUCache, cached

from explorer import catalog
from explorer.catalog import Entry
from explorer.challenges import challenge
from explorer.colours import spare_colour
from explorer.compiler import Graph
from explorer.compiler.plan import Plan
from explorer.problems.symbols import SymbolDomain
from explorer.programs.program import Program
from explorer.programs.settings import Size, Values
from explorer.refusal import Refusal
from explorer.workbench import building, limits
from explorer.workbench.building import Built, Frame
from explorer.workbench.limits import Mistake
from explorer.workbench.reader.syntax import check_size
from explorer.workbench.sandbox import SANDBOX

# A verification asks for thousands of true answers. On average each may take this long.
SECONDS_PER_QUESTION = 0.01
SECONDS_IN_HAND = 20.0


class Text(NamedTuple):
    source: str
    challenge: str = ""  # the one that it solves, which brings the alphabet and the truth


class ReadProgram(Program):
    """Making one reads and compiles the text, or raises the `Mistake` in it."""

    pays_with = "your own design"
    summary = "A program from the Workbench."
    options = ()

    def __init__(self, text: Text) -> None:
        self.text = Text(tidy(text.source), text.challenge)
        self.built = _built(self.text, None)
        name, length = self.built.frame.name, self.built.frame.length
        self.name = f"my-{name}" if name.lower() in map(str.lower, catalog.names()) else name
        self.job = f"whatever {self.name} does"
        self.size = Size(default=length, largest=length if text.challenge else limits.LENGTH)
        self._seconds_in_hand = SECONDS_IN_HAND
        self._turn = threading.Lock()  # so that however often it is asked, it holds one worker

    @property
    def entry(self) -> Entry:
        return Entry(self.name, self, "program", spare_colour(self.name), is_listed=False)

    def graph_for(self, values: Values) -> Graph:
        return self._plan(values).graph

    def domain_for(self, values: Values) -> SymbolDomain:
        length, alphabet = int(values[self.size.name]), self.built.frame.alphabet
        name = self.text.challenge
        known = challenge(name).domain_for(values) if name else self._at(values)
        return SymbolDomain(
            self.name, alphabet, length, self.size.name, known.problems, known.answers, self
        )

    def true_answer(self, text: str) -> str:
        if self.text.challenge:
            return challenge(self.text.challenge).true_answer(text)
        return self._ask(building.true_answer, text)

    def true_working(self, text: str) -> str:
        if self.text.challenge:
            return challenge(self.text.challenge).true_working(text)
        return self._ask(building.true_working, text) if self.built.frame.has_working else ""

    def typical(self, random: Random, length: int) -> str | None:
        if self.text.challenge:
            return challenge(self.text.challenge).typical(random, length)
        return self._ask(building.typical, random.getrandbits(64), length)

    def _plan(self, values: Values) -> Plan:
        return self._at(values).plan

    def _at(self, values: Values) -> Built:
        length = int(values[self.size.name])
        if length == self.size.default:
            return self.built
        with self._turn:
            return _built(self.text, length)

    def _ask(self, task: Callable[..., str | Refusal], *arguments: Any) -> str:
        started = time.monotonic()
        try:
            with self._turn:
                reply = SANDBOX.run(task, self.text.source, *arguments)
            left = self._seconds_in_hand + SECONDS_PER_QUESTION - (time.monotonic() - started)
            self._seconds_in_hand = min(left, SECONDS_IN_HAND) if left > 0 else SECONDS_IN_HAND
            if left <= 0:
                raise Mistake("The true answers take too long to work out; simplify truth.")
        except Refusal as failure:
            # Its cause tells a domain that the program is at fault, and not the problem.
            raise Mistake(*failure.args) from failure
        if isinstance(reply, Refusal):
            raise reply
        return reply

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ReadProgram) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return ReadProgram, (self.text,)


def tidy(source: str) -> str:
    """Undo what editors, word processors and web pages do to a text.

    >>> tidy("\\ufeffif a:\\r\\n\\xa0\\xa0b")
    'if a:\\n  b'
    """
    text = source.encode(errors="replace").decode().removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def _built(text: Text, length: int | None) -> Built:
    check_size(text.source)
    outcome = _outcome(text.source, _frame(text.challenge) if text.challenge else None, length)
    if isinstance(outcome, Mistake):
        raise Mistake(*outcome.args)
    return outcome


def _frame(name: str) -> Frame:
    task = challenge(name)
    return Frame(f"my-{name}", task.alphabet, task.vocabulary.symbols, task.length, True)


@cached(LRUCache(64), condition=threading.Condition())
def _outcome(source: str, frame: Frame | None, length: int | None) -> Built | Mistake:
    """A mistake is kept too, or an endless loop would be run again with every click."""
    try:
        return SANDBOX.run(building.build, source, frame, length)
    except Mistake as mistake:
        return mistake.with_traceback(None)
