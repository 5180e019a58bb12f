"""The calculator that a model can call, and the record of its calls.

A model writes `<call>26 - 18<result>`. Generation pauses, `8` is inserted, and the model goes on.
"""

import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from operator import add, mul, sub, truediv
from typing import NamedTuple

from explorer.problems.domain import Tool
from explorer.problems.words.shorthand import ANSWER, CALL, RESULT
from explorer.vocabulary import END

MAX_CALLS = 4
MAX_PLACES = 4
FAILED = "?"
OPERATIONS = {"+": add, "-": sub, "*": mul, "/": truediv}
NUMBER = r"-?[0-9]+(?:[./][0-9]+)?"  # an earlier result may be negative, or a fraction
EXPRESSION = re.compile(rf"({NUMBER}) ([-+*/]) ({NUMBER})")
EXCHANGE = re.compile(rf"{CALL}((?:(?!{CALL}).)*?){RESULT}((?:(?!{CALL}|{ANSWER}).)*)")


class BadCall(Exception):
    """The model's failure, not the user's."""


class Exchange(NamedTuple):
    call: str
    result: str
    failure: str | None  # why the call did not run


def evaluate(call: str) -> str:
    """
    >>> evaluate("26 - 18"), evaluate("7 / 2"), evaluate("7 / 3")
    ('8', '3.5', '7/3')
    """
    if not (match := EXPRESSION.fullmatch(call)):
        raise BadCall("the call is malformed")
    left, operator, right = match.groups()
    try:
        return as_written(OPERATIONS[operator](Fraction(left), Fraction(right)))
    except ZeroDivisionError:
        raise BadCall("the call divides by zero") from None


def as_written(value: Fraction, most_places: int = MAX_PLACES) -> str:
    """As a decimal if a short one is exact, and otherwise as a fraction."""
    for places in range(most_places + 1):
        if (shifted := value * 10**places).denominator == 1:
            return format(Decimal(f"{shifted}e-{places}"), "f")
    return str(value)


def exchanges(written: str) -> list[Exchange]:
    """Each call in what a model wrote, with the result that it was given."""
    found = EXCHANGE.findall(written.removesuffix(END))
    return [
        Exchange(call, result, failure(call, number))
        for number, (call, result) in enumerate(found, start=1)
    ]


def failure(call: str, number: int) -> str | None:
    if number > MAX_CALLS:
        return f"only {MAX_CALLS} calls are allowed"
    try:
        evaluate(call)
    except BadCall as bad:
        return str(bad)
    return None


def calculator(work_out: Callable[[str], str] = evaluate) -> Tool:
    """`work_out` is given only calls that can run. Any other ends the text, with no answer."""

    def respond(written: str) -> str:
        call = written.removesuffix(RESULT).rpartition(CALL)[2]
        return FAILED + END if failure(call, written.count(RESULT)) else work_out(call)

    # Left to open the first call itself, a model may go on with the story, and solve its own.
    return Tool(RESULT, respond, opening=CALL)
