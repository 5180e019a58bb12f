"""Reads the story of a problem out of a compiled model's activations."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

from explorer.calculators.places import place
from explorer.compiler import Node
from explorer.compiler.plan import Plan
from explorer.figures.story import Cell, Step, Story, number_text
from explorer.problems.arithmetic import Problem
from explorer.problems.parser import parse_problem
from explorer.problems.vocabulary import END

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace

SIGNALS = {"1": "gen", "0": "prop", "−1": "stop"}
BLANK = ("0", *SIGNALS.values())  # what an empty column holds
CARRY_SAVE = "Carry-save: all columns at once keep their low part and hand the rest to the left."


def compiled_story(traced: Trace, plan: Plan) -> Story:
    problem, attempt = parse_problem(traced.attempt.question.text), traced.attempt
    vocabulary, layers = traced.model.vocabulary, len(plan.layers)
    written = vocabulary.pattern.findall(attempt.written + END)[: len(traced.writing_positions)]
    steps = [*_across_layers(traced, plan, problem), *_across_tokens(traced, plan, written)]
    steps.sort(key=lambda step: (step.token, step.layer))
    leftmost = 1 + max((cell.column for step in steps for cell in step.cells), default=0)
    minus = (Cell("digit", leftmost, "−"),)
    steps = [replace(s, cells=minus) if s.writes and written[s.token] == "-" else s for s in steps]
    return Story(
        traced.model.name,
        problem.text,
        problem.operator,
        layers,
        tuple(written),
        tuple(steps),
        attempt.answer,
        bool(attempt.correct),
    )


def _across_layers(traced: Trace, plan: Plan, problem: Problem) -> Iterator[Step]:
    """Nodes that have a column of their own, as they stand while the first token is chosen."""
    at = traced.writing_positions[0]
    nodes = [
        node
        for node in sorted(plan.graph.nodes, key=lambda node: plan.homes[node].written)
        if node.column is not None and (node.role != "product" or problem.operator == "*")
    ]
    cells = {
        node: _cell(node, node.column or 0, traced[node.name][at]) for node in nodes if node.role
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
            caption = CARRY_SAVE if any(saved) else _caption(new, on_paper, problem)
            yield Step(0, layer, caption, tuple(new))
            idle.clear()
        else:
            idle.append(layer)
    if idle and any(cell.row == "carry" for cell in cells.values()):
        which = (
            f"Layers {idle[0]} to {idle[-1]} work" if len(idle) > 1 else f"Layer {idle[0]} works"
        )
        yield Step(0, idle[-1], f"{which} on columns that this problem leaves empty.")


def _caption(new: list[Cell], on_paper: dict[tuple[str, int], str], problem: Problem) -> str:
    rows = [cell.row for cell in new]
    passed = "borrow" if problem.operator == "-" else "carry"
    if rows.count("digit") in (1, 2) and ("signal", 0) not in on_paper and "total" not in rows:
        column = min(cell.column for cell in new if cell.row == "digit")
        if ("total", column) in on_paper:
            return _column_caption(column, on_paper, passed)
    if "carry" in rows:
        return f"Every column gets its {passed} at once, from the nearest signal that is not prop."
    if "signal" in rows:
        return f"Each column says whether it generates a {passed}, propagates one or stops one."
    if "total" in rows and ("product", 0) in on_paper:
        return "Carry-save is done: no column is over 18, so every carry left is 0 or 1."
    if "total" in rows:
        return {
            "+": "The digits in each column are added, with no carries yet.",
            "-": "In each column the smaller number's digit is taken from the larger number's.",
            "*": "The digit products that land in each column are added up.",
        }[problem.operator]
    if "product" in rows:
        return "Every digit is multiplied by every other at once, and each column adds up its own."
    if "digit" in rows:
        if ("total", 0) in on_paper:
            return f"Every column takes in its {passed}, and the digits are ready."
        return (
            "One neuron recognises this very problem, and recalls the digits. Nothing is carried."
        )
    return "Attention fetches the digits of both numbers, and lines them up in columns."


def _column_caption(column: int, on_paper: dict[tuple[str, int], str], passed: str) -> str:
    total, digit = on_paper["total", column], on_paper["digit", column]
    came_in, goes_out = (on_paper.get(("carry", i), "0") for i in (column, column + 1))
    holds = total if came_in == "0" else f"{total} and a {passed} of {came_in.lstrip('−')}"
    passes = "pass nothing on" if goes_out == "0" else f"{passed} {goes_out.lstrip('−')}"
    return f"The {place(column)} hold {holds}: keep {digit} and {passes}."


def _across_tokens(traced: Trace, plan: Plan, written: list[str]) -> Iterator[Step]:
    """The tokens, and the nodes that move on to a new column as tokens are written."""
    moving = {node.role: node for node in plan.graph.nodes if node.role and node.column is None}
    layers, seen = len(plan.layers), set()
    for index, (token, at) in enumerate(zip(written, traced.writing_positions, strict=False)):
        caption = _token_caption(token, index, written, redoes="column" not in moving)
        cells: tuple[Cell, ...] = ()
        column = float(traced[moving["column"].name][at]) if "column" in moving else -1.0
        if column.is_integer() and 0 <= column <= index and column not in seen and token.isdigit():
            left_out = ("column",) if column else ("column", "carry")  # none enters the ones
            nodes = [node for role, node in moving.items() if role not in left_out]
            found = {n.role: _cell(n, int(column), traced[n.name][at]) for n in nodes}
            if found:
                layer = max(plan.homes[node].layer for node in nodes)
                yield Step(
                    index, layer, _moving_caption(list(found.values())), tuple(found.values())
                )
            cells = (Cell("digit", int(column), token),)
            caption = f"It writes {token}, the digit of the {place(int(column))}."
        seen.add(column)
        yield Step(index, layers, caption, cells, writes=True)


def _moving_caption(cells: list[Cell]) -> str:
    texts, column = {cell.row: cell.text for cell in cells}, cells[0].column
    caption = f"The {place(column)} hold {texts.get('total', 'their total')}"
    if "carry" in texts:
        return f"{caption}, and the token just written gives a carry of {texts['carry']}."
    return f"{caption}."


def _token_caption(token: str, index: int, written: list[str], redoes: bool) -> str:
    if token == END:
        return "A last pass through every layer writes the end token."
    if token.startswith("["):
        return f"It writes the carry {token} into the text, where the next column will read it."
    if token == "=":
        return "The working is complete, so it writes an equals sign."
    if token == "-":
        return "The right number is the larger, so it writes a minus sign."
    if "=" in written[:index]:
        return f"It copies {token} from its working into the answer."
    if index and redoes:
        return f"To write {token}, it works the whole problem again, through every layer."
    return f"It writes {token}."


def _cell(node: Node, column: int, activation: float) -> Cell:
    assert node.role
    text = number_text(activation)
    return Cell(node.role, column, SIGNALS.get(text, text) if node.role == "signal" else text)
