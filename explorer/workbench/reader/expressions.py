"""Works out the value of an expression, as Python would."""

import ast
import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from explorer.compiler import Value
from explorer.refusal import Refusal
from explorer.workbench.reader.language import ATTRIBUTES, OPERATORS
from explorer.workbench.reader.meter import Meter
from explorer.workbench.reader.syntax import nearest

Scopes: TypeAlias = tuple[dict[str, Any], ...]  # the innermost first
Comprehension: TypeAlias = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

UNSET = object()  # a function's own name, before it is assigned
LINE = "line_in_program"  # an attribute of an error: where it first passed through the program
_FORMAT = re.compile(r"\D?[<>^]?0?\d{0,3},?[bdx]?")


class Call(NamedTuple):
    line: int
    arguments: Sequence[object]


class Evaluator(ABC):
    def __init__(self) -> None:
        self.meter = Meter()
        self.calls: list[Call] = []  # those under way, the outermost first

    @abstractmethod
    def function(self, node: ast.FunctionDef | ast.Lambda, scopes: Scopes) -> object: ...

    def value(self, node: ast.expr, scopes: Scopes) -> Any:
        try:
            self.meter.step()
            return _VALUE_OF[type(node)](self, node, scopes)
        except BaseException as error:
            vars(error).setdefault(LINE, node.lineno)
            raise

    def assign(self, target: ast.expr, value: Any, scopes: Scopes) -> None:
        match target:
            case ast.Name(name):
                scopes[0][name] = value
            case ast.Subscript(owner, index):
                items = self.value(owner, scopes)
                items[self.value(index, scopes)] = value
                self.meter.admit(items)
            case ast.Tuple(targets) | ast.List(targets):
                for part, item in zip(targets, _unpacked(targets, list(value)), strict=True):
                    self.assign(part.value if isinstance(part, ast.Starred) else part, item, scopes)
            case _:
                raise Refusal("A * only goes among other names: first, *rest = items.")

    def _name(self, node: ast.Name, scopes: Scopes) -> Any:
        found = next((scope[node.id] for scope in scopes if node.id in scope), UNSET)
        if found is UNSET:
            raise Refusal(f"{node.id} has no value yet; assign to it on an earlier line.")
        return found

    def _attribute(self, node: ast.Attribute, scopes: Scopes) -> Any:
        owner = self.value(node.value, scopes)
        kind = str if owner is str else type(owner)  # as in g.token("is a digit", str.isdigit)
        offered = next((names for k, names in ATTRIBUTES.items() if issubclass(kind, k)), ())
        if node.attr not in offered:
            listed = f"it has {', '.join(sorted(offered)) or 'nothing to put after a dot'}"
            remedy = nearest(node.attr, offered, listed)
            raise Refusal(f"{ast.unparse(node.value)[:40]} has no .{node.attr}; {remedy}.")
        return self._during(Call(node.lineno, ()), getattr, owner, node.attr)

    def _call(self, node: ast.Call, scopes: Scopes) -> Any:
        function, arguments = self.value(node.func, scopes), self._items(node.args, scopes)
        keywords = {str(each.arg): self.value(each.value, scopes) for each in node.keywords}
        if not callable(function):
            raise Refusal(f"{ast.unparse(node.func)[:40]} is no function; delete the ( ) after it.")
        call = Call(node.lineno, [*arguments, *keywords.values()])
        return self._during(call, self.meter.call, function, arguments, keywords)

    def _during(self, call: Call, action: Callable[..., Any], *arguments: Any) -> Any:
        self.calls.append(call)
        try:
            return action(*arguments)
        finally:
            self.calls.pop()

    def _binary(self, node: ast.BinOp, scopes: Scopes) -> Any:
        left, right = self.value(node.left, scopes), self.value(node.right, scopes)
        return self.meter.operate(OPERATORS[type(node.op)], left, right)

    def _comparison(self, node: ast.Compare, scopes: Scopes) -> Any:
        left, result = self.value(node.left, scopes), True
        for comparison, other in zip(node.ops, node.comparators, strict=True):
            if not result:
                break
            right = self.value(other, scopes)
            left, result = right, OPERATORS[type(comparison)](left, right)
        return result

    def _and_or(self, node: ast.BoolOp, scopes: Scopes) -> Any:
        for operand in node.values[:-1]:
            if bool(result := self.value(operand, scopes)) == isinstance(node.op, ast.Or):
                return result
        return self.value(node.values[-1], scopes)

    def _subscript(self, node: ast.Subscript, scopes: Scopes) -> Any:
        items, index = self.value(node.value, scopes), self.value(node.slice, scopes)
        if isinstance(index, Value):
            operator.index(index)  # which refuses, and says what to write
        return self.meter.admit(items[index]) if isinstance(index, slice) else items[index]

    def _slice(self, node: ast.Slice, scopes: Scopes) -> slice:
        return slice(
            *(end and self.value(end, scopes) for end in (node.lower, node.upper, node.step))
        )

    def _text(self, node: ast.JoinedStr, scopes: Scopes) -> Any:
        return self.meter.admit("".join(self.value(part, scopes) for part in node.values))

    def _field(self, node: ast.FormattedValue, scopes: Scopes) -> str:
        shown = self.value(node.value, scopes)
        shown = {ord("r"): repr, ord("s"): str, ord("a"): ascii}.get(node.conversion, _same)(shown)
        layout = self.value(node.format_spec, scopes) if node.format_spec else ""
        if not _FORMAT.fullmatch(layout):
            raise Refusal("After the colon, give at most a width and a base, as in {n:04b}.")
        return format(shown, layout)

    def _dictionary(self, node: ast.Dict, scopes: Scopes) -> dict[Any, Any]:
        pairs = zip(filter(None, node.keys), node.values, strict=True)
        return {self.value(key, scopes): self.value(item, scopes) for key, item in pairs}

    def _items(self, nodes: Sequence[ast.expr], scopes: Scopes) -> list[Any]:
        items: list[Any] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                items += self.value(node.value, scopes)
                self.meter.admit(items)
            else:
                items.append(self.value(node, scopes))
        return items

    def _stray_star(self, node: ast.Starred, scopes: Scopes) -> None:
        raise Refusal("A * only unpacks inside a list or a call: [*a, *b].")

    def _comprehension(self, node: Comprehension, scopes: Scopes) -> Any:
        outermost, inner = iter(self.value(node.generators[0].iter, scopes)), ({}, *scopes)
        rounds = self._rounds(node.generators, outermost, inner)
        if isinstance(node, ast.DictComp):
            pairs = {self.value(node.key, inner): self.value(node.value, inner) for _ in rounds}
            return self.meter.admit(pairs)
        results = (self.value(node.elt, inner) for _ in rounds)
        collect = {ast.ListComp: list, ast.SetComp: set}.get(type(node), _same)
        return self.meter.admit(collect(results))

    def _rounds(
        self, loops: Sequence[ast.comprehension], items: Iterable[Any], scopes: Scopes
    ) -> Iterator[None]:
        loop, *inner = loops
        for item in items:
            self.meter.step()
            self.assign(loop.target, item, scopes)
            if not all(self.value(condition, scopes) for condition in loop.ifs):
                continue
            if inner:
                yield from self._rounds(inner, self.value(inner[0].iter, scopes), scopes)
            else:
                yield None


