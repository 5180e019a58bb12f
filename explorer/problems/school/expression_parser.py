"""Reading whole-number arithmetic: one operation, or several with precedence and parentheses."""

import re
from collections import deque
from dataclasses import replace

from explorer.problems.school.expression import (
    MOST_OPERATORS,
    OPERAND_DIGITS,
    OPERAND_LIMITS,
    PRECEDENCE,
    Expression,
    check_divisor,
    evaluate,
)
from explorer.problems.school.families import Division, Product, SchoolProblem, Sum
from explorer.problems.typed import quoted
from explorer.refusal import Refusal

# Each is checked before parsing, as its own message helps more than "unexpected symbol" would.
TRAPS = {
    r"[0-9],[0-9]": "has a comma that does not separate thousands; write decimals with a point",
    r"[0-9] [0-9]+/[0-9]": "has a mixed number; write it as one fraction, such as 7/4 for 1 3/4",
    r"[0-9] [0-9]": "has two numbers with no operator between them; add one, or drop the space",
    r"[0-9)] ?\(|\) ?[0-9]": "has a bracket with no operator beside it; write * to multiply",
    r"\* ?\*|\^": "has a power, which was not taught; write it as a product",
    r"(?:^|[-+*/÷(]) ?-": "has a negative number; only steps and answers may be below 0",
    r"(?:/ ?[0-9]+ ?){2}/|(?:÷| /|/ ) ?[0-9]+/|÷ ?[0-9]+ ?/": (
        "is ambiguous, as a slash may divide or make a fraction; write it like 3/4 ÷ 2/5, "
        "or add parentheses"
    ),
}


def read_expression(text: str) -> SchoolProblem:
    if stranger := re.search(r"[a-z]+|[^-+*/÷()0-9, ^]", text):
        raise Refusal(
            f"Cannot read {quoted(stranger[0])}; use numbers, + - * / and parentheses, "
            "as in 2 * (3 + 4)."
        )
    for trap, complaint in TRAPS.items():
        if re.search(trap, text):
            raise Refusal(f"{quoted(text)} {complaint}.")
    tokens = deque(re.findall(r"[0-9]+|\S", text.replace("/", "÷")))
    operators = sum(token in PRECEDENCE for token in tokens)
    if operators > MOST_OPERATORS:
        raise Refusal(f"The problem has {operators} operators; use at most {MOST_OPERATORS}.")
    if operators > 1:
        for token in filter(str.isdecimal, tokens):
            whole_number(token, OPERAND_DIGITS, "expressions with several operators")

    tree = read_operations(tokens)
    if tokens:
        raise stray(tokens[0])
    if isinstance(tree, int):
        raise Refusal("A number alone leaves nothing to work out; add an operator, as in 12 + 34.")
    if isinstance(tree.left, int) and isinstance(tree.right, int):
        return single_operation(tree.left, tree.operator, tree.right)
    evaluate(tree)  # refuses a step that leaves the domain
    return replace(tree, bracketed=False)


def read_operations(tokens: deque[str], binds_from: int = 1) -> Expression | int:
    """Precedence climbing: take operators that bind at least this tightly, left to right."""
    left = read_operand(tokens)
    while tokens and PRECEDENCE.get(tokens[0], 0) >= binds_from:
        operator = tokens.popleft()
        left = Expression(left, operator, read_operations(tokens, PRECEDENCE[operator] + 1))
    return left


def read_operand(tokens: deque[str]) -> Expression | int:
    token = tokens.popleft() if tokens else ""
    if token.isdecimal():
        return int(token)
    if token != "(":
        place = f"before {quoted(token)}" if token else "at the end"
        raise Refusal(f"A number is missing {place}; add one, as in 12 + 34.")
    inside = read_operations(tokens)
    if not tokens:
        raise Refusal("A parenthesis is never closed; add the missing ')'.")
    if (closing := tokens.popleft()) != ")":
        raise stray(closing)
    return inside if isinstance(inside, int) else replace(inside, bracketed=True)


def stray(token: str) -> Refusal:
    return Refusal(f"The problem has a stray {quoted(token)}; remove it.")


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
