"""Figures beyond accuracy, from those of `total` attempts that left their drafts."""

import sys
from collections.abc import Sequence
from fractions import Fraction

from explorer.problems.domain import Attempt
from explorer.problems.words.tool import exchanges

SHARES = CALLS_RUN, RIGHT_EXPRESSION = "calls run", "right expression"


def errors(off_draft: Sequence[Attempt], total: int) -> dict[str, float]:
    """How far off the answers are. One that is no number has no distance, and is counted apart."""
    distances, numberless = [], 0
    for attempt in off_draft:
        question, _, answer = attempt
        if attempt.correct is False:
            truth = question.key.readings[-1].value if question.key else question.expected
            try:
                distances.append(abs(Fraction(answer) - Fraction(truth or 0)))
            except (ValueError, ZeroDivisionError):
                numberless += 1
    distance = float(min(sum(distances), sys.float_info.max))  # a file may hold any answer
    return {
        "mean absolute error": distance / max(1, total - numberless),
        "mean absolute error when wrong": distance / max(1, len(distances)),
        "answers that are no number": numberless,
    }


def tool_use(off_draft: Sequence[Attempt], total: int) -> dict[str, float]:
    """The shares with calls that all run and, where the right calls are known, with those."""
    failed = sum(not calls_run(attempt.written) for attempt in off_draft)
    shares = {CALLS_RUN: 1 - failed / max(1, total)}
    if all(attempt.question.draft for attempt in off_draft):
        wrong = sum(calls(a.written) != calls(a.question.draft or "") for a in off_draft)
        shares[RIGHT_EXPRESSION] = 1 - wrong / max(1, total)
    return shares


def calls_run(written: str) -> bool:
    made = exchanges(written)
    return bool(made) and not any(exchange.failure for exchange in made)


def calls(written: str) -> list[list[str]]:
    """`3 + 4` and `4 + 3` are the same call."""
    split = [exchange.call.split(" ") for exchange in exchanges(written)]
    return [sorted(parts) if {"+", "*"} & set(parts) else parts for parts in split]
