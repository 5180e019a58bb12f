"""Writes out how a value was made, for people to read."""

import re
import string
from typing import TypeAlias

# A template, then what fills it. `{!p}` asks for parentheses around anything compound.
Formula: TypeAlias = tuple[object, ...]

_GROUPED = re.compile(r"‹[^›]*›|\([^()]*\)|\[[^\[\]]*\]")


class _Writer(string.Formatter):
    def convert_field(self, value: object, conversion: str | None) -> str:
        text = outside = str(value)
        while conversion and _GROUPED.search(outside):
            outside = _GROUPED.sub("", outside)
        return f"({text})" if conversion and " " in outside else text


def render(formula: Formula) -> str:
    template, *operands = formula
    return _Writer().format(str(template), *operands)
