"""Reads the story of a problem out of a compiled model's activations."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from explorer.calculators.calculator import OPERATOR_SIGNS
from explorer.calculators.narration import Cell, Moment, Narration, Writing, carry_word, places
from explorer.compiler.plan import Plan
from explorer.compiler.shape import layer_of
from explorer.figures.carry.marks import (
    Mark,
    columns_opened,
    first_value,
    fixed_marks,
    in_use,
    moving_marks,
    with_role,
)
from explorer.figures.carry.rewriting import NOTICE as REWRITING_NOTICE
from explorer.figures.carry.rewriting import Rewriting
from explorer.figures.carry.story import PaperStep, PaperStory, number_text
from explorer.problems.arithmetic.domains import TwoOperandDomain
from explorer.problems.arithmetic.places import place
from explorer.problems.arithmetic.problem import Problem
from explorer.problems.expression.domain import ExpressionDomain
from explorer.vocabulary import END

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace

OPERANDS = ("left", "right")
CARRY_SAVE = ("kept",)  # with what is handed, and their sums
NOTICE = "Nodes that have a role appear on the paper."


def compiled_story(traced: Trace, plan: Plan, narration: Narration | None = None) -> PaperStory:
    """A program that does no arithmetic has no paper: its story is its tokens alone."""
    model, attempt, layers = traced.model, traced.attempt, len(plan.layers)
    written = model.vocabulary.pattern.findall(attempt.written + END)
    written = written[: len(traced.writing_positions)]
    narration = narration or Narration()
    rewrites = isinstance(model.domain, ExpressionDomain)
    if isinstance(model.domain, TwoOperandDomain):
        problem = model.domain.problem(attempt.question.text)
        steps = tuple(_Paper(traced, plan, problem, narration, written).steps())
        rows = _rows([cell for step in steps for cell in step.cells], problem.operator)
    elif rewrites:
        steps, rows = tuple(Rewriting(traced, plan, written).steps()), {}
    else:
        captions = enumerate(map(_writes, written))
        steps, rows = tuple(PaperStep(i, layers, text, writes=True) for i, text in captions), {}
    return PaperStory(
        model.name,
        attempt.question.text,
        attempt.question.prompt,
        rows,
        layers,
        tuple(written),
        steps,
        attempt.answer,
        bool(attempt.correct),
        narration.notice or (REWRITING_NOTICE if rewrites else NOTICE if rows else ""),
        rewrites=rewrites,
    )


class _Paper:
    """Takes the marks in the order in which the model makes them, and tells each group."""

    def __init__(
        self, traced: Trace, plan: Plan, problem: Problem, narration: Narration, written: list[str]
    ) -> None:
        self.traced, self.plan, self.problem = traced, plan, problem
        self.narration, self.written = narration, written
        self.cells: dict[tuple[str, int], str] = {}
        self.is_swapped = False

    def steps(self) -> Iterator[PaperStep]:
        opened = columns_opened(self.traced, self.plan, self.written)
        fixed = list(fixed_marks(self.traced, self.plan, self.problem))
        shown = in_use(fixed, self.problem)
        marks = [*shown, *moving_marks(self.traced, self.plan, opened)]
        groups: dict[tuple[int, int, tuple[str, ...]], list[Mark]] = defaultdict(list)
        for mark in sorted(marks, key=lambda mark: (mark.token, mark.slot)):
            groups[mark.token, mark.slot, self._told_with(mark)].append(mark)
        steps_of_row = Counter(row for group in groups.values() for row in {m.row for m in group})
        swap_at = self._swap_slot()

        for index in range(len(self.written)):
            for (token, slot, rows), group in groups.items():
                if token != index:
                    continue
                if swap_at and slot > swap_at and not self.is_swapped:
                    yield self._swap(layer_of(swap_at))
                is_whole = all(steps_of_row[mark.row] == 1 for mark in group)
                yield self._tell(token, slot, rows, group, is_whole)
            if index == 0:
                yield from _idle(fixed, [mark for mark in marks if mark.token == 0])
            yield self._write(index, opened.get(index))

    def _told_with(self, mark: Mark) -> tuple[str, ...]:
        if mark.hop:
            return CARRY_SAVE
        return next((rows for rows in (OPERANDS, *self.narration.captions) if mark.row in rows), ())

    def _tell(
        self, token: int, slot: int, rows: tuple[str, ...], marks: list[Mark], is_whole: bool
    ) -> PaperStep:
        new = [Cell(mark.row, mark.column, self._text(mark)) for mark in marks]
        self._put(new)
        now = Moment(self.problem.operator, new, self.cells, is_whole, marks[0].hop)
        caption = self.narration.captions.get(rows, _names_them)(now) or _names_them(now)
        negative = [n for n in with_role(self.plan, "minus") if first_value(self.traced, n) > 0.5]
        if now.in_row("digit") and any(self.plan.homes[n].written <= slot for n in negative):
            new += self._minus()
        return PaperStep(token, layer_of(slot), caption, tuple(new))

    def _write(self, index: int, column: int | None) -> PaperStep:
        token, cells = self.written[index], []
        caption = _writes(token)
        if token == "-":
            cells = self._minus()
        elif column is not None and self.narration.writes_columns:
            cells = self._put([Cell("digit", column, token)])
            caption = f"It writes {token}, the digit of the {place(column)}."
        elif token != END:
            now = Writing(self.problem.operator, token, self.written[:index])
            caption = self.narration.writing(now) or caption
        return PaperStep(index, len(self.plan.layers), caption, tuple(cells), writes=True)

    def _swap_slot(self) -> int | None:
        """When the model finds that it must take the left number from the right, if it does."""
        nodes = sorted(with_role(self.plan, "order"), key=lambda node: node.place or 0)
        order = sum(2**i * first_value(self.traced, node) for i, node in enumerate(nodes))
        if self.problem.operator == "-" and order < -0.5:
            return max(self.plan.homes[node].written for node in nodes)
        return None

    def _swap(self, layer: int) -> PaperStep:
        columns = sorted({column for row, column in self.cells if row in OPERANDS})
        cells = [
            Cell(row, column, self.cells.get((other, column), ""))
            for row, other in (OPERANDS, OPERANDS[::-1])
            for column in columns
        ]
        self._put(cells)
        self.is_swapped = True
        caption = "It finds the lower number to be the larger, so the rows change places."
        note = "Rows swapped: the answer is this difference with a minus sign."
        return PaperStep(0, layer, caption, tuple(cells), note=note)

    def _minus(self) -> list[Cell]:
        """Under swapped rows the difference is positive, and the sign belongs only on the tape."""
        digits = {column: text for (row, column), text in self.cells.items() if row == "digit"}
        if self.is_swapped or not digits or "−" in digits.values():
            return []
        return self._put([Cell("digit", max(digits) + 1, "−")])

    def _put(self, cells: list[Cell]) -> list[Cell]:
        self.cells |= {(cell.row, cell.column): cell.text for cell in cells}
        return cells

    def _text(self, mark: Mark) -> str:
        words = self.narration.signals if mark.row == "signal" else {}
        is_word = mark.value in words
        return words[int(mark.value)] if is_word else number_text(mark.value)


def _idle(fixed: Sequence[Mark], shown: Sequence[Mark]) -> Iterator[PaperStep]:
    last = max((layer_of(mark.slot) for mark in shown), default=0)
    if idle := sorted({layer for mark in fixed if (layer := layer_of(mark.slot)) > last}):
        which = f"Layers {idle[0]} to {idle[-1]} work" if idle[1:] else f"Layer {idle[0]} works"
        yield PaperStep(0, idle[-1], f"{which} on columns that this problem leaves empty.")


def _names_them(now: Moment) -> str:
    """A caption that is true of any calculator."""
    if all(cell.row in OPERANDS for cell in now.new):
        sides = {cell.row for cell in now.new}
        whose = "both numbers" if len(sides) > 1 else f"the {min(sides)} number"
        if now.is_whole:
            return f"It fetches the digits of {whose}, and lines them up in columns."
        return f"It fetches digits of {whose}, for {places(now.new)}."
    names = {"carry": f"{now.carry} into", "product": "products of", "saved": "sum of"}
    found = [
        f"the {names.get(kind, f'{kind} of')} {places(now.in_row(kind))}"
        for kind in dict.fromkeys(cell.kind for cell in now.new)
        if kind not in ("kept", "handed")
    ]
    return f"This layer works out {'; '.join(found)}."


def _writes(token: str) -> str:
    if token == END:
        return "A last pass through every layer writes the end token."
    return "It writes a minus sign." if token == "-" else f"It writes {token}."


def _rows(cells: Sequence[Cell], operator: str) -> dict[str, str]:
    used = {cell.row for cell in cells}
    labels = {"carry": carry_word(operator), "left": "", "right": OPERATOR_SIGNS[operator]}
    labels["product"] = "products"
    for number in sorted({int(cell.row.split()[1]) for cell in cells if cell.kind == "kept"}):
        names = {"kept": "kept", "handed": "+handed", "saved": "sum"}
        labels |= {f"{kind} {number}": name for kind, name in names.items()}
    labels |= {row: row for row in ("total", "signal", "digit")}
    return {row: label for row, label in labels.items() if row in used}
