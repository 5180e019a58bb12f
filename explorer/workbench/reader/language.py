"""Everything that a program can reach. What is not listed here does not exist for it."""

import ast
import builtins
import inspect
import operator
import string
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from explorer import compiler
from explorer.compiler import GraphBuilder, Value
from explorer.compiler.target import Target
from explorer.problems.typed import quoted
from explorer.programs import Size, SymbolProgram, SymbolPrompt
from explorer.refusal import Refusal


class Solution(NamedTuple):
    """What `explorer.challenges.solution` stands for here. Whoever marks it has the challenge."""

    challenge: str
    build: Callable[..., object]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PYTHON = _words(
    "abs all any bin bool chr dict divmod enumerate filter int len list map max min ord range "
    "reversed set sorted str sum tuple zip"
)
_OPERATIONS = {
    n: f for n in compiler.__all__ if inspect.isfunction(inspect.unwrap(f := vars(compiler)[n]))
}

# A program may import these, as a Python file must. It need not: nothing is really imported.
MODULES: dict[str, dict[str, object]] = {
    "explorer.challenges": {"solution": Solution},
    "explorer.compiler": _OPERATIONS,
    "explorer.problems.typed": {"quoted": quoted},
    "explorer.programs": {"Size": Size, "SymbolProgram": SymbolProgram},
    "explorer.refusal": {"Refusal": Refusal},
    "string": {n: vars(string)[n] for n in ("ascii_lowercase", "ascii_uppercase", "digits")},
}
# These are for annotations alone, which are checked and then skipped.
TYPES = {
    "collections.abc": _words("Callable Iterable Iterator Sequence"),
    "explorer.compiler": _words("Graph GraphBuilder Operand Value"),
    "explorer.programs": _words("SymbolPrompt"),
    "random": _words("Random"),
}
TYPE_NAMES = frozenset().union(*TYPES.values())
NAMES: dict[str, object] = {name: vars(builtins)[name] for name in _PYTHON} | {
    name: meaning for module in MODULES.values() for name, meaning in module.items()
}

# All of these are safe on any object that a program can hold, so checking names is enough to make
# a downloaded file safe in Python too. That rules out `format`, and `known`, which takes one.
ATTRIBUTES: dict[type, frozenset[str]] = {
    GraphBuilder: _words(
        "at count divide fetch finish id let position recall stage target token total"
    ),
    SymbolPrompt: _words(
        "answer answering at_equals is_equals length longest refuse token written"
    ),
    Target: _words("context largest"),
    Value: _words("high low"),
    Random: _words("choice choices randint random randrange sample shuffle"),
    int: _words("bit_length"),
    str: _words(
        "count endswith find index isalpha isdecimal isdigit islower isupper join ljust lower "
        "lstrip partition removeprefix removesuffix replace rfind rjust rpartition rstrip split "
        "startswith strip swapcase upper zfill"
    ),
    list: _words("append copy count extend index insert pop remove reverse sort"),
    tuple: _words("count index"),
    dict: _words("copy get items keys pop setdefault update values"),
    set: _words("add copy discard pop remove update"),
}
ATTRIBUTE_NAMES = frozenset().union(*ATTRIBUTES.values())

OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.MatMult: operator.matmul,
    ast.Not: operator.not_,
    ast.Invert: operator.invert,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
# These change a list or a set in place. For numbers, the plain operator is the same.
IN_PLACE: dict[type, Callable[..., Any]] = {
    ast.Add: operator.iadd,
    ast.Sub: operator.isub,
    ast.Mult: operator.imul,
    ast.BitOr: operator.ior,
    ast.BitAnd: operator.iand,
    ast.BitXor: operator.ixor,
}
