"""The problems of `expression`. One that has no answer is still asked, and must get `?`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random

from explorer.problems.domain import Domain, Question
from explorer.problems.expression.numbers import Cause
from explorer.problems.expression.sampling import FAMILIES
from explorer.problems.expression.tokens import EQUALS, LAST_POSITION, NO_ANSWER, TYPED
from explorer.problems.expression.truth import true_answer
from explorer.problems.expression.working import work_out
from explorer.problems.spelling import bare_expression
from explorer.problems.syntax import parse
from explorer.refusal import Refusal
from explorer.vocabulary import END

PLUS_SIGN = re.compile(r"(?<![0-9)%.])\+(?=[-+0-9(.])")
OPERATOR = re.compile(r"(?<=[0-9)%])[-+*/^]")
EXAMPLES = (
    "2*(3+4*5)",
    "(-1+2*9)-(-4*-7)",
    "3/4+2/5",
    "9716/28",
    "84/126",
    "3.25+1.4",
    "25%*80",
    "-2^4",
    "1/(3-3)",
)


@dataclass(frozen=True)
class ExpressionDomain(Domain):
    kind = "expression"
    keys_are_values = True

    digits: int

    def __post_init__(self) -> None:
        if type(self.digits) is not int or not 1 <= self.digits <= LAST_POSITION:
            raise ValueError("The digits must be a whole number from 1.")

    @property
    def settings(self) -> dict[str, int | str]:
        return {"digits": self.digits}

    def read(self, typed: str) -> Question:
        text = PLUS_SIGN.sub("", bare_expression(typed))  # +3 is a spelling of 3
        if not text:
            raise Refusal(f"The problem is empty; type one, such as {EXAMPLES[0]}.")
        if len(text) >= LAST_POSITION:
            raise Refusal(f"The problem has {len(text):,} symbols, too many to read; shorten it.")
        return self.question(text)

    def question(self, text: str) -> Question:
        working = work_out(text, self.digits)
        expected = NO_ANSWER if working.cause else true_answer(text)
        kind = (
            "decimals"
            if {".", "%"} & set(text)
            else "whole numbers"
            if "/" not in text
            else "fractions"
        )
        slices = ("kind", kind), ("operators", str(len(OPERATOR.findall(text))))
        return Question(text, text + EQUALS, expected, working.text + END, slices)

    def answer(self, written: str) -> str:
        return written.rpartition(EQUALS)[2]

    def why_no_answer(self, question: Question) -> str:
        match work_out(question.text, self.digits).cause:
            case Cause.MALFORMED:
                return f"The expression is malformed. {complaint_about(question.text)}".strip()
            case Cause.TOO_WIDE:
                return (
                    f"A number, typed or reached on the way, has more than {self.digits} digits; "
                    "use smaller numbers."
                )
            case Cause.ZERO_DIVISOR:
                return "The last line divides by zero."
            case Cause.EXPONENT:
                return "An exponent in the last line is not a whole number from 0."
            case Cause.TOO_LONG:
                return "The working would overrun the context of 4,096 tokens; ask for it in parts."
        return ""

    def sample(self, count: int, seed: int) -> Iterator[Question]:
        """From each family in turn. Each has an answer, so that `?` never counts as right."""
        random = Random(seed)
        drawn = (self.question(draw(random, self.digits)) for draw in cycle(FAMILIES.values()))
        return islice((question for question in drawn if question.expected != NO_ANSWER), count)

    @property
    def examples(self) -> tuple[str, ...]:
        fitting = (e for e in EXAMPLES if work_out(e, self.digits).cause is not Cause.TOO_WIDE)
        return tuple(fitting)

    @property
    def longest(self) -> str:
        """Any working can be made to fill the context, so one long division is timed."""
        return f"{'9' * self.digits}/9"

    def label(self, example: str) -> str:
        return example

    @property
    def about_prompts(self) -> str:
        return (
            f"A prompt is an expression in `{' '.join(TYPED[10:])}` and digits, with `=` at the "
            f"end. Spaces are ignored. No number, typed or reached on the way, may have more than "
            f"{self.digits} digits. The answer is the text after the last `=`."
        )

    @property
    def bad_prompts(self) -> tuple[str, ...]:
        return "=", "1/0=", "(1+2=", "1++=", "2^-1=", "1x2=", f"{10**self.digits}+1="


def complaint_about(expression: str) -> str:
    try:
        parse(expression)
    except Refusal as refusal:
        return str(refusal)
    return ""
