"""The true answer, by `fractions.Fraction`. It shares nothing with the working."""

from collections.abc import Callable
from fractions import Fraction
from operator import add, mul, sub, truediv
from typing import Any

from explorer.problems.syntax import Operation, Term, Unary, parse

OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": add,
    "-": sub,
    "*": mul,
    "/": truediv,
    "^": pow,
}
FACTORS = {"-": Fraction(-1), "%": Fraction(1, 100)}


def true_answer(expression: str) -> str:
    """For an expression that has one, and whose powers are known to be of a modest size.

    >>> [true_answer(text) for text in ("3/4+2/5", "-2^4", "25%*0.5", "1.0/3")]
    ['23/20', '-16', '0.125', '1/3']
    """
    value = value_of(parse(expression))
    places = value.denominator.bit_length()  # enough, if it ends at all
    scaled = abs(value) * 10**places
    if scaled.denominator > 1 or not {".", "%"} & set(expression):
        return str(value)
    digits = str(scaled).zfill(places + 1)
    return "-" * (value < 0) + f"{digits[:-places]}.{digits[-places:]}".rstrip("0").rstrip(".")


def value_of(term: Term) -> Fraction:
    match term:
        case Operation(left, operator, right):
            return Fraction(OPERATIONS[operator](value_of(left), value_of(right)))
        case Unary(operator, operand):
            return FACTORS[operator] * value_of(operand)
    return Fraction(term)
