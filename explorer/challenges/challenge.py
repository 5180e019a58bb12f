"""A challenge is a program whose graph the student must write."""

import inspect
import re
from dataclasses import KW_ONLY, dataclass
from textwrap import dedent
from typing import NamedTuple

from explorer.compiler import Graph, GraphBuilder
from explorer.programs import Size, SymbolProgram, SymbolPrompt
from explorer.programs.settings import Values
from explorer.refusal import Refusal


class Cost(NamedTuple):
    layers: int
    parameters: int
    tokens: int  # the most that it writes, the end token included

    def over(self, limits: "Cost | Budget") -> list[str]:
        """
        >>> Cost(7, 900, 2).over(Budget(layers=5))
        ['layers']
        """
        pairs = zip(self._fields, self, limits, strict=True)
        return [name for name, spent, limit in pairs if limit is not None and spent > limit]


class Budget(NamedTuple):
    """A solution that costs more fails, however right it is."""

    layers: int | None = None
    parameters: int | None = None
    tokens: int | None = None


@dataclass(eq=False)
class Challenge(SymbolProgram):
    """Its function is the reference solution, which no page shows."""

    _: KW_ONLY
    length: int  # the most symbols in a problem
    task: str
    hint: str
    par: Cost
    budget: Budget = Budget()  # noqa: RUF009 (it is frozen)
    order: int = 1000  # its place in the list

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not re.fullmatch("[a-z][a-z0-9-]{0,25}", self.name):
            raise Refusal('A challenge is named in small letters and dashes, as in "my-task".')
        if not (isinstance(self.par, Cost) and isinstance(self.budget, Budget)):
            raise Refusal("Write par=Cost(layers, parameters, tokens) and budget=Budget(layers=5).")
        self.size = Size(default=self.length, largest=self.length)
        super().__post_init__()

    @property
    def starter(self) -> str:
        """What the editor opens with: it compiles, and is wrong."""
        symbol = (self.writes or self.alphabet)[0]
        return (
            "def solve(g, prompt):\n"
            "    # This always writes one symbol. Work out the right one.\n"
            f"    return prompt.answer(g.id({_in_quotes(symbol)}))\n"
        )

    @property
    def reference(self) -> str:
        """The reference solution as a student would hand it in, so it must stand alone."""
        return dedent(inspect.getsource(self.build))

    def graph_for(self, values: Values) -> Graph:
        """Any solution may write working before a second `=`."""
        g = GraphBuilder(self.vocabulary)
        return self.build(g, SymbolPrompt(g, self.alphabet, int(values[self.size.name]), True))


def _in_quotes(symbol: str) -> str:
    return repr(symbol) if symbol in '"\\' else f'"{symbol}"'
