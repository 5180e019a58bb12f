"""From what was typed to a `Problem`, or to a refusal that names the cause."""

import re

from explorer.problems.arithmetic.problem import Problem
from explorer.problems.spelling import MIXED_NUMBER, in_symbols
from explorer.problems.syntax import Operation, Term, Unary, parse, terms
from explorer.problems.typed import quoted, tidy
from explorer.refusal import Refusal

ALREADY_PLAIN = re.compile(r"([0-9]+) ?([-+*]) ?([0-9]+)")  # most rows of a large file
HINT = "type two whole numbers with + - or * between them, such as 12 + 34"
NOT_TAKEN = {"^": "powers", "/": "division", "÷": "division", "%": "percentages"}


def parse_problem(typed: str) -> Problem:
    """
    >>> parse_problem("Subtract 45 from 1,200")
    Problem(left=1200, operator='-', right=45)
    """
    if plain := ALREADY_PLAIN.fullmatch(tidy(typed)):
        return Problem(int(plain[1]), plain[2], int(plain[3]))
    text = in_symbols(typed)
    if MIXED_NUMBER.search(text):
        raise Refusal(f"This model does not take fractions; {HINT}.")
    tree = parse(text.replace(" of ", " * "))
    for term in terms(tree):
        check(term)
    match tree:
        case Operation(str(left), operator, str(right)):
            return Problem(int(left), operator, int(right))
        case Operation():
            raise Refusal("This model takes two operands and one operator; ask one step at a time.")
    raise Refusal(f"There is one number and no operator; {HINT}.")


def check(term: Term) -> None:
    match term:
        case str() if not term.isdecimal():
            raise Refusal(f"{quoted(term)} is a decimal, and this model takes whole numbers.")
        case Unary("-"):
            raise Refusal("This model takes no negative operands; use whole numbers from 0.")
        case Unary("+"):
            raise Refusal(f"A + has no number before it; {HINT}.")
        case Operation(operator=operator) | Unary(operator) if operator in NOT_TAKEN:
            raise Refusal(f"This model does not take {NOT_TAKEN[operator]}; {HINT}.")
