"""From what was typed to a `Problem`, or to a refusal that names the cause."""

import re
from functools import cache

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from explorer.problems.arithmetic.problem import OPERATORS, Problem
from explorer.problems.typed import in_symbols, quoted, tidy
from explorer.refusal import Refusal

# The grammar takes more than a Problem can hold, so that a refusal can say what was meant.
GRAMMAR = r"""
?start: operand | start (SIGN | OPERATOR) operand -> operation
?operand: NUMBER -> number | SIGN operand -> signed | "(" start ")"
NUMBER: /[0-9.][0-9.,']*/
SIGN: "+" | "-"
OPERATOR: "**" | "^" | "*" | "/" | "÷"
%ignore " "
"""
ALREADY_PLAIN = re.compile(r"([0-9]+) ?([-+*]) ?([0-9]+)")  # most rows of a large file
HINT = "type two whole numbers with + - or * between them, such as 12 + 34"


def parse_problem(typed: str) -> Problem:
    """
    >>> parse_problem("Subtract 45 from 1,200")
    Problem(left=1200, operator='-', right=45)
    """
    text = tidy(typed)
    if plain := ALREADY_PLAIN.fullmatch(text):
        return Problem(int(plain[1]), plain[2], int(plain[3]))
    text = in_symbols(text)
    try:
        parsed: object = parser().parse(text)
    except UnexpectedCharacters as error:
        raise Refusal(unknown_text(text[error.pos_in_stream :])) from None
    except UnexpectedToken as error:
        raise Refusal(misplaced(error.token, text)) from None
    if not isinstance(parsed, Problem):
        raise Refusal(f"There is one number and no operator; {HINT}.")
    return parsed


@v_args(inline=True)
class ToProblem(Transformer[Token, int | Problem]):
    def number(self, digits: Token) -> int:
        if digits.isdecimal():
            return int(digits)
        if re.fullmatch(r"[0-9]*\.[0-9]+", digits):
            raise Refusal(
                f"{quoted(digits)} is a decimal, and this model takes whole numbers; "
                "trained-scratchpad takes decimals."
            )
        mark = "comma" if "," in digits else "point" if "." in digits else "apostrophe"
        raise Refusal(
            f"The {mark} in {quoted(digits)} is not a thousands separator; "
            "write whole numbers, such as 1234 or 1,234."
        )

    def signed(self, sign: Token, operand: int | Problem) -> int | Problem:
        if sign == "-":
            raise Refusal("This model takes no negative operands; use whole numbers from 0.")
        raise Refusal(f"A + has no number before it; {HINT}.")

    def operation(self, left: int | Problem, operator: Token, right: int | Problem) -> Problem:
        if operator in ("**", "^"):
            raise Refusal(f"This model does not take powers ({operator}); to multiply, use one *.")
        if operator not in OPERATORS:
            raise Refusal("This model does not take division; trained-scratchpad does.")
        if isinstance(left, Problem) or isinstance(right, Problem):
            raise Refusal(
                "This model takes two operands and one operator; "
                "trained-scratchpad takes longer expressions."
            )
        return Problem(left, str(operator), right)


@cache
def parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", lexer="basic", transformer=ToProblem())


def unknown_text(rest: str) -> str:
    if rest[0] == "=":
        return "There is something after the equals sign; leave the answer to the model."
    if rest[0] in "⁰¹²³⁴⁵⁶⁷⁸⁹":
        return f"This model does not take powers ({rest[0]}); {HINT}."
    return f"{quoted(rest.split()[0])} is not a number or an operator; {HINT}."


def misplaced(token: Token, text: str) -> str:
    if text.count("(") != text.count(")"):
        return "The parentheses do not match; close each one, or leave them out."
    if token.type == "$END":
        return f"The {'second operand' if text else 'problem'} is missing; {HINT}."
    if token.type in ("NUMBER", "LPAR"):
        return f"An operator is missing before {quoted(token)}; {HINT}."
    return f"A number is missing before {quoted(token)}; {HINT}."
