"""The story of `expression`: which operation it chose, and where it looked for each token.

The marks are read from its activations and the arcs from its attention, so damage shows in both.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from explorer.compiler.plan import Plan
from explorer.figures.carry.rewriting_captions import scratch_caption
from explorer.figures.carry.story import PaperStep
from explorer.problems.expression import tokens as t
from explorer.vocabulary import END

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace

NOTICE = (
    "The box marks the operation that the model has chosen. A **solid** arc is its attention "
    "copying a token, and a **dashed** one is its attention fetching a number to work with. "
    "In scratch work, `4into9→2r1` reads “4 into 9 goes 2, remainder 1”."
)
COPIED = "copied token"
FACTORS = tuple(f"{factor}, pair 0" for factor in "ABCD")
ROWS_AT_ONCE = 256  # the whole attention of a long text would take hundreds of megabytes


class Arc(NamedTuple):
    """All are positions in the text. Attention rests on `last`."""

    kind: str  # "copies" or "reads"
    first: int
    last: int
    written: int


@dataclass(frozen=True)
class RewritingStep(PaperStep):
    marked: tuple[int, ...] = ()  # the positions of the operation, from this step on
    arcs: tuple[Arc, ...] = ()


class Rewriting:
    """A token is chosen at the position before its own, so that is where its causes are read."""

    def __init__(self, traced: Trace, plan: Plan, written: Sequence[str]) -> None:
        self.traced, self.plan = traced, plan
        self.text = (*traced.tokens[: traced.prompt_length], *written)
        self.looks = {name: self._attended(name) for name in (COPIED, *FACTORS)}
        self.operation = self.heading = ""

    def steps(self) -> Iterator[RewritingStep]:
        for (kind, _), run in groupby(self._kinds(), key=lambda pair: pair[0]):
            positions = [position for _, position in run]
            at = positions[0] - 1
            if self._read("ends a line", at) == 1 and self._read("text is spoilt", at) != 1:
                yield self._choose(at)
            yield self._write(kind, positions)

    def _kinds(self) -> Iterator[tuple[tuple[str, int], int]]:
        """A step is a run of copied tokens, a result, or a mark with the number that follows it."""
        kind, run = "", 0
        for position in range(self.traced.prompt_length, len(self.text)):
            at, token = position - 1, self.text[position]
            if self._read("gives up", at) == 1:
                kind = "gives up"
            elif token == t.OPENS_SCRATCH or self._read("is in scratch work", at) == 1:
                kind = "scratch"
                run += token not in f"{t.DIGITS}.-{t.DITTO}{t.EQUALS}"
            elif token != END or not kind:
                # The bottom of a fraction is copied, but it is part of the result.
                is_bottom = kind == "result" and self._read("result is complete", at) != 1
                kind = "copies" if self._copies(position) and not is_bottom else "result"
                run += self.text[at] == t.EQUALS
            yield (kind, run), position

    def _choose(self, at: int) -> RewritingStep:
        start = self._read("start of the operation", at)
        end = self._read("position after y", at) + self._read("takes a percentage", at)
        marked = tuple(range(start, min(end, at)))
        self.operation = self._spelt(marked)
        return RewritingStep(
            at + 1 - self.traced.prompt_length,
            self.plan.homes[self.plan.graph.by_name["start of the operation"]].layer,
            f"It reads the line, and finds what is ready to do: {self.operation}",
            marked=marked,
        )

    def _write(self, kind: str, positions: list[int]) -> RewritingStep:
        tokens = [self.text[position] for position in positions if self.text[position] != END]
        arcs = () if kind == "gives up" else tuple(self._arcs(positions))
        shown = "".join(tokens)
        if kind == "gives up":
            why = self.traced.model.domain.why_no_answer(self.traced.attempt.question)
            caption = f"It gives no answer. {why}".strip()
        elif kind == "copies":
            caption = f"It copies {shown.removesuffix(t.EQUALS) or 'the equals sign'}"
        elif kind == "scratch" and tokens:
            if tokens[0] in (t.OPENS_SCRATCH, *t.HEADINGS):
                self.heading = tokens[0]
            is_power = self._read("raises to a power", positions[0] - 1) == 1
            caption = scratch_caption(self.heading, tokens[0], "".join(tokens[1:]), is_power)
        elif self._read("is in a line after scratch work", positions[0] - 1) == 1:
            caption = f"It takes the result from its scratch work: {shown}"
        else:
            caption = f"It works out {self.operation}, and writes {shown}"
        if kind == "result" and self._read("takes in a sign", positions[0] - 1) == 1:
            caption += ", taking in the minus sign that stood before it"
        last, layers = positions[-1] - self.traced.prompt_length, len(self.plan.layers)
        return RewritingStep(last, layers, caption, writes=len(positions), arcs=arcs)

    def _arcs(self, positions: list[int]) -> Iterator[Arc]:
        worked = []
        for position in positions:
            if self._copies(position):
                source = self.looks[COPIED][position - 1]
                yield Arc("copies", source, source, position)
            elif self.text[position] in t.DIGITS:
                worked.append(position)
        for position in worked[:1]:
            # A factor that is not in the text is fetched from the start token, which holds 0.
            for last in sorted({self.looks[name][position - 1] for name in FACTORS} - {0}):
                first = min(self._read("position before the number", last) + 1, last)
                yield Arc("reads", first, last, position)

    def _copies(self, position: int) -> bool:
        is_fixed = self._read("writes a fixed mark", position - 1) == 1
        return self._read("copies a token", position - 1) == 1 and not is_fixed

    def _attended(self, name: str) -> list[int]:
        """At each token, where the head that writes this node puts most of its attention."""
        from explorer.runtime.trace import attention

        node = self.plan.graph.by_name[name]
        layer, tokens = self.plan.homes[node].layer, len(self.traced.tokens)
        head = next(
            index
            for index, head in enumerate(self.plan.layers[layer - 1].heads)
            if any(write.node is node for _, writes in head.channels for write in writes)
        )
        found: list[int] = []
        for start in range(0, tokens, ROWS_AT_ONCE):
            rows = range(start, min(start + ROWS_AT_ONCE, tokens))
            found += attention(self.traced, layer, rows, head + 1)[head].argmax(-1).tolist()
        return found

    def _read(self, name: str, position: int) -> int:
        """A flag or a position. Damage can make it anything, so it is held within the text."""
        value = float(self.traced[name][position])
        return round(min(max(value, 0), position)) if np.isfinite(value) else 0

    def _spelt(self, positions: Sequence[int]) -> str:
        return "".join(self.text[position] for position in positions)
