"""Carries out statements and functions, as Python would."""

import ast
from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Any, NamedTuple

from explorer.refusal import Refusal
from explorer.workbench import limits
from explorer.workbench.limits import OverLimit
from explorer.workbench.reader.expressions import LINE, UNSET, Evaluator, Scopes
from explorer.workbench.reader.language import IN_PLACE, NAMES, OPERATORS
from explorer.workbench.reader.meter import OutOfSteps
from explorer.workbench.reader.syntax import names_bound


class Exit(NamedTuple):
    """Why a block was left early."""

    by: type[ast.stmt]  # `return`, `break` or `continue`
    value: Any = None


class Function:
    """A program's own function. The compiler can call it like any other."""

    def __init__(
        self, interpreter: "Interpreter", node: ast.FunctionDef | ast.Lambda, scopes: Scopes
    ) -> None:
        self.name: str = getattr(node, "name", "the lambda")
        self.line = node.lineno
        self.parameters = [each.arg for each in node.args.args]
        defaults = [interpreter.value(default, scopes) for default in node.args.defaults]
        self._defaults = dict(zip(self.parameters[::-1], defaults[::-1], strict=False))
        self._interpreter, self._node, self._scopes = interpreter, node, scopes

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        given = dict(zip(self.parameters, arguments, strict=False))
        bound = self._defaults | given | keywords
        is_extra = len(arguments) > len(given) or given.keys() & keywords.keys()
        if is_extra or bound.keys() != set(self.parameters):
            raise Refusal(
                f"{self.name} takes ({', '.join(self.parameters)}), and was called with "
                f"{len(arguments) + len(keywords)}; give one value for each name."
            )
        return self._interpreter.call(self._node, bound, self._scopes)

    def __repr__(self) -> str:
        return f"a function ({self.name})"


class Interpreter(Evaluator):
    """Takes only trees that `parse` has passed."""

    def __init__(self) -> None:
        super().__init__()
        self._depth = 0

    def run(self, tree: ast.Module) -> dict[str, Any]:
        """The names that the text defines."""
        defined: dict[str, Any] = {}
        self._depth += 1
        self._block(tree.body, (defined, NAMES))
        self._depth -= 1
        return defined

    def function(self, node: ast.FunctionDef | ast.Lambda, scopes: Scopes) -> Function:
        return Function(self, node, scopes)

    def call(self, node: ast.FunctionDef | ast.Lambda, bound: dict[str, Any], outer: Scopes) -> Any:
        if self._depth > limits.NESTED_CALLS:
            raise OverLimit(
                f"Calls are nested more than {limits.NESTED_CALLS} deep; "
                "give the recursion a case that ends it, or write a loop."
            )
        if not self._depth:  # each call from outside has steps of its own
            self.meter.steps = 0
        self._depth += 1
        try:
            if isinstance(node, ast.Lambda):
                return self.value(node.body, (bound, *outer))
            left = self._block(node.body, (_unset_names(node) | bound, *outer))
            return left.value if left else None
        finally:
            self._depth -= 1

    def _block(self, statements: Iterable[ast.stmt], scopes: Scopes) -> Exit | None:
        for statement in statements:
            try:
                self.meter.step()
                if left := self._statement(statement, scopes):
                    return left
            except BaseException as error:
                vars(error).setdefault(LINE, statement.lineno)
                raise
        return None

    def _statement(self, node: ast.stmt, scopes: Scopes) -> Exit | None:
        match node:
            case ast.Assign(targets, value):
                result = self.value(value, scopes)
                for target in targets:
                    self.assign(target, result, scopes)
            case ast.AugAssign():
                self._update(node, scopes)
            case ast.Return(value):
                return Exit(ast.Return, value and self.value(value, scopes))
            case ast.If(test, body, otherwise):
                return self._block(body if self.value(test, scopes) else otherwise, scopes)
            case ast.Expr(value):
                self.value(value, scopes)
            case ast.For() | ast.While():
                return self._loop(node, scopes)
            case ast.Break() | ast.Continue():
                return Exit(type(node))
            case ast.FunctionDef(name):
                scopes[0][name] = self.function(node, scopes)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.value(value, scopes), scopes)
            case ast.With([item], body):
                stage = self.value(item.context_expr, scopes)
                if not isinstance(stage, AbstractContextManager):
                    raise Refusal('The only with is: with g.stage("a name"):')
                with stage:
                    return self._block(body, scopes)
            case ast.Raise(ast.expr() as raised):
                refusal = self.value(raised, scopes)
                is_ours = isinstance(refusal, Refusal)
                raise refusal if is_ours else TypeError('only Refusal("the reason") can be raised')
            case ast.Assert(test, message) if not self.value(test, scopes):
                raise AssertionError(self.value(message, scopes) if message else "this is false")
            case ast.ImportFrom(names=names):
                scopes[0].update((a.name, NAMES[a.name]) for a in names if a.name in NAMES)
        return None

    def _update(self, node: ast.AugAssign, scopes: Scopes) -> None:
        if isinstance(node.target, ast.Subscript):
            holder = self.value(node.target.value, scopes)
            key = self.value(node.target.slice, scopes)
            old = holder[key]
        else:
            assert isinstance(node.target, ast.Name)
            holder, key, old = scopes[0], node.target.id, self.value(node.target, scopes)
        operation = IN_PLACE.get(type(node.op), OPERATORS[type(node.op)])
        holder[key] = self.meter.operate(operation, old, self.value(node.value, scopes))
        self.meter.admit(holder)

    def _loop(self, node: ast.For | ast.While, scopes: Scopes) -> Exit | None:
        if isinstance(node, ast.For):
            rounds = self.value(node.iter, scopes)
        else:
            rounds = iter(lambda: bool(self.value(node.test, scopes)), False)
        done = 0
        try:
            for item in rounds:
                done += 1
                if isinstance(node, ast.For):
                    self.assign(node.target, item, scopes)
                left = self._block(node.body, scopes)
                if left and left.by is not ast.Continue:
                    return left if left.by is ast.Return else None
        except OutOfSteps as error:
            if done > error.rounds:
                error.rounds, vars(error)[LINE] = done, node.lineno
            raise
        return self._block(node.orelse, scopes)


@lru_cache(maxsize=256)
def _unset_names(function: ast.FunctionDef) -> dict[str, Any]:
    return dict.fromkeys(names_bound(function.body), UNSET)
