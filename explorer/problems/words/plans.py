"""What `word-tool` writes: calls that name their numbers, such as `n1*n3<step>r1-n2`.

A call can name a quantity of the story, the result of an earlier call, or a constant, and nothing
else. The answer is the last result. So no digit passes through the model.
"""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction

from explorer.problems.words.outline import slots
from explorer.problems.words.quantities import Quantity
from explorer.problems.words.shorthand import ANSWER, CALL, RESULT
from explorer.problems.words.stories import Call
from explorer.problems.words.tool import FAILED, MAX_CALLS, as_written, evaluate, failure

STEP = "<step>"  # ends the outline, and stands between calls
MOST_PLACES = 24
RESULTS = tuple(f"r{number}" for number in range(1, MAX_CALLS))
CONSTANTS = {
    "1": "a number as it is",
    "2": "double",
    "3": "triple",
    "7": "days in a week",
    "12": "months in a year",
    "24": "hours in a day",
    "60": "minutes in an hour",
    "100": "per cent",
    "1000": "grams in a kilogram",
}


def in_full(number: str) -> str:
    """As a decimal if it ends. What is no number, from a damaged calculator, stays as it is.

    >>> in_full("1/32"), in_full("1/3"), in_full("?")
    ('0.03125', '1/3', '?')
    """
    is_fraction = re.fullmatch("-?[0-9]+/[1-9][0-9]*", number)
    return as_written(Fraction(number), MOST_PLACES) if is_fraction else number


def carry_out(
    plan: str, found: Sequence[Quantity], work_out: Callable[[str], str] = evaluate
) -> str:
    """The calls with their numbers and results. One that cannot run leaves no answer.

    >>> from explorer.problems.words.quantities import quantities
    >>> carry_out("n2*n3<step>r1-n1", quantities("6 bags of two and a half, less 17"))
    '<call>6 * 2.5<result>15<call>15 - 17<result>-2<answer>-2'
    """
    values = {slot: in_full(str(q.value)) for slot, q in zip(slots(found), found, strict=True)}
    values |= {constant: constant for constant in CONSTANTS}
    written = ""
    for number, step in enumerate(plan.split(STEP), start=1):
        parts = re.split("([-+*/])", step)
        parts[::2] = [values.get(name, f"[{name}]") for name in parts[::2]]
        call = " ".join(parts)
        if failure(call, number):
            return f"{written}{CALL}{call}{RESULT}{FAILED}"
        values[f"r{number}"] = result = in_full(work_out(call))
        written += f"{CALL}{call}{RESULT}{result}"
    return f"{written}{ANSWER}{result}"


def plan_for(calls: Sequence[Call], found: Sequence[Quantity]) -> list[str] | None:
    """The tokens that name these calls. None if a number is missing, or could be either of two."""
    # Where order does not matter, results come first and then the text's order: one plan is right.
    named = [(slot, quantity.value) for slot, quantity in zip(slots(found), found, strict=True)]
    tokens: list[str] = []
    for number, call in enumerate(calls):
        operands = []
        for operand in (call.left, call.right):
            value = operand if isinstance(operand, int) else Fraction(operand)
            matches = [(place, name) for place, (name, v) in enumerate(named) if v == value]
            if len(matches) > 1 or not (matches or str(operand) in CONSTANTS):
                return None
            operands.append(matches[0] if matches else (len(named), str(operand)))
        (_, left), (_, right) = sorted(operands) if call.operator in "+*" else operands
        tokens += [STEP, left, call.operator, right]
        named.insert(number, (f"r{number + 1}", Fraction(call.result)))
    return tokens[1:]
