"""The models that come with Carry Lab, in the order in which they are offered."""

from dataclasses import replace

from explorer.catalog.model_entry import Entry
from explorer.colours import (
    BLUE,
    GREEN,
    INDIGO,
    OLIVE,
    ORANGE,
    PINK,
    PURPLE,
    ROSE,
    SAND,
    SKY,
    TEAL,
    VERMILION,
)


def _calculator(name: str, colour: str, marker: str, races: bool = True) -> Entry:
    source = f"explorer.calculators.{name.replace('-', '_')}:CALCULATOR"
    return Entry(name, source, "calculator", colour, marker, races)


def _program(name: str, colour: str, marker: str) -> Entry:
    source = f"explorer.programs.{name.replace('-', '_')}:PROGRAM"
    return Entry(name, source, "program", colour, marker)


def _trained(name: str, task: str, colour: str, has_own_page: bool = True) -> Entry:
    source = f"explorer.training.{task}"
    return Entry(name, source, "trained", colour, "star", has_own_page=has_own_page)


COMPILED = (
    _calculator("ripple", BLUE, "circle"),
    _calculator("lookahead", ORANGE, "square"),
    _calculator("scratchpad", GREEN, "diamond"),
    _calculator("lookup", PINK, "triangle-up"),
    _calculator("reversed-adder", SKY, "triangle-down", races=False),
    replace(_program("expression", ROSE, "star-diamond"), rewrites=True),
    _program("parity", SAND, "cross"),
    _program("reverse", TEAL, "triangle-left"),
    _program("sort", PURPLE, "triangle-right"),
    _program("brackets", ROSE, "hourglass"),
    _program("recall", OLIVE, "pentagon"),
    _program("cups-layers", BLUE, "x"),
    _program("cups-tokens", GREEN, "bowtie"),
)
TRAINED = (
    _trained("trained-adder", "adder:AdderTask", VERMILION, has_own_page=False),
    _trained("trained-scratchpad", "school:SchoolTask", INDIGO),
    _trained("word-direct", "words:WordDirectTask", OLIVE),
    _trained("word-tool", "word_tool:WordToolTask", PURPLE),
)
