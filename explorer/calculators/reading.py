"""Reads `123*456=` into digits, an operator and a verdict, at every token from the `=` on."""

from dataclasses import dataclass

from explorer.calculators.calculator import Role
from explorer.compiler import (
    GraphBuilder,
    Operand,
    Value,
    add_up,
    back,
    constant,
    first,
    relu,
    where,
)
from explorer.compiler.value import as_value
from explorer.problems.arithmetic.places import place
from explorer.problems.arithmetic.problem import OPERATION_NAMES
from explorer.vocabulary import START, Vocabulary

DIGITS = tuple("0123456789")
SYMBOLS = (*DIGITS, "+", "-", "*", "=", "?")
VOCABULARY = Vocabulary(SYMBOLS)


@dataclass(frozen=True)
class Prompt:
    # About the problem. Digits come ones first, and are 0 beyond the end of a short operand.
    left: list[Value]
    right: list[Value]
    operator_is: dict[str, Value]  # a flag for each operator that is compiled in
    invalid: Value
    # About the current token.
    digit: Value
    is_digit: Value
    is_equals: Value
    answering: Value  # 1 from the first `=` on

    @property
    def tokens(self) -> int:
        """Of the longest problem: the start, two operands, an operator and `=`."""
        return 2 * len(self.left) + 3

    @property
    def subtracting(self) -> Value:
        return self.operator_is.get("-", constant(0))

    def by_operator(self, results: dict[str, Operand]) -> Value:
        """The result for whichever operator the prompt has."""
        last, *others = self.operator_is
        chosen = as_value(results[last])
        for operator in others:
            chosen = where(self.operator_is[operator], results[operator], chosen)
        return chosen


def read_prompt(g: GraphBuilder, width: int, ops: str) -> Prompt:
    digit = g.token("digit on this token", lambda token: int(token) if token in DIGITS else 0)
    is_digit = g.token("is a digit", lambda token: token in DIGITS)
    is_operator = g.token("is an operator", lambda token: token in tuple(ops))
    is_equals = g.token("is an equals sign", lambda token: token == "=")

    with g.stage("read operands"):
        # Every token gathers the number that ends just before it. Any symbol on the way
        # subtracts 9, so a digit from beyond that symbol is cut off by relu.
        symbols = [back(distance, 1 - is_digit) for distance in range(1, width + 2)]
        number = []
        for column in range(width):
            found = back(column + 1, digit) - 9 * add_up(symbols[: column + 1])
            found = g.let(f"token {column + 1} back", found)
            number.append(g.let(f"{place(column)} of the last number", relu(found)))

        # The operator's number is the left operand, and the number at `=` is the right one.
        left = _fetch_operand(g, "left", is_operator, number)
        right = _fetch_operand(g, "right", is_equals, number)
        operator_is = {op: _operator_flag(g, op, ops, is_operator) for op in ops}
        answering = g.let("has seen the equals sign", first(is_equals, is_equals))

    with g.stage("check the prompt"):
        invalid = _is_invalid(g, ops, symbols, is_operator, is_equals)
    return Prompt(left, right, operator_is, invalid, digit, is_digit, is_equals, answering)


def count(g: GraphBuilder, name: str, flag: Value, span: int, role: Role | None = None) -> Value:
    """How many of the last `span` tokens have the flag."""
    with g.stage("count tokens"):
        return g.let(name, g.recent(name, flag, span), role)


def _fetch_operand(g: GraphBuilder, side: Role, mark: Value, number: list[Value]) -> list[Value]:
    return [
        g.let(f"{side} {place(column)}", first(mark, digit), side, column)
        for column, digit in enumerate(number)
    ]


def _operator_flag(g: GraphBuilder, operator: str, ops: str, is_operator: Value) -> Value:
    if ops == operator:
        return constant(1)
    is_this_one = g.token(
        f"is the sign of {OPERATION_NAMES[operator]}", lambda token: token == operator
    )
    return g.let(f"problem is {OPERATION_NAMES[operator]}", first(is_operator, is_this_one))


def _is_invalid(
    g: GraphBuilder, ops: str, symbols: list[Value], is_operator: Value, is_equals: Value
) -> Value:
    """Each token checks its own place in the prompt; a fault before the `=` spoils the whole."""
    is_foreign = g.token("is foreign", lambda token: token not in (*DIGITS, *ops, "=", START))
    ends_operand = g.token("ends an operand", lambda token: token in (*ops, "="))

    missing = g.let("follows a symbol", symbols[0])
    too_long = g.let("symbols within reach", add_up(symbols)) < 1
    bad_operand = g.let("ends a bad operand", where(ends_operand, where(missing, 1, too_long), 0))

    has_operator = g.let("has seen an operator", first(is_operator, is_operator))
    had_operator = g.let("comes after an operator", back(1, has_operator))
    misplaced = where(is_operator, had_operator, where(is_equals, 1 - had_operator, is_foreign))

    fault = where(bad_operand, 1, misplaced)
    verdict_is_in = g.let("ends the check", where(is_equals, 1, fault))
    return g.let("prompt is invalid", first(verdict_is_in, g.let("is a fault", fault)))
