"""Rows of five cups, as the two cups programs write them or hold them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from explorer.colours import BLUE, GREEN, ORANGE, PINK, SKY
from explorer.figures.panels import panel
from explorer.programs.cups import CUPS

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace

COLOURS = dict(zip(CUPS, (BLUE, ORANGE, GREEN, PINK, SKY), strict=True))


class CupsRow(NamedTuple):
    label: str
    cups: str
    before: str = ""  # the row to compare it with, if any


def rows_written(traced: Trace) -> str:
    """For `cups-tokens`."""
    rows = re.split("[,=]", traced.attempt.written)
    swaps = re.findall("..", traced.attempt.question.text)
    labels = ["at first", *(f"swap {one} and {other}" for one, other in swaps)]
    return _panel(list(map(CupsRow, labels, rows, ["", *rows])))


def rows_by_layer(traced: Trace) -> str:
    """For `cups-layers`: after each layer that joins two runs, where each place's cup came from."""
    from explorer.runtime.compiled import CompiledModel

    assert isinstance(traced.model, CompiledModel)
    plan, at = traced.model.plan, traced.writing_positions[0]
    swaps, rows, run = len(traced.attempt.question.text) // 2, [], 2
    while f"place 1, {run} swaps ago" in plan.graph.by_name:
        names = [f"place {place}, {run} swaps ago" for place in range(1, len(CUPS) + 1)]
        layer = max(plan.homes[plan.graph.by_name[name]].layer for name in names)
        cups = "".join(CUPS[int(traced[name][at])] for name in names)
        rows.append(
            CupsRow(f"layer {layer}: {f'the last {run}' if run < swaps else 'all'} swaps", cups)
        )
        run *= 2
    return _panel([*rows, CupsRow("it writes", traced.attempt.written)])


def _panel(rows: list[CupsRow]) -> str:
    return panel("cups", rows=rows, colours=COLOURS)
