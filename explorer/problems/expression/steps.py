"""Which operation of a line comes next, and how its result takes its place."""

import re
from dataclasses import dataclass, replace
from itertools import accumulate

from explorer.problems.expression.numbers import Number
from explorer.problems.expression.tokens import BAR

NUMERAL = rf"[0-9]+{BAR}[0-9]+|[0-9]*\.[0-9]+|[0-9]+"
TERM = rf"[-(]*(?:{NUMERAL})%?(?:\)%?)*"
LINE = re.compile(rf"{TERM}(?:[-+*/^]{TERM})*")
SIGN = r"(?<![0-9)%])-"  # a minus that follows no operand
SIGNED = rf"(?:{SIGN})?(?:{NUMERAL})"
OPERAND = re.compile(rf"\({SIGNED}\)|{SIGNED}")

NEGATE = "negate"
TIGHT = "^", "%"  # these bind tighter than a sign
BINDING = {"": 0, "(": 1, "+": 2, "-": 2, "*": 3, "/": 3, NEGATE: 4, "^": 5}
# What comes after an operand waits for the operation before it, if that binds at least so tightly.
WAITS_FOR = {"": 0, "%": 0, ")": 2, "+": 2, "-": 2, "*": 3, "/": 3, "^": 6}


@dataclass(frozen=True)
class Step:
    """`x operator y`, in place of `line[start:end]`. A lone operand is multiplied by a constant."""

    line: str
    start: int
    end: int
    x: Number
    operator: str
    y: Number
    negated: bool = False  # whether it takes in a minus sign that stands before it

    @property
    def is_last(self) -> bool:
        return self.end - self.start == len(self.line)

    def rewritten(self, result: str) -> str:
        """Brackets stay wherever a sign or a fraction would be misread without them."""
        before, after = self.line[: self.start], self.line[self.end :]
        if self.is_last:
            return result.replace(BAR, "/")
        binds_after = after.startswith(TIGHT)
        if ("-" in result and (binds_after or operator_ending(before) not in ("", "("))) or (
            BAR in result and (binds_after or operator_ending(before) in ("/", NEGATE, "^"))
        ):
            result = f"({result})"
        return before + result + after


def is_well_formed(line: str) -> bool:
    depths = list(accumulate((symbol == "(") - (symbol == ")") for symbol in line))
    return bool(LINE.fullmatch(line)) and min(depths) >= 0 == depths[-1]


def operator_ending(text: str) -> str:
    return NEGATE if re.search(f"{SIGN}$", text[-2:]) else text[-1:]


def next_step(line: str) -> Step:
    """The first operation whose operands are numbers, and that nothing after it outranks.

    >>> step = next_step("2*(3+4*5)")
    >>> step.line[step.start : step.end]
    '4*5'
    """
    left = None
    for right in OPERAND.finditer(line):
        operator, after = operator_ending(line[: right.start()]), line[right.end() :][:1]
        has_spare_brackets = (operator, after) == ("(", ")")
        if has_spare_brackets or BINDING[operator] >= WAITS_FOR[after]:
            return widened(bare_step(line, left, "%" if after == "%" else operator, right))
        left = right
    raise ValueError(f"{line} is malformed.")


def bare_step(line: str, left: re.Match[str] | None, operator: str, right: re.Match[str]) -> Step:
    y, end = Number.read(right[0].strip("()")), right.end()
    if operator == "%":
        start, y = without_bare_sign(right)
        return Step(line, start, end + 1, Number(1, places=2), "*", y)
    if operator == NEGATE:
        return Step(line, right.start() - 1, end, Number(1, negative=True), "*", y)
    if operator in ("", "(") or not left:
        return Step(line, right.start(), end, Number(1), "*", y)
    start, x = left.start(), Number.read(left[0].strip("()"))
    if operator == "^":
        start, x = without_bare_sign(left)
    return Step(line, start, end, x, operator, y)


def without_bare_sign(operand: re.Match[str]) -> tuple[int, Number]:
    """`^` and `%` bind tighter than a sign that is not in brackets."""
    text = operand[0].removeprefix("-")
    return operand.end() - len(text), Number.read(text.strip("()"))


def widened(step: Step) -> Step:
    """Take in the brackets around the operation, and then a minus sign before them."""
    line = step.line
    if line[: step.start].endswith("(") and line[step.end :].startswith(")"):
        step = replace(step, start=step.start - 1, end=step.end + 1)
    if operator_ending(line[: step.start]) == NEGATE and not line.startswith(TIGHT, step.end):
        step = replace(step, start=step.start - 1, negated=True)
    return step
