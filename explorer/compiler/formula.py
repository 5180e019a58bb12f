"""Writes out how a value was made, for people to read."""

import re
import string
from typing import TypeAlias

# A template, then what fills it. `{!p}` asks for parentheses around anything compound.
Formula: TypeAlias = tuple[object, ...]

DEEPEST = 12  # operations within operations; a long running sum is cut short with an ellipsis
_GROUPED = re.compile(r"‹[^›]*›|\([^()]*\)|\[[^\[\]]*\]")


class _Writer(string.Formatter):
    def convert_field(self, value: object, conversion: str | None) -> str:
        text = outside = str(value)
        while conversion and _GROUPED.search(outside):
            outside = _GROUPED.sub("", outside)
        return f"({text})" if conversion and " " in outside else text


def render(formula: Formula, depth: int = 0) -> str:
    if depth > DEEPEST:
        return "…"
    template, *operands = formula
    parts = (render(x.formula, depth + 1) if hasattr(x, "formula") else x for x in operands)
    return _Writer().format(str(template), *parts)
