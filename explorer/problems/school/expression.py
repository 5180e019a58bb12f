"""Precedence and parentheses: work one operation, rewrite the expression, and repeat."""

from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from explorer.problems.school.families import (
    DIVISOR_DIGITS,
    FACTOR_DIGITS,
    WHOLE_DIGITS,
    SchoolProblem,
    draw_longer,
)
from explorer.problems.school.paper import NEGATIVE, Paper
from explorer.refusal import Refusal

MOST_OPERATORS, OPERAND_DIGITS = 4, 2
PRECEDENCE = {"+": 1, "-": 1, "*": 2, "÷": 2}
OPERAND_LIMITS = {
    "+": (WHOLE_DIGITS, WHOLE_DIGITS),
    "-": (WHOLE_DIGITS, WHOLE_DIGITS),
    "*": (FACTOR_DIGITS, FACTOR_DIGITS),
    "÷": (WHOLE_DIGITS, DIVISOR_DIGITS),
}


@dataclass(frozen=True)
class Expression(SchoolProblem):
    family = "precedence"
    left: "Expression | int"
    operator: str
    right: "Expression | int"
    bracketed: bool = False

    @property
    def text(self) -> str:
        text = f"{spell(self.left)}{self.operator}{spell(self.right)}"
        return f"({text})" if self.bracketed else text

    def solve(self, paper: Paper) -> str:
        rest = self.work_first_operation(paper)
        while isinstance(rest, Expression):
            paper.write(f"={rest.text}", "rewrite")
            rest = rest.work_first_operation(paper)
        return str(rest)

    def work_first_operation(self, paper: Paper) -> "Expression | int":
        """Replace the leftmost operation whose operands are both numbers by its value."""
        if isinstance(self.left, Expression):
            return replace(self, left=self.left.work_first_operation(paper))
        if isinstance(self.right, Expression):
            return replace(self, right=self.right.work_first_operation(paper))
        a, b = self.left, self.right
        value = operate(a, self.operator, b)
        paper.write(f"[{spell(a)}{self.operator}{spell(b)}]", "next operation")
        if self.operator == "*":
            paper.multiply(abs(a), abs(b))
        elif self.operator == "÷":
            paper.divide(abs(a), abs(b))
        else:
            paper.add_signed(a, b if self.operator == "+" else -b)
        return value

    @classmethod
    def draw(cls, rng: Random) -> Self:
        operators = rng.choice((2, 3, 3, MOST_OPERATORS, MOST_OPERATORS))
        while True:
            with suppress(Refusal):
                tree = draw_tree(rng, operators)
                assert isinstance(tree, cls)
                evaluate(tree)
                return tree


def spell(term: Expression | int) -> str:
    return term.text if isinstance(term, Expression) else str(term).replace("-", NEGATIVE)


def evaluate(term: Expression | int) -> int:
    if isinstance(term, int):
        return term
    return operate(evaluate(term.left), term.operator, evaluate(term.right))


def operate(a: int, operator: str, b: int) -> int:
    """One operation on whole numbers, refused if it lies outside what the model was taught."""
    first, second = OPERAND_LIMITS[operator]
    if abs(a) >= 10**first or abs(b) >= 10**second:
        raise Refusal(
            f"{a} {operator} {b} is too large: the model was taught {operator} on up to "
            f"{first} by {second} digits, so use smaller numbers."
        )
    if operator != "÷":
        return {"+": a + b, "-": a - b, "*": a * b}[operator]
    check_divisor(a, b)
    if a % b:
        raise Refusal(
            f"{a} ÷ {b} leaves a remainder, and a division inside an expression must not; "
            "change the numbers."
        )
    return a // b


def check_divisor(dividend: int, divisor: int) -> None:
    if divisor == 0:
        raise Refusal(f"{dividend} ÷ 0 divides by zero; change the divisor.")


def draw_tree(rng: Random, operators: int) -> Expression | int:
    if not operators:
        return draw_longer(rng, OPERAND_DIGITS)
    on_the_left = rng.randrange(operators)
    left, right = draw_tree(rng, on_the_left), draw_tree(rng, operators - 1 - on_the_left)
    operator = rng.choice("+-*÷")
    if operator == "÷":  # random operands seldom divide, so one is chosen to fit the other
        if isinstance(left, int):
            divisor = abs(evaluate(right))
            left = rng.randrange(0, 100, divisor or 1) or divisor % 100
        elif isinstance(right, int):
            dividend = evaluate(left)
            right = rng.choice([d for d in range(2, 100) if dividend % d == 0] or [1])

    def bracket(term: Expression | int, binds_from: int) -> Expression | int:
        if isinstance(term, int):
            return term
        needed = PRECEDENCE[term.operator] < binds_from
        return replace(term, bracketed=needed or rng.random() < 0.15)

    level = PRECEDENCE[operator]
    return Expression(bracket(left, level), operator, bracket(right, level + 1))
