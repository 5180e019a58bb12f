"""What the sandbox is asked to do: build a program's plan, or give its true answers."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import takewhile
from random import Random
from typing import Any, NamedTuple

from explorer.compiler import Graph, GraphBuilder, Node
from explorer.compiler.passes import make_plan
from explorer.compiler.plan import Plan
from explorer.programs import SymbolProgram, SymbolPrompt
from explorer.refusal import Refusal
from explorer.sizes import measure
from explorer.vocabulary import Vocabulary
from explorer.workbench import limits
from explorer.workbench.limits import Mistake, OverLimit, require
from explorer.workbench.reader import Interpreter, parse
from explorer.workbench.reader.expressions import LINE, Call
from explorer.workbench.reader.language import Solution
from explorer.workbench.reader.statements import Function
from explorer.workbench.reader.syntax import missing_imports

LONGEST_REASON = 400
MOST_EXAMPLES = 12
_HERE = os.path.dirname(__file__)  # noqa: PTH120 (compared with frames' file names)
_parse = lru_cache(maxsize=8)(parse)


class Frame(NamedTuple):
    """All that a graph is built from, other than its function. A challenge brings its own."""

    name: str
    alphabet: str
    symbols: tuple[str, ...]
    length: int
    has_working: bool


class Built(NamedTuple):
    frame: Frame
    plan: Plan
    problems: tuple[str, ...]  # the program's own examples, unless it was given a frame
    answers: tuple[str, ...]
    function: str  # the name that the graph's function has at the top of the text, if any
    imports: tuple[str, ...]  # the lines that it lacks to be a Python file
    named: tuple[str, ...]  # the nodes that it names itself, whether its answer needs them or not


def build(source: str, frame: Frame | None, length: int | None) -> Built:
    """With no `length`, the frame's or the program's own."""
    with _blaming():
        interpreter = Interpreter()
        defined = interpreter.run(_parse(source))
        function = _graph_function(defined, in_challenge=frame is not None)
    with _blaming(function.line):
        problems: tuple[str, ...] = ()
        answers: tuple[str, ...] = ()
        if frame is None:
            program = _program(defined)
            frame = _frame_of(program, length)
            domain = program.domain_for({program.size.name: frame.length})
            problems, answers = domain.problems[:MOST_EXAMPLES], domain.answers[:MOST_EXAMPLES]
            _check_answer(max(answers, key=len))
        frame = frame._replace(length=length or frame.length)
        g = _Builder(Vocabulary(frame.symbols), file=f"{frame.name}.py", calls=interpreter.calls)
        graph = function(g, SymbolPrompt(g, frame.alphabet, frame.length, frame.has_working))
        if not isinstance(graph, Graph):
            raise Refusal(f"{function.name} gives no graph; end it with: return prompt.answer(…).")
        read = max(graph.prompt_tokens, frame.length + 2)  # whatever g.finish() was told
        plan = _plan(replace(graph, prompt_tokens=read, texts=((g.file, source),)), g)
    name = next((name for name, value in defined.items() if value is function), "")
    imports = missing_imports(_parse(source))
    return Built(frame, plan, problems, answers, name, imports, tuple(g.named))


def true_answer(source: str, text: str) -> str | Refusal:
    """A `Refusal` is the program's own: the text is no problem."""
    return _ask(source, lambda program: program.true_answer(text))


def true_working(source: str, text: str) -> str | Refusal:
    return _ask(source, lambda program: program.true_working(text))


def typical(source: str, seed: int, length: int) -> str | Refusal:
    return _ask(source, lambda program: program.typical(Random(seed), length) or "")


def _ask(source: str, question: Callable[[SymbolProgram], str]) -> str | Refusal:
    with _blaming():
        program = _program(Interpreter().run(_parse(source)))  # afresh, so that nothing is kept
        try:
            return _check_answer(question(program))
        except Refusal as refusal:
            if refusal.__cause__:  # a mistake in the program
                raise
            return Refusal(str(refusal)[:LONGEST_REASON])


@dataclass(kw_only=True)
class _Builder(GraphBuilder):
    """Limits the nodes, and gives each the lines of the program, in place of the reader's own."""

    file: str
    calls: list[Call]
    named: list[str] = field(default_factory=list)

    def _add(self, node: Node) -> Node:
        super()._add(node)
        require(len(self._nodes), limits.NODES, "The graph has {} nodes", "name fewer values")
        if not isinstance(node.stage, str):
            raise Refusal('A stage\'s name is text: with g.stage("a name"):')
        longest = max(len(node.name), len(node.stage))
        require(longest, limits.NAME_LENGTH, "A name has {} characters", "shorten it")
        if not (node.name + node.stage).isprintable():
            raise Refusal("A name holds a character that cannot be shown; use letters and digits.")
        library = takewhile(lambda call: not call[0].startswith(_HERE), node.source[1:])
        node.source = (*library, *((self.file, call.line) for call in self.calls[:-5:-1]))
        if self.calls and any(given is node.name for given in self.calls[-1].arguments):
            self.named.append(node.name)
        node.role = node.place = None  # they are for the calculators' paper
        return node

    def __repr__(self) -> str:
        return "g"


