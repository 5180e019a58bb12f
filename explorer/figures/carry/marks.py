"""What a calculator's activations put on the paper, and in which slot of which token."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from explorer.calculators.splitting import PART
from explorer.compiler import Node
from explorer.compiler.plan import Plan
from explorer.compiler.units import Recall
from explorer.figures.carry.carry_save import carry_saves
from explorer.problems.arithmetic.problem import Problem

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace

ROLES = ("left", "right", "product", "total", "signal", "carry", "digit")  # those with a row


class Mark(NamedTuple):
    token: int
    slot: int
    row: str
    column: int
    value: float
    hop: int = 0  # in a round of carry-save, how many columns it hands across

    @property
    def is_blank(self) -> bool:
        """Whether a column with nothing in it would hold this."""
        return self.value == 0 or (self.row == "signal" and self.value == -1)


def fixed_marks(traced: Trace, plan: Plan, problem: Problem) -> Iterator[Mark]:
    """Nodes that have a column of their own, as they stand while the first token is chosen."""
    multiplying = problem.operator == "*"
    saves = carry_saves(traced, plan) if multiplying else {}
    nodes = [
        node
        for node in plan.graph.nodes
        if node.role in ROLES
        and node.place is not None
        and (multiplying or node.role != "product")
        and _is_consulted(node, traced)
    ]
    others = [node.place or 0 for node in nodes if node.role != "carry"]
    digits = [node.place or 0 for node in nodes if node.role == "digit"]
    for node, parts, slot in _sums(nodes, plan):
        value = sum(first_value(traced, part) for part in parts)
        mark = Mark(0, slot, node.role or "", node.place or 0, value)
        if saved := saves.get(node):
            mark = mark._replace(hop=saved.hop)
            yield mark._replace(row=f"kept {saved.round}", value=value - (saved.handed or 0))
            if saved.handed is not None:
                yield mark._replace(row=f"handed {saved.round}", value=saved.handed)
            if node.role == "product":
                mark = mark._replace(row=f"saved {saved.round}")
        yield mark
        # The last carry has no column to join, and is itself the leading digit.
        if mark.row == "carry" and digits and mark.column - 1 == max(digits) == max(others):
            yield mark._replace(row="digit")


def columns_opened(traced: Trace, plan: Plan, written: Sequence[str]) -> dict[int, int]:
    """For a model that moves along from token to token: at which token it starts each column."""
    opened: dict[int, int] = {}
    for node in with_role(plan, "column"):
        for index, at in enumerate(traced.writing_positions[: len(written)]):
            column = float(traced[node.name][at])
            if column.is_integer() and 0 <= column <= len(written):
                opened.setdefault(int(column), index)
    return {index: column for column, index in opened.items() if written[index].isdigit()}


def moving_marks(traced: Trace, plan: Plan, opened: dict[int, int]) -> Iterator[Mark]:
    moving = [node for node in plan.graph.nodes if node.role in ROLES and node.place is None]
    for node, parts, slot in _sums(moving, plan):
        for index, column in opened.items():
            value = sum(float(traced[part.name][traced.writing_positions[index]]) for part in parts)
            if column or value or node.role != "carry":  # none enters the ones
                yield Mark(index, slot, node.role or "", column, value)


def in_use(marks: Sequence[Mark], problem: Problem) -> list[Mark]:
    """Without the empty columns that a wide calculator has to the left of a short problem."""
    left, right = len(str(problem.left)), len(str(problem.right))
    written = left + right - 1 if problem.operator == "*" else problem.width
    filled = [mark for mark in marks if not mark.is_blank]
    summed = max([written, *(m.column + 1 for m in filled if m.row not in ("carry", "digit"))])
    answered = max([written, *(mark.column + 1 for mark in filled)])
    ends = {"left": left, "right": right, "product": written, "carry": answered, "digit": answered}
    return [m for m in marks if m.column < ends.get(m.row, summed) or not m.is_blank]


def with_role(plan: Plan, role: str) -> list[Node]:
    return [node for node in plan.graph.nodes if node.role == role]


def first_value(traced: Trace, node: Node) -> float:
    return float(traced[node.name][traced.writing_positions[0]])


def _sums(nodes: Sequence[Node], plan: Plan) -> Iterator[tuple[Node, list[Node], int]]:
    """A value too large for one node is kept in parts: (the first, all, when all are written)."""
    sums: dict[tuple[object, ...], list[Node]] = {}
    for node in nodes:
        sums.setdefault((node.name.partition(PART)[0], node.role, node.place), []).append(node)
    for parts in sums.values():
        yield parts[0], parts, max(plan.homes[part].written for part in parts)


def _is_consulted(node: Node, traced: Trace) -> bool:
    """Whether every table that it recalls from is switched on for this problem."""
    flags = [unit.table.enabled for unit in node.definition.units if isinstance(unit, Recall)]
    return all(
        flag.constant + sum(weight * first_value(traced, n) for n, weight in flag.nodes.items())
        > 0.5
        for flag in flags
    )
