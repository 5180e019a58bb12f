"""A model's written working, set out as marked steps."""

import re
from collections.abc import Iterator, Sequence

from explorer.colours import RIGHT, WRONG
from explorer.figures.palette import model_colour
from explorer.figures.panels import panel
from explorer.problems.school.checker import MarkedStep
from explorer.problems.school.domain import RESULT
from explorer.problems.school.paper import RAISED

TICKS = {"right": "✓", "wrong": "✗", "unmarked": ""}


def marked_steps(steps: Sequence[MarkedStep], model: str) -> str:
    colours = {"right": RIGHT, "wrong": WRONG, "tint": model_colour(model)}
    return panel("working", steps=steps, pieces=pieces, ticks=TICKS, **colours)


def pieces(line: str) -> Iterator[tuple[str, str, str]]:
    """(kind, text, what is raised after it). Only columns are boxed, not powers or counts.

    >>> list(pieces("7+8:5¹=15"))
    [('plain', '7+8:', ''), ('column', '5', '1'), ('plain', '=15', '')]
    """
    kind = "column" if re.match(r"[0-9]+[-+*][0-9]+:", line) else "plain"
    for text, digit, raised in re.findall(rf"(.*?)(?:([0-9])([{RAISED}])|$)", line):
        if text:
            yield "plain", text.replace(RESULT, "result "), ""
        if digit:
            yield kind, digit, str(RAISED.index(raised))