def _same(value: Any) -> Any:
    return value


def _unpacked(targets: Sequence[ast.expr], items: list[Any]) -> list[Any]:
    star = next((i for i, target in enumerate(targets) if isinstance(target, ast.Starred)), None)
    if star is not None and (spare := len(items) - len(targets) + 1) >= 0:
        items[star : star + spare] = [items[star : star + spare]]
    if len(items) != len(targets):
        raise Refusal(f"There are {len(items)} values for {len(targets)} names; give one for each.")
    return items


_VALUE_OF: dict[type, Callable[[Evaluator, Any, Scopes], Any]] = {
    ast.Constant: lambda self, node, scopes: self.meter.admit(node.value),
    ast.Name: Evaluator._name,
    ast.Attribute: Evaluator._attribute,
    ast.Call: Evaluator._call,
    ast.BinOp: Evaluator._binary,
    ast.UnaryOp: lambda self, node, scopes: OPERATORS[type(node.op)](
        self.value(node.operand, scopes)
    ),
    ast.Compare: Evaluator._comparison,
    ast.BoolOp: Evaluator._and_or,
    ast.IfExp: lambda self, node, scopes: self.value(
        node.body if self.value(node.test, scopes) else node.orelse, scopes
    ),
    ast.Lambda: lambda self, node, scopes: self.function(node, scopes),
    ast.Subscript: Evaluator._subscript,
    ast.Slice: Evaluator._slice,
    ast.Starred: Evaluator._stray_star,
    ast.JoinedStr: Evaluator._text,
    ast.FormattedValue: Evaluator._field,
    ast.List: lambda self, node, scopes: self._items(node.elts, scopes),
    ast.Tuple: lambda self, node, scopes: tuple(self._items(node.elts, scopes)),
    ast.Set: lambda self, node, scopes: set(self._items(node.elts, scopes)),
    ast.Dict: Evaluator._dictionary,
    ast.ListComp: Evaluator._comprehension,
    ast.SetComp: Evaluator._comprehension,
    ast.DictComp: Evaluator._comprehension,
    ast.GeneratorExp: Evaluator._comprehension,
}
