"""Reads the story of a problem out of a compiled model's activations."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, cast

from explorer.calculators.calculator import Role
from explorer.compiler import Node
from explorer.compiler.plan import Plan
from explorer.compiler.units import Recall
from explorer.figures.carry import captions
from explorer.figures.carry.story import Cell, PaperStep, PaperStory, number_text
from explorer.problems.arithmetic.parser import parse_problem
from explorer.problems.arithmetic.places import place
from explorer.problems.arithmetic.problem import Problem
from explorer.vocabulary import END

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace

SIGNALS = {"1": "gen", "0": "prop", "−1": "stop"}
BLANK = ("0", *SIGNALS.values())  # what an empty column holds


def compiled_story(traced: Trace, plan: Plan) -> PaperStory:
    problem, attempt = parse_problem(traced.attempt.question.text), traced.attempt
    vocabulary, layers = traced.model.vocabulary, len(plan.layers)
    written = vocabulary.pattern.findall(attempt.written + END)[: len(traced.writing_positions)]
    steps = [*_across_layers(traced, plan, problem), *_across_tokens(traced, plan, written)]
    steps.sort(key=lambda step: (step.token, step.layer))
    leftmost = 1 + max((cell.column for step in steps for cell in step.cells), default=0)
    minus = (Cell("digit", leftmost, "−"),)
    steps = [replace(s, cells=minus) if s.writes and written[s.token] == "-" else s for s in steps]
    return PaperStory(
        traced.model.name,
        problem.text,
        attempt.question.prompt,
        problem.operator,
        layers,
        tuple(written),
        tuple(steps),
        attempt.answer,
        bool(attempt.correct),
    )


def _across_layers(traced: Trace, plan: Plan, problem: Problem) -> Iterator[PaperStep]:
    """Nodes that have a column of their own, as they stand while the first token is chosen."""
    at = traced.writing_positions[0]
    nodes = [
        node
        for node in sorted(plan.graph.nodes, key=lambda node: plan.homes[node].written)
        if node.place is not None
        and (node.role != "product" or problem.operator == "*")
        and all(_is_consulted(fact, traced) for fact in _recalled(node))
    ]
    cells = {
        node: _cell(node, node.place or 0, traced[node.name][at]) for node in nodes if node.role
    }
    lengths = {"left": len(str(problem.left)), "right": len(str(problem.right))}
    busy = [cell.column for cell in cells.values() if cell.text not in BLANK]
    columns = max(problem.width, 1 + max(busy, default=0))
    digit_columns = {cell.column for cell in cells.values() if cell.row == "digit"}

    on_paper: dict[tuple[str, int], str] = {}
    idle: list[int] = []  # layers that work only on the empty columns to the left
    for layer, in_layer in groupby(cells, lambda node: plan.homes[node].layer):
        new = [cells[node] for node in in_layer]
        # The last carry has no column to join, and is itself the leading digit.
        last = [cell for cell in new if cell.row == "carry" and cell.column not in digit_columns]
        new += [cell._replace(row="digit") for cell in last]
        new = [c for c in new if c.column < lengths.get(c.row, columns) or c.text not in BLANK]
        # The sums of products stay on the paper, and carry-save works on the row below them.
        saved = [c.row == "product" and (c.row, c.column) in on_paper for c in new]
        new = [c._replace(row="total") if moved else c for c, moved in zip(new, saved, strict=True)]
        on_paper |= {(cell.row, cell.column): cell.text for cell in new}
        if new:
            recalls = any(_recalled(node) for node in cells if plan.homes[node].layer == layer)
            special = captions.CARRY_SAVE if any(saved) else captions.RECALL if recalls else ""
            caption = special or captions.for_layer(new, on_paper, problem.operator)
            yield PaperStep(0, layer, caption, tuple(new))
            idle.clear()
        else:
            idle.append(layer)
    if idle and any(cell.row == "carry" for cell in cells.values()):
        which = (
            f"Layers {idle[0]} to {idle[-1]} work" if len(idle) > 1 else f"Layer {idle[0]} works"
        )
        yield PaperStep(0, idle[-1], f"{which} on columns that this problem leaves empty.")


def _across_tokens(traced: Trace, plan: Plan, written: list[str]) -> Iterator[PaperStep]:
    """The tokens, and the nodes that move on to a new column as tokens are written."""
    moving = {node.role: node for node in plan.graph.nodes if node.role and node.place is None}
    layers, seen = len(plan.layers), set()
    for index, (token, at) in enumerate(zip(written, traced.writing_positions, strict=False)):
        caption = captions.for_token(token, index, written, redoes="column" not in moving)
        cells: tuple[Cell, ...] = ()
        column = float(traced[moving["column"].name][at]) if "column" in moving else -1.0
        if column.is_integer() and 0 <= column <= index and column not in seen and token.isdigit():
            left_out = ("column",) if column else ("column", "carry")  # none enters the ones
            nodes = [node for role, node in moving.items() if role not in left_out]
            found = {n.role: _cell(n, int(column), traced[n.name][at]) for n in nodes}
            if found:
                layer = max(plan.homes[node].layer for node in nodes)
                yield PaperStep(
                    index, layer, captions.for_column(list(found.values())), tuple(found.values())
                )
            cells = (Cell("digit", int(column), token),)
            caption = f"It writes {token}, the digit of the {place(int(column))}."
        seen.add(column)
        yield PaperStep(index, layers, caption, cells, writes=True)


def _recalled(node: Node) -> list[Recall]:
    return [unit for unit in node.definition.units if isinstance(unit, Recall)]


def _is_consulted(fact: Recall, traced: Trace) -> bool:
    """Whether its table is switched on for this problem."""
    flag, at = fact.table.enabled, traced.writing_positions[0]
    held = sum(weight * float(traced[node.name][at]) for node, weight in flag.nodes.items())
    return flag.constant + held > 0.5


def _cell(node: Node, column: int, activation: float) -> Cell:
    assert node.role
    text = number_text(activation)
    return Cell(
        cast(Role, node.role), column, SIGNALS.get(text, text) if node.role == "signal" else text
    )
