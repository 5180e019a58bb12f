"""Reading whole-number arithmetic: one operation, or several with precedence and parentheses."""

import re
from dataclasses import replace

from explorer.problems.school.expression import (
    MOST_OPERATORS,
    OPERAND_DIGITS,
    OPERAND_LIMITS,
    Expression,
    check_divisor,
    evaluate,
)
from explorer.problems.school.families import Division, Product, SchoolProblem, Sum
from explorer.problems.syntax import Operation, Term, Unary, parse, terms
from explorer.problems.typed import quoted
from explorer.refusal import Refusal

# The tree no longer shows how these were spaced.
TRAPS = {
    r"[0-9] [0-9]+/[0-9]": "has a mixed number; write it as one fraction, such as 7/4 for 1 3/4",
    r"(?:/ ?[0-9]+ ?){2}/|(?:÷| /|/ ) ?[0-9]+/|÷ ?[0-9]+ ?/": (
        "is ambiguous, as a slash may divide or make a fraction; write it like 3/4 ÷ 2/5, "
        "or add parentheses"
    ),
}


def read_expression(text: str) -> SchoolProblem:
    for trap, complaint in TRAPS.items():
        if re.search(trap, text):
            raise Refusal(f"{quoted(text)} {complaint}.")
    parsed = parse(text)
    operations = [term for term in terms(parsed) if isinstance(term, Operation)]
    if len(operations) > 1 and any(map(is_fraction, operations)):
        raise Refusal(
            "Fractions were taught only two at a time, with one operator between them; "
            "write a problem like 1/2 + 1/4."
        )
    if len(operations) > MOST_OPERATORS:
        raise Refusal(f"The problem has {len(operations)} operators; use at most {MOST_OPERATORS}.")

    tree = as_taught(parsed, several=len(operations) > 1)
    if isinstance(tree, int):
        raise Refusal("A number alone leaves nothing to work out; add an operator, as in 12 + 34.")
    if isinstance(tree.left, int) and isinstance(tree.right, int):
        return single_operation(tree.left, tree.operator, tree.right)
    evaluate(tree)  # refuses a step that leaves the domain
    return replace(tree, bracketed=False)


def is_fraction(operation: Operation) -> bool:
    match operation:
        case Operation(str(top), "/", str(bottom)):
            return int(bottom) != 0 and int(top) % int(bottom) != 0
    return False


def as_taught(term: Term, several: bool) -> Expression | int:
    if isinstance(term, str):
        if several:
            return whole_number(term, OPERAND_DIGITS, "expressions with several operators")
        return int(term)
    if isinstance(term, Unary):
        if term.operator == "+":
            raise Refusal("A number is missing before '+'; add one, as in 12 + 34.")
        raise Refusal("The problem has a negative number; only steps and answers may be below 0.")
    if term.operator == "^":
        raise Refusal("The problem has a power, which was not taught; use + - * and ÷.")
    left, right = as_taught(term.left, several), as_taught(term.right, several)
    return Expression(left, term.operator.replace("/", "÷"), right, term.bracketed)


def single_operation(a: int, operator: str, b: int) -> SchoolProblem:
    for number, digits in zip((a, b), OPERAND_LIMITS[operator], strict=True):
        whole_number(str(number), digits, f"this side of {operator}")
    if operator == "÷":
        check_divisor(a, b)
        return Division(a, b)
    return Product(a, b) if operator == "*" else Sum(a, operator, b)


def whole_number(digits: str, most_digits: int, purpose: str) -> int:
    if int(digits) >= 10**most_digits:
        raise Refusal(
            f"{quoted(digits)} is too long for {purpose}; use at most {most_digits} digits."
        )
    return int(digits)