def _graph_function(defined: dict[str, Any], in_challenge: bool) -> Function:
    candidates: Sequence[object]
    if "PROGRAM" in defined or not in_challenge:
        is_solution = in_challenge and isinstance(defined["PROGRAM"], Solution)
        candidates = [(defined["PROGRAM"] if is_solution else _program(defined)).build]
    else:
        functions = [value for value in defined.values() if isinstance(value, Function)]
        fitting = [f for f in functions if f.parameters == ["g", "prompt"]]
        candidates = [f for f in functions if f.name == "solve"] or fitting
    if not candidates or not isinstance(candidates[-1], Function):
        raise Refusal("There is no function to build the graph; begin with: def solve(g, prompt):")
    return candidates[-1]


def _program(defined: dict[str, Any]) -> SymbolProgram:
    program = defined.get("PROGRAM")
    if isinstance(program, Solution):
        raise Refusal("This solves a challenge; choose that challenge, and paste it there.")
    if not isinstance(program, SymbolProgram):
        raise Refusal(
            'The text defines no program; end it with: PROGRAM = SymbolProgram("a-name", '
            'your_function, alphabet="01", truth=lambda text: text, examples=["101"])'
        )
    return program


def _frame_of(program: SymbolProgram, length: int | None) -> Frame:
    # The name goes into links, commands and the names of files.
    if not isinstance(program.name, str) or not re.fullmatch(r"\w[\w-]{0,29}", program.name, re.A):
        raise Refusal('A program\'s name is up to 30 letters, digits and dashes, as in "my-idea".')
    symbols, length = program.vocabulary.symbols, length or program.size.default
    if not program.alphabet or not "".join(symbols).isprintable():
        raise Refusal('The alphabet needs symbols that can be shown, as in alphabet="01".')
    if type(length) is not int or length < 1:
        raise Refusal("The size is a whole number from 1 up: size=Size(default=32).")
    require(len(symbols), limits.SYMBOLS, "The program has {} symbols", "use fewer")
    require(length, limits.LENGTH, "A problem can have {} symbols", "choose a smaller size")
    return Frame(program.name, program.alphabet, symbols, length, program.working is not None)


def _plan(graph: Graph, g: _Builder) -> Plan:
    shorter = "choose a smaller size, or write less"
    tokens = graph.prompt_tokens + graph.max_new_tokens
    require(tokens, limits.TOKENS, "A problem and its answer can take {} tokens", shorter)
    operations = sum(len(node.definition.units) for node in graph.nodes)
    require(operations, limits.OPERATIONS, "The graph has {} operations", "use fewer")
    try:
        plan = make_plan(graph)
    except Refusal as refusal:  # it begins with the node at fault
        blamed = (node for node in graph.nodes if str(refusal).startswith(str(node)))
        lines = [line for node in blamed for file, line in node.source if file == g.file]
        vars(refusal).update({LINE: lines[0]} if lines else {})
        raise
    sizes = measure(plan)
    require(sizes.layers, limits.LAYERS, "The model would have {} layers", "shorten its chain")
    narrower = "narrow its values with clamp(), or store fewer facts"
    require(sizes.parameters, limits.PARAMETERS, "The model would have {} parameters", narrower)
    steps = "Its layers times its tokens come to {}"
    require(sizes.sequential_steps, limits.SEQUENTIAL_STEPS, steps, shorter)
    return plan


def _check_answer(text: str) -> str:
    require(len(text), limits.TOKENS, "A true answer or its working has {} symbols", "shorten it")
    return _shown(text)


def _shown(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


@contextmanager
def _blaming(line: int | None = None) -> Iterator[None]:
    """Whatever goes wrong inside becomes a `Mistake`, by default on this line."""
    try:
        yield
    except (Mistake, MemoryError):
        raise
    except (Exception, OverLimit) as error:
        cause: BaseException = error
        while LINE not in vars(cause) and cause.__cause__:
            cause = cause.__cause__
        line = vars(cause).get(LINE, line)
        raise Mistake(_shown(_reason(cause)[:LONGEST_REASON]), line) from None


def _reason(error: BaseException) -> str:
    match error:
        case Refusal() | OverLimit():
            return str(error)
        case RecursionError():
            return "This is nested too deeply; split it up."
        case KeyError():
            return f"The dictionary has no key {error}; add it, or write .get(key, 0)."
        case IndexError():
            return "There is no such item; count from 0, and check the length."
        case ZeroDivisionError():
            return "This divides by zero; test the divisor first."
    cause = re.sub(r"\b(NodeBuilder|GraphBuilder|_Builder)\b", "g", str(error))
    cause = re.sub(r"\bSymbolPrompt\b", "prompt", cause).replace(".__init__", "")
    return f"This cannot be worked out: {cause.rstrip('.')}."
