"""Turns text into a syntax tree, and refuses it if any part is outside the language.

Every branch is checked, whether it would run or not. So a text that passes can do no more as a
Python file than it can here.
"""

import ast
import builtins
import re
import warnings
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import takewhile

from explorer.problems.typed import quoted
from explorer.workbench import limits
from explorer.workbench.limits import Mistake
from explorer.workbench.reader.language import ATTRIBUTE_NAMES, MODULES, NAMES, TYPE_NAMES, TYPES

COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
_ALLOWED = (
    *(ast.FunctionDef, ast.Return, ast.Assign, ast.AugAssign, ast.AnnAssign, ast.For, ast.While),
    *(ast.If, ast.With, ast.Raise, ast.Assert, ast.Expr, ast.Pass, ast.Break, ast.Continue),
    *(ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Lambda, ast.IfExp, ast.Compare, ast.Call, ast.Name),
    *(ast.JoinedStr, ast.FormattedValue, ast.Constant, ast.Attribute, ast.Subscript, ast.Slice),
    *(ast.Starred, ast.List, ast.Tuple, ast.Set, ast.Dict, *COMPREHENSIONS, ast.comprehension),
    *(ast.expr_context, ast.operator, ast.boolop, ast.unaryop, ast.cmpop, ast.keyword),
    *(ast.withitem, ast.ImportFrom),
)
_IN_ANNOTATIONS = ast.Name, ast.Subscript, ast.Tuple, ast.List, ast.Constant, ast.BinOp, ast.BitOr
_NO_IMPORTS = "Nothing can be imported; delete this line, since the whole language is here already."
_INSTEAD: dict[type, str] = {
    ast.Import: _NO_IMPORTS,
    ast.ClassDef: "There are no classes; write a function.",
    ast.Try: "There is no try; test for the case with if.",
    ast.Global: "There is no global; return the value.",
    ast.Nonlocal: "There is no nonlocal; return the value.",
    ast.Delete: "There is no del; write items.pop(…).",
    ast.Match: "There is no match; write if and elif.",
    ast.NamedExpr: "There is no := here; assign on a line of its own.",
    ast.Yield: "There is no yield; return a list.",
}
_HINTS = {
    "print": "There is no print; name the value with g.let(), and it appears in the table.",
    "format": 'There is no format(); write f"carry {i}".',
}


def parse(source: str) -> ast.Module:
    check_size(source)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
        _Checker(tree).block(tree.body, frozenset(), within="")
    except SyntaxError as error:
        raise Mistake(_about_syntax(error), error.lineno) from None
    except Mistake:
        raise
    except ValueError:
        raise Mistake("The text holds a character that no program can; retype it.") from None
    except (RecursionError, MemoryError):
        raise Mistake("An expression is too long or too deeply nested; split it up.") from None
    return tree


def check_size(source: str) -> None:
    if (size := len(source.encode(errors="replace"))) > limits.SOURCE_BYTES:
        raise Mistake(
            f"The program has {size:,} bytes, and the limit is {limits.SOURCE_BYTES:,}; "
            "write a loop in place of repeated lines."
        )


