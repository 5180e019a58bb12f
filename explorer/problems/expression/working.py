"""The whole working, token for token as the model writes it. It is only ever a draft to check."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.problems.expression import tokens as t
from explorer.problems.expression.numbers import Cause, NoAnswerError, Number, product
from explorer.problems.expression.steps import Step, is_well_formed, next_step


class Working(NamedTuple):
    text: str  # all that follows the prompt
    cause: Cause | None  # why it ends in `?`, if it does


def work_out(expression: str, digits: int) -> Working:
    """
    >>> work_out("2*(3+4*5)", 12).text, work_out("2^3/0", 12).text
    ('2*(3+20)=2*23=46', '[1,2,4,8]=8/0=?')
    """
    paper = Paper(digits, room=t.LAST_POSITION - len(expression) - 1)
    try:
        paper.check_typed(expression)
        step = next_step(expression)
        while True:
            line = step.rewritten(paper.result(step))
            paper.write(line)
            if step.is_last:
                return Working("".join(paper.tokens), None)
            paper.write(t.EQUALS)
            step = next_step(line)
    except NoAnswerError as error:
        is_mid_line = paper.tokens and paper.tokens[-1] != t.EQUALS
        ending = [t.BREAKS_OFF, t.EQUALS, t.NO_ANSWER] if is_mid_line else [t.NO_ANSWER]
        return Working("".join(paper.tokens + ending), error.cause)


@dataclass
class Paper:
    digits: int
    room: int  # in tokens
    tokens: list[str] = field(default_factory=list)
    wants_decimals: bool = False

    def write(self, *pieces: str | int) -> None:
        for piece in map(str, pieces):
            self.tokens += [piece] if piece in t.SCRATCH_ONLY else piece
        if len(self.tokens) >= self.room:
            del self.tokens[max(self.room, 0) :]
            raise NoAnswerError(Cause.TOO_LONG)

    def number(self, mark: str, top: int, places: int = 0) -> Number:
        """Write a mark and then a number, which may prove too wide. Give it as it was written."""
        self.write(mark)
        text = "-" * (top < 0) + Number(abs(top), places).written(self.digits)
        self.write(text)
        return Number.read(text)

    def check_typed(self, expression: str) -> None:
        self.write()
        if not (set(expression) <= set(t.TYPED) and is_well_formed(expression)):
            raise NoAnswerError(Cause.MALFORMED)
        for whole, decimals in re.findall(r"([0-9]*)\.?([0-9]*)", expression):
            if max(len((whole + decimals).lstrip("0")), len(decimals)) > self.digits:
                raise NoAnswerError(Cause.TOO_WIDE)
        self.wants_decimals = "." in expression or "%" in expression

    def result(self, step: Step) -> str:
        """Write any scratch work, and give the text that replaces the operation."""
        x, y = step.x, step.y
        if step.operator == "^":
            result = self.power(x, y)
        elif step.operator == "/" or x.bottom or y.bottom:
            result = self.fraction(step)
        else:
            top = self.top_of(step)
            places = x.places + y.places if step.operator == "*" else max(x.places, y.places)
            result = Number(abs(top), places, negative=top < 0)
            return self.signed(result, step)
        if result.bottom:
            result = self.reduced(result)
        if result.bottom and (x.places or y.places or (step.is_last and self.wants_decimals)):
            result = self.as_decimal(result, result.bottom)
        self.write(t.CLOSES_SCRATCH, t.EQUALS)
        return self.signed(result, step)

    def signed(self, result: Number, step: Step) -> str:
        sign = "-" if result.top and result.negative != step.negated else ""
        bottom = f"{t.BAR}{result.bottom}" if result.bottom else ""
        return sign + result.written(self.digits) + bottom

    def top_of(self, step: Step) -> int:
        x, y = step.x, step.y
        if step.operator == "*":
            return x.sign * y.sign * product(x.top, y.top, self.digits)
        left = x.sign * product(x.top, under(y, beside=x), self.digits)
        if step.operator == "/":
            return y.sign * left
        right = y.sign * product(y.top, under(x, beside=y), self.digits)
        return left + right if step.operator == "+" else left - right

    def fraction(self, step: Step) -> Number:
        x, y = step.x, step.y
        if step.operator == "/" and y.top == 0:
            raise NoAnswerError(Cause.ZERO_DIVISOR)
        self.write(t.OPENS_SCRATCH)
        top = self.number("", self.top_of(step))
        factor = y.top if step.operator == "/" else under(y, beside=x)
        bottom = self.number(t.BAR, under(x, beside=y) * factor)
        return Number(top.top, 0, bottom.top, top.negative)

    def power(self, base: Number, exponent: Number) -> Number:
        """List the powers from the 0th, but stop at a 0 or a 1, which would only repeat."""
        times, part = divmod(exponent.top, 10**exponent.places)
        if part or exponent.bottom or (exponent.negative and times):
            raise NoAnswerError(Cause.EXPONENT)
        top = self.number(t.OPENS_SCRATCH, 1)
        bottom = base.bottom and self.number(t.BAR, 1).top
        for _ in range(times):
            top = self.number(t.NEXT, top.top * base.top, top.places + base.places)
            if base.bottom and bottom:
                bottom = self.number(t.BAR, bottom * base.bottom).top
            elif top in (Number(0), Number(1)):
                break
        return Number(top.top, top.places, bottom, base.negative and times % 2 == 1)

    def reduced(self, fraction: Number) -> Number:
        """Euclid's steps, which can stop at a remainder of 1."""
        top, bottom = fraction.top, fraction.bottom or 1
        self.write(t.GCD, bottom)
        quotient, remainder = self.divide(top, bottom)
        if remainder == 0:
            return Number(quotient, negative=fraction.negative)
        divisor = bottom
        while remainder > 1:
            divisor, remainder = remainder, self.divide(divisor, remainder, is_repeat=True)[1]
        if remainder == 1:
            return fraction
        self.write(t.TOP, divisor)
        top, _ = self.divide(top, divisor)
        self.write(t.BOTTOM, divisor)
        bottom, _ = self.divide(bottom, divisor)
        self.write(t.REDUCED, top, t.BAR, bottom)
        return Number(top, 0, bottom, fraction.negative)

    def divide(self, dividend: int, divisor: int, is_repeat: bool = False) -> tuple[int, int]:
        """Long division, by the number that was written last."""
        digits, taken = str(dividend), len(str(divisor))
        quotient, remainder = divmod(int(digits[:taken]), divisor)
        is_ditto = is_repeat and len(digits) == taken > t.LONGEST_COPIED
        self.write(
            t.INTO,
            t.DITTO if is_ditto else digits[:taken],
            t.GOES,
            quotient,
            t.REMAINDER,
            remainder,
        )
        for digit in digits[taken:]:
            goes, remainder = divmod(10 * remainder + int(digit), divisor)
            quotient = 10 * quotient + goes
            self.write(t.BRING_DOWN, digit, t.GOES, quotient, t.REMAINDER, remainder)
        return quotient, remainder

    def as_decimal(self, fraction: Number, bottom: int) -> Number:
        """It ends if halves, fifths and tenths bring the bottom to 1. Then do so to the top too."""
        self.write(t.ENDS, bottom)
        steps = []
        while tenths := t.tenths_to_cancel(bottom % 10):
            bottom = bottom * tenths // 10
            steps.append((tenths, bottom))
            self.write(t.NEXT, bottom)
        if bottom != 1:
            return fraction
        top = fraction
        for index, (tenths, bottom) in enumerate(steps):
            top = self.number(t.NEXT if index else t.DECIMAL, top.top * tenths, top.places + 1)
            self.write(t.BAR, bottom)
        return Number(top.top, top.places, negative=fraction.negative)


def under(number: Number, beside: Number) -> int:
    """A number's denominator, less the tens that it shares with another's."""
    return number.bottom or int(10 ** max(number.places - beside.places, 0))
