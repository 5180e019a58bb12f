"""One colour for each stage and each model, the same on every page."""

from explorer import catalog
from explorer.colours import (
    BLUE,
    GREEN,
    GREY,
    INDIGO,
    OLIVE,
    ORANGE,
    PALE_GREY,
    PINK,
    PURPLE,
    ROSE,
    SAND,
    SKY,
    TEAL,
    VERMILION,
    spare_colour,
)

_STAGES = {
    "tokens": GREY,
    "read operands": BLUE,
    "check the prompt": SKY,
    "count tokens": SAND,
    "find the position": SAND,
    "compare": OLIVE,
    "multiply digits": PURPLE,
    "carry-save": PINK,
    "column totals": INDIGO,
    "generate and propagate": ORANGE,
    "carry": VERMILION,
    "recall": ROSE,
    "write the working": TEAL,
    "read the working": ORANGE,
    "read the prompt": BLUE,
    "read a swap": INDIGO,
    "count": VERMILION,
    "follow the pointer": VERMILION,
    "join runs of swaps": VERMILION,
    "induction": VERMILION,
    "previous token": PURPLE,
    "match": PURPLE,
    "read the text": BLUE,
    "check the text": SKY,
    "find the next step": ORANGE,
    "read the scratch work": OLIVE,
    "choose the factors": INDIGO,
    "find the quotient digit": ROSE,
    "spell the result": PINK,
    "choose the next mark": TEAL,
    "write the next token": GREEN,
    "write the answer": GREEN,
    "padding": PALE_GREY,
}
_FORMATS = {
    "float32": (GREY, "octagon"),
    "float16": (TEAL, "pentagon"),
    "bfloat16": (PURPLE, "star"),
}


def stage_colour(stage: str) -> str:
    return _STAGES.get(stage) or spare_colour(stage)


def model_colour(name: str) -> str:
    if name in _FORMATS:
        return _FORMATS[name][0]
    return catalog.entry(name).colour if name in catalog.names() else spare_colour(name)


def model_marker(name: str) -> str:
    if name in _FORMATS:
        return _FORMATS[name][1]
    return catalog.entry(name).marker if name in catalog.names() else "hexagon"
