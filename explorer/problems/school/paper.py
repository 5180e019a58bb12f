"""The written methods that every family shares, one step to a line.

Tokens are what training pays for, so the notation is terse, and the same few kinds of line serve
all families. Columns run from the units up, each digit followed by its raised carry or borrow:

    347+928:5¹7⁰2¹=1275
"""

from collections import Counter
from collections.abc import Sequence
from math import gcd
from typing import NamedTuple

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
NEGATIVE = "⁻"  # a number's sign, kept apart from the operator "-"


class WorkingLine(NamedTuple):
    text: str  # as the model writes it
    purpose: str  # for the reader only


class Paper:
    """Collects the steps of a calculation.

    Long division estimates each digit of the quotient, and more than one estimate is sound. Given
    the lines of somebody's working to `follow`, the paper adopts their sound estimates.
    """

    def __init__(self, follow: Sequence[str] = ()) -> None:
        self.steps: list[WorkingLine] = []
        self.follow = follow

    def write(self, text: str, purpose: str) -> None:
        self.steps.append(WorkingLine(text, purpose))

    def add(self, a: int, b: int) -> int:
        columns, carry = "", 0
        for x, y in digit_pairs(a, b):
            carry, digit = divmod(x + y + carry, 10)
            columns += f"{digit}{RAISED[carry]}"
        self.write(f"{a}+{b}:{columns}={a + b}", "add by columns")
        return a + b

    def take_away(self, a: int, b: int) -> int:
        """A borrow left over after the last column shows that `b` was the larger."""
        columns, borrow = "", 0
        for x, y in digit_pairs(a, b):
            digit, borrow = (x - y - borrow) % 10, x - borrow < y
            columns += f"{digit}{RAISED[borrow]}"
        if borrow:
            self.write(f"{a}-{b}:{columns}<0", "a borrow is left over: below zero")
        else:
            self.write(f"{a}-{b}:{columns}={a - b}", "subtract by columns")
        return a - b

    def subtract(self, a: int, b: int) -> int:
        difference = self.take_away(a, b)
        return difference if difference >= 0 else -self.take_away(b, a)

    def add_or_subtract(self, a: int, operator: str, b: int) -> int:
        return self.add(a, b) if operator == "+" else self.subtract(a, b)

    def add_signed(self, a: int, b: int) -> int:
        if a < 0 and b < 0:
            return -self.add(-a, -b)
        if a < 0 or b < 0:
            return self.subtract(max(a, b), -min(a, b))
        return self.add(a, b)

    def times_digit(self, a: int, digit: int, place: int = 0) -> int:
        columns, carry = "", 0
        for x in reversed(str(a)):
            carry, units = divmod(int(x) * digit + carry, 10)
            columns += f"{units}{RAISED[carry]}"
        b: int = digit * 10**place
        self.write(f"{a}*{b}:{columns}={a * b}", "multiply by one digit")
        return a * b

    def multiply(self, a: int, b: int) -> int:
        digits = [(int(d), place) for place, d in enumerate(reversed(str(b))) if d != "0"]
        first, *others = digits or [(0, 0)]
        total = self.times_digit(a, *first)
        for digit, place in others:
            total = self.add(total, self.times_digit(a, digit, place))
        return total

    def times_table(self, a: int, b: int) -> int:
        """Products up to 20 × 20 are known by heart."""
        self.write(f"{a}*{b}={a * b}", "times table")
        return a * b

    def divide(self, dividend: int, divisor: int) -> tuple[int, int]:
        """`247|65÷37~26`: 247 is in hand, 65 is still to come down, and the quotient, 2 so far,
        seems to go on with 6."""
        digits = str(dividend)
        start = min(len(str(divisor)), len(digits))
        quotient, remainder = 0, int(digits[:start]) // 10
        for position in range(start - 1, len(digits)):
            in_hand = 10 * remainder + int(digits[position])
            digit = self.estimate(in_hand, divisor)
            self.write(
                f"{in_hand}|{digits[position + 1 :]}÷{divisor}~{10 * quotient + digit}",
                "estimate the next digit",
            )
            while digit and self.take_away(in_hand, self.times_digit(divisor, digit)) < 0:
                digit -= 1
            quotient, remainder = 10 * quotient + digit, in_hand - digit * divisor
        return quotient, remainder

    def estimate(self, in_hand: int, divisor: int) -> int:
        """Lean high. The subtraction exposes a digit that is too high, but nothing would expose
        one too low, so a model that is unsure near the boundary is right on either side of it."""
        followed = self.follow[len(self.steps)][-1:] if len(self.steps) < len(self.follow) else ""
        if followed.isdecimal() and int(followed) >= in_hand // divisor:
            return int(followed)
        lean = divisor // 4 if divisor >= 10 else 0
        return min(9, (in_hand + lean) // divisor)

    def cancel(self, top: int, bottom: int) -> tuple[int, int]:
        """`6/8[2]=3/4`, with the greatest common divisor in brackets."""
        common = gcd(top, bottom)
        self.write(f"{top}/{bottom}[{common}]={top // common}/{bottom // common}", "cancel the GCD")
        return top // common, bottom // common

    def simplify(self, top: int, bottom: int) -> tuple[int, int]:
        """For terms too large to cancel at sight: find the GCD from the prime factors."""
        if top:
            for term in (top, bottom):
                self.write(f"{term}={prime_factors(term)}", "prime factors")
            common = gcd(top, bottom)
            self.write(f"gcd:{prime_factors(common)}={common}", "shared factors")
        return self.cancel(top, bottom)

    def place_point(self, hundredths: int) -> None:
        self.write(f"{hundredths}/100={two_places(hundredths)}", "place the point")


def digit_pairs(a: int, b: int) -> list[tuple[int, int]]:
    """The columns of two numbers, units first."""
    return [(a // 10**i % 10, b // 10**i % 10) for i in range(len(str(max(a, b))))]


def prime_factors(number: int) -> str:
    """`2²*3¹*7¹` for 84. Small models miscount a run like 2*2*2, but can compare exponents."""
    exponents, prime = Counter[int](), 2
    while number > 1:
        if number % prime:
            prime += 1
        else:
            exponents[prime] += 1
            number //= prime
    return "*".join(f"{prime}{RAISED[exponent]}" for prime, exponent in exponents.items()) or "1"


def two_places(hundredths: int) -> str:
    return f"{hundredths // 100}.{hundredths % 100:02}"
