"""Reads the files in `wording/`. Their notation is explained at the top of `sentences.txt`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from explorer.problems.words.lexicon import KINDS, Word, read_word

WORDING = Path(__file__).parent / "wording"
TOKEN = re.compile(r"[(|)]|<[^>]+>|\{[^}]+\}|[a-z]+/[a-z]+|(?:(?![a-z]+/[a-z])[^(|)<{])+")
WEIGHT = re.compile(r"(?:(\d+)\*)? *(.*)")


class Slot(NamedTuple):
    name: str
    form: str


class Tensed(NamedTuple):
    present: str
    past: str


class Piece(NamedTuple):
    name: str
    renamed: dict[str, str]
    distracts: bool


class Alternatives(NamedTuple):
    options: list["Template"]


Template = list[str | Slot | Tensed | Piece | Alternatives]


class Operation(NamedTuple):
    left: str
    operator: str
    right: str


class StoryKind(NamedTuple):
    """A kind of story: the calls that solve it, and the ways to tell it."""

    name: str
    weight: int
    steps: tuple[Operation, ...]
    templates: list[Template]


@dataclass
class Grammar:
    words: dict[str, list[Word]] = field(default_factory=dict)
    pieces: dict[str, list[Template]] = field(default_factory=dict)
    kinds: list[StoryKind] = field(default_factory=list)


@cache
def read_grammar(*names: str) -> Grammar:
    grammar = Grammar()
    for name in names:
        text = re.sub(r"(?m)^#.*", "", (WORDING / f"{name}.txt").read_text(encoding="utf-8"))
        for section in re.split(r"(?m)^\[", text)[1:]:
            heading, *lines = filter(None, section.splitlines())
            title, _, meaning = heading.removesuffix("]").partition(": ")
            if meaning in KINDS:
                words = [read_word(meaning, entry) for line in lines for entry in line.split(", ")]
                for slot in title.split():
                    grammar.words.setdefault(slot, []).extend(words)
            elif meaning:
                kind, _, weight = title.rpartition(" ")
                steps = tuple(
                    Operation(*re.split("([-+*/])", step)) for step in meaning.split("; ")
                )
                grammar.kinds.append(StoryKind(kind, int(weight), steps, read_templates(lines)))
            else:
                grammar.pieces.setdefault(title, []).extend(read_templates(lines))
    return grammar


def read_templates(lines: list[str]) -> list[Template]:
    """A line is repeated as often as its weight says."""
    templates: list[Template] = []
    for line in lines:
        weight, text = WEIGHT.findall(line)[0]
        templates += read_options(iter(TOKEN.findall(text))) * int(weight or 1)
    return templates


def read_options(tokens: Iterator[str]) -> list[Template]:
    """Read up to the closing parenthesis, or the end of the line."""
    options: list[Template] = [[]]
    for token in tokens:
        if token == ")":
            break
        if token == "|":
            options.append([])
        elif token == "(":
            options[-1].append(Alternatives(read_options(tokens)))
        elif token[0] == "{":
            name, _, form = token[1:-1].partition(".")
            options[-1].append(Slot(name, form))
        elif token[0] == "<":
            name, *pairs = token[1:-1].split()
            renamed = dict(pair.split("=") for pair in pairs)
            options[-1].append(Piece(name.lstrip("?"), renamed, name[0] == "?"))
        elif re.fullmatch("[a-z]+/[a-z]+", token):
            options[-1].append(Tensed(*token.split("/")))
        else:
            options[-1].append(token)
    return options
