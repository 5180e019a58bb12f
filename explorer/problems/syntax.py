"""The one parser of arithmetic. It takes more than most models do, so that each can say what it
was given and cannot do."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

from explorer.problems.spelling import unreadable
from explorer.problems.typed import quoted
from explorer.refusal import Refusal

MAX_NESTING = 50
BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "÷": 2, "^": 3}
NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?|\.[0-9]+")
TOKEN = re.compile(r"[0-9.]+(?:[,'][0-9][0-9.]*)*|[-+*/÷^%()]|\S+")


@dataclass(frozen=True)
class Operation:
    left: "Term"
    operator: str
    right: "Term"
    bracketed: bool = False


@dataclass(frozen=True)
class Unary:
    operator: str  # a sign before the operand, or % after it
    operand: "Term"


Term: TypeAlias = str | Operation | Unary  # a number is its text


def parse(text: str) -> Term:
    """The tree of an expression that `spelling` has tidied.

    >>> parse("-2^4")
    Unary(operator='-', operand=Operation(left='2', operator='^', right='4', bracketed=False))
    """
    tokens = deque(TOKEN.findall(text))
    for token in tokens:
        if token not in {*BINDING, *"%()"} and not NUMBER.fullmatch(token):
            raise unreadable(token)
    if text.count("(") != text.count(")"):
        raise Refusal("The parentheses do not match; close each one, or leave them out.")
    tree = read_operations(tokens, binds_from=1, depth=0)
    if tokens:
        raise missing_operator(tokens[0])
    return tree


def terms(tree: Term) -> Iterator[Term]:
    """The tree and everything in it, from the left."""
    waiting = [tree]
    while waiting:
        yield (term := waiting.pop())
        if isinstance(term, Operation):
            waiting += term.right, term.left
        elif isinstance(term, Unary):
            waiting.append(term.operand)


def read_operations(tokens: deque[str], binds_from: int, depth: int) -> Term:
    """Precedence climbing: take the operators that bind at least this tightly."""
    if depth > MAX_NESTING:
        raise Refusal(
            f"The problem has more than {MAX_NESTING} levels of parentheses, signs or powers; "
            "use fewer."
        )
    left = read_operand(tokens, depth)
    while tokens and BINDING.get(tokens[0], 0) >= binds_from:
        operator = tokens.popleft()
        from_right = operator == "^"
        right = read_operations(tokens, BINDING[operator] + (not from_right), depth + from_right)
        left = Operation(left, operator, right)
    return left


def read_operand(tokens: deque[str], depth: int) -> Term:
    if not tokens:
        raise Refusal("A number is missing at the end; add one, as in 12 + 34.")
    operand: Term
    token = operand = tokens.popleft()
    if token in ("+", "-"):
        return Unary(token, read_operations(tokens, BINDING["^"], depth + 1))
    if token == "(":
        operand = read_operations(tokens, 1, depth + 1)
        if (closing := tokens.popleft()) != ")":
            raise missing_operator(closing)
        if isinstance(operand, Operation):
            operand = replace(operand, bracketed=True)
    elif not NUMBER.fullmatch(token):
        raise Refusal(f"A number is missing before {quoted(token)}; add one, as in 12 + 34.")
    if tokens and tokens[0] == "%":
        return Unary(tokens.popleft(), operand)
    return operand


def missing_operator(token: str) -> Refusal:
    if token in (")", "%"):
        return Refusal(f"The {quoted(token)} is out of place; move or remove it.")
    return Refusal(f"An operator is missing before {quoted(token)}; write * to multiply.")