def names_bound(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Those that these statements or targets assign in their own scope."""
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            yield node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif not isinstance(node, (ast.Lambda, *COMPREHENSIONS)):
            yield from names_bound(ast.iter_child_nodes(node))


def missing_imports(tree: ast.Module) -> tuple[str, ...]:
    """The lines that Python would need, to know the language's names that this text uses."""
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    opening = takewhile(lambda node: isinstance(node, ast.ImportFrom | ast.Expr), tree.body)
    used -= {a.name for node in opening if isinstance(node, ast.ImportFrom) for a in node.names}
    wanted = {module: sorted(used & _importable(module)) for module in sorted(MODULES | TYPES)}
    return tuple(f"from {module} import {', '.join(n)}" for module, n in wanted.items() if n)


def _importable(module: str | None) -> set[str]:
    return {*MODULES.get(module or "", ()), *TYPES.get(module or "", ())}


def nearest(name: str, known: Iterable[str], otherwise: str) -> str:
    close = get_close_matches(name, sorted(known), 1, 0.7)
    return f"write {quoted(close[0])}" if close else otherwise


class _Checker:
    """`local` holds the names that the enclosing functions and comprehensions define."""

    def __init__(self, tree: ast.Module) -> None:
        self._top = frozenset(names_bound(tree.body))

    def block(self, nodes: Iterable[ast.AST | None], local: frozenset[str], within: str) -> None:
        for node in filter(None, nodes):
            if not isinstance(node, _ALLOWED):
                unknown = "This is not part of the language; the reference lists what is."
                raise Mistake(_INSTEAD.get(type(node), unknown), getattr(node, "lineno", None))
            if reason := self._fault(node, local, within):
                raise Mistake(reason, getattr(node, "lineno", None))
            self._descend(node, local, within)

    def _fault(self, node: ast.AST, local: frozenset[str], within: str) -> str | None:
        match node:
            case ast.Name(name) | ast.FunctionDef(name) if fault := self._about_name(name, local):
                return fault
            case ast.Attribute(attr=name) if name not in ATTRIBUTE_NAMES:
                remedy = nearest(name, ATTRIBUTE_NAMES, "the reference lists what there is")
                return _HINTS.get(name, f"Nothing here has .{name[:40]}; {remedy}.")
            case ast.Attribute(ctx=ast.Store()):
                return "An attribute cannot be changed; assign to a plain name."
            case ast.Constant(bytes() | complex()):
                return "There are no bytes or complex numbers; write text or a whole number."
            case ast.ImportFrom(module, names, level):
                offered = _importable(module)
                if level or within or any(a.asname or a.name not in offered for a in names):
                    return _NO_IMPORTS
            case ast.FunctionDef(decorator_list=[_, *_]):
                return "There are no decorators; delete the line with @."
            case ast.FunctionDef() if getattr(node, "type_params", None):
                return "There are no type parameters; delete the square brackets."
            case ast.Call(keywords=given) if len({k.arg for k in given} - {None}) < len(given):
                return "Give each keyword once, and by name: f(a=1, b=2)."
            case ast.Dict(keys) if None in keys:
                return "There is no ** in a dictionary; write a | b."
            case ast.Return() if "f" not in within:
                return "This return is outside any function; indent it."
            case ast.Break() | ast.Continue() if not within.endswith("l"):
                return "This is outside any loop; indent it, or delete it."
            case ast.With(items) if len(items) > 1 or items[0].optional_vars:
                return 'The only with is: with g.stage("a name"):'
            case ast.Raise(exc, cause) if cause or not exc:
                return 'The only raise is: raise Refusal("the reason").'
            case _ if isinstance(node, COMPREHENSIONS) and any(g.is_async for g in node.generators):
                return "There is no async; delete the word."
        return None

    def _about_name(self, name: str, local: frozenset[str]) -> str | None:
        if name.startswith("__"):
            return (
                f"{quoted(name)} belongs to Python's own workings, which are not here; delete it."
            )
        if name in TYPE_NAMES:
            return f"{name} is only for annotations; choose another name."
        if name in local or name in NAMES:
            return None
        # In Python, a name at the top that has not been assigned yet would be the built-in one.
        if name in self._top and name in vars(builtins):
            return f"{name} is one of Python's own names; choose another."
        if name not in self._top:
            method = "write g." + name if name in ("let", "at", "count", "fetch", "total") else ""
            remedy = method or nearest(name, {*local, *self._top, *NAMES}, "assign to it first")
            if name in vars(builtins):
                remedy = "of Python's functions, the reference lists those that are here"
            return _HINTS.get(name, f"There is nothing called {quoted(name)}; {remedy}.")
        return None

    def _descend(self, node: ast.AST, local: frozenset[str], within: str) -> None:
        """`within` has an f for each enclosing function, and an l for each loop."""
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            self._function(node, local, within)
        elif isinstance(node, COMPREHENSIONS):
            outermost, *others = node.generators
            self.block([outermost.iter], local, within)
            inner = local.union(names_bound(each.target for each in node.generators))
            results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
            self.block([outermost.target, *outermost.ifs, *others, *results], inner, within)
        elif isinstance(node, ast.For | ast.While):
            head = [node.target, node.iter] if isinstance(node, ast.For) else [node.test]
            self.block([*head, *node.orelse], local, within)
            self.block(node.body, local, within + "l")
        elif isinstance(node, ast.AnnAssign):
            self._annotations([node.annotation])
            self.block([node.target, node.value], local, within)
        elif not isinstance(node, ast.ImportFrom):
            self.block(ast.iter_child_nodes(node), local, within)

    def _function(
        self, node: ast.FunctionDef | ast.Lambda, local: frozenset[str], within: str
    ) -> None:
        takes = node.args
        names = [each.arg for each in takes.args]
        if takes.posonlyargs or takes.kwonlyargs or takes.vararg or takes.kwarg:
            raise Mistake("A function takes plain names, with no * or /; pass a list.", node.lineno)
        if len(set(names)) < len(names) or any(name.startswith("__") for name in names):
            raise Mistake("Give each parameter a plain name of its own.", node.lineno)
        self._annotations([*(a.annotation for a in takes.args), getattr(node, "returns", None)])
        self.block(takes.defaults, local, within)
        body = node.body if isinstance(node.body, list) else [node.body]
        self.block(body, local.union(names, names_bound(body)), within + "f")

    def _annotations(self, annotations: Iterable[ast.expr | None]) -> None:
        for annotation in filter(None, annotations):
            for part in ast.walk(annotation):
                is_type = not isinstance(part, ast.Name) or part.id in {*TYPE_NAMES, *NAMES}
                if not (is_type and isinstance(part, (*_IN_ANNOTATIONS, ast.Load))):
                    reason = "This annotation is no type of the language; delete it."
                    raise Mistake(reason, annotation.lineno)


def _about_syntax(error: SyntaxError) -> str:
    if re.search("[“”‘’]", error.msg):
        return 'These quotation marks are curly; retype them as straight ones: ".'
    cause = error.msg[:200].rstrip(".")
    if isinstance(error, IndentationError):
        return f"The indentation is wrong ({cause}); indent each block by four spaces."
    if cause == "invalid syntax":
        return "This is not Python's syntax; look for a missing bracket, comma or colon."
    return f"{cause[0].upper()}{cause[1:]}{'' if cause.endswith('?') else '.'}"
