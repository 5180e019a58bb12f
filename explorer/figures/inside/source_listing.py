"""A program's source, with the stage that each line builds."""

import ast
import functools
import inspect
import linecache
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from explorer.calculators.calculator import Calculator
from explorer.compiler.graph import Graph, Node
from explorer.programs.program import Program
from explorer.programs.symbols import SymbolProgram

_CALLERS = set(
    map(inspect.getfile, (Program, SymbolProgram, Calculator))
)  # of a program's function


@dataclass(frozen=True)
class Listing:
    name: str
    lines: list[str]
    stages: dict[int, str]  # by line number, from 1


def listings(graph: Graph) -> dict[str, Listing]:
    """By path: the program's own file, then the others in which nodes are named."""
    texts = {file: text.split("\n") for file, text in graph.texts}
    naming = [file for node in graph.nodes for file, _ in _readable(node)[:1]]
    closing = [file for file, _ in reversed(_readable(graph.output)) if file in naming]
    files = dict.fromkeys([*texts, *closing[:1], *naming])
    made: defaultdict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    for node in graph.nodes:
        for call in node.source:
            made[call][node.stage] += 1
    found = {}
    for file in files:
        lines = [line.rstrip() for line in texts.get(file) or linecache.getlines(file)]
        # A call that builds several stages takes the colour of the largest.
        calls = {n: stages.most_common(1)[0][0] for (f, n), stages in made.items() if f == file}
        blocks = {n: stage for n, stage in _stage_blocks(lines) if stage in graph.stages}
        found[file] = Listing(Path(file).name, lines, blocks | calls)
    return found


def _readable(node: Node) -> list[tuple[str, int]]:
    """Generated code, such as a dataclass's `__init__`, has no file to show, and a
    `cached_property` only passes a call on."""
    calls = takewhile(lambda call: call[0] not in _CALLERS, node.source)
    return [call for call in calls if call[0] != functools.__file__ and linecache.getline(*call)]


def _stage_blocks(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The lines under each `with g.stage("name"):`, outer blocks first."""
    try:
        tree = ast.parse("\n".join(lines))
    except SyntaxError:  # a reader is editing the file, or it is a notebook's cell
        return
    for block in ast.walk(tree):
        match block:
            case ast.With(
                items=[
                    ast.withitem(ast.Call(ast.Attribute(attr="stage"), [ast.Constant(str(stage))]))
                ],
                end_lineno=int(last),
            ):
                yield from ((line, stage) for line in range(block.lineno, last + 1))
