"""The kinds of problem: how each is written, drawn at random and worked."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from random import Random
from typing import ClassVar, Self

from explorer.problems.school.paper import RAISED, Paper, two_places

WHOLE_DIGITS, FACTOR_DIGITS, DIVISOR_DIGITS = 5, 3, 2
DECIMAL_DIGITS, PERCENT_BASE_DIGITS = 3, 3
LARGEST_TERM, LARGEST_TO_SIMPLIFY = 20, 200


class SchoolProblem(ABC):
    family: ClassVar[str]

    @property
    @abstractmethod
    def text(self) -> str:
        """The one spelling that the model is given."""

    @abstractmethod
    def solve(self, paper: Paper) -> str:
        """Write the working on `paper` and return the answer."""

    @classmethod
    @abstractmethod
    def draw(cls, rng: Random) -> Self:
        """A random problem of this kind."""


def draw_number(rng: Random, digits: int) -> int:
    """Every length is as likely as any other. One number in eight is rich in noughts and nines,
    because long carries and borrows would otherwise be too rare to learn or to test."""
    length = rng.randint(1, digits)
    if rng.random() < 1 / 8:
        return int("".join(rng.choices("0000099999123456789", k=length)))
    return rng.randrange(10 ** (length - 1) if length > 1 else 0, 10**length)


def draw_longer(rng: Random, digits: int) -> int:
    """The larger of two draws, for families that have few short problems to choose from."""
    return max(draw_number(rng, digits), draw_number(rng, digits))


def draw_pair(rng: Random, digits: int) -> tuple[int, int]:
    """One pair in eight is close together, so that leading digits cancel."""
    a = draw_number(rng, digits)
    if rng.random() < 1 / 8:
        gap = rng.choice((0, 1, 1, -1, -1)) * draw_number(rng, len(str(a)))
        return a, abs(a + gap) % 10**digits
    return a, draw_number(rng, digits)


def decimal_text(hundredths: int) -> str:
    return "-" * (hundredths < 0) + two_places(abs(hundredths)).rstrip("0").removesuffix(".")


def fraction_text(top: int, bottom: int) -> str:
    return str(top) if bottom == 1 or top == 0 else f"{top}/{bottom}"


@dataclass(frozen=True)
class Sum(SchoolProblem):
    family = "add and subtract"
    a: int
    operator: str
    b: int

    @property
    def text(self) -> str:
        return f"{self.a}{self.operator}{self.b}"

    def solve(self, paper: Paper) -> str:
        return str(paper.add_or_subtract(self.a, self.operator, self.b))

    @classmethod
    def draw(cls, rng: Random) -> Self:
        a, b = draw_pair(rng, WHOLE_DIGITS)
        return cls(a, rng.choice("+-"), b)


@dataclass(frozen=True)
class Product(SchoolProblem):
    family = "multiply"
    a: int
    b: int

    @property
    def text(self) -> str:
        return f"{self.a}*{self.b}"

    def solve(self, paper: Paper) -> str:
        return str(paper.multiply(self.a, self.b))

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(draw_longer(rng, FACTOR_DIGITS), draw_longer(rng, FACTOR_DIGITS))


@dataclass(frozen=True)
class Division(SchoolProblem):
    family = "long division"
    dividend: int
    divisor: int

    @property
    def text(self) -> str:
        return f"{self.dividend}÷{self.divisor}"

    def solve(self, paper: Paper) -> str:
        quotient, remainder = paper.divide(self.dividend, self.divisor)
        return f"q={quotient} r={remainder}"

    @classmethod
    def draw(cls, rng: Random) -> Self:
        divisor = rng.randint(1, 9) if rng.random() < 0.3 else rng.randint(10, 99)
        return cls(draw_longer(rng, WHOLE_DIGITS), divisor)


@dataclass(frozen=True)
class TwoFractions(SchoolProblem):
    """Cancelling first keeps every product inside the 20 × 20 table."""

    family = "fractions"
    left: tuple[int, int]
    operator: str
    right: tuple[int, int]

    @property
    def text(self) -> str:
        return "{}/{}{}{}/{}".format(*self.left, self.operator, *self.right)

    def solve(self, paper: Paper) -> str:
        a, b = paper.cancel(*self.left)
        c, d = paper.cancel(*(self.right[::-1] if self.operator == "÷" else self.right))
        if self.operator in "*÷":
            paper.write(f"={a}/{b}*{c}/{d}", "rewrite")
            a, d = paper.cancel(a, d)
            c, b = paper.cancel(c, b)
            return fraction_text(paper.times_table(a, c), paper.times_table(b, d))

        paper.write(f"={a}/{b}{self.operator}{c}/{d}", "rewrite")
        b_only, d_only = paper.cancel(b, d)
        bottom = paper.times_table(b, d_only)
        left, right = paper.times_table(a, d_only), paper.times_table(c, b_only)
        top = paper.add_or_subtract(left, self.operator, right)
        size = abs(top)
        if b_only != b:  # only a factor that the denominators share can still cancel
            size, bottom = paper.simplify(size, bottom)
        return "-" * (top < 0) + fraction_text(size, bottom)

    @classmethod
    def draw(cls, rng: Random) -> Self:
        operator = rng.choice("+-+-*÷")
        a, c = rng.randint(0, LARGEST_TERM), rng.randint(operator == "÷", LARGEST_TERM)
        b, d = rng.randint(1, LARGEST_TERM), rng.randint(1, LARGEST_TERM)
        return cls((a, b), operator, (c, d))


@dataclass(frozen=True)
class Simplify(SchoolProblem):
    family = "fractions"
    top: int
    bottom: int

    @property
    def text(self) -> str:
        return f"simplify {self.top}/{self.bottom}"

    def solve(self, paper: Paper) -> str:
        return fraction_text(*paper.simplify(self.top, self.bottom))

    @classmethod
    def draw(cls, rng: Random) -> Self:
        # Most random pairs share no factor, so half are given one.
        common = 1 if rng.random() < 0.5 else round(100 ** rng.uniform(0.1, 1))
        most = LARGEST_TO_SIMPLIFY // common
        top = 0 if rng.random() < 0.01 else rng.randint(1, most)
        return cls(common * top, common * rng.randint(1, most))


@dataclass(frozen=True)
class DecimalSum(SchoolProblem):
    family = "decimals"
    a: int  # in hundredths, like b
    operator: str
    b: int

    @property
    def text(self) -> str:
        return f"{decimal_text(self.a)}{self.operator}{decimal_text(self.b)}"

    def solve(self, paper: Paper) -> str:
        paper.write(f"={two_places(self.a)}{self.operator}{two_places(self.b)}", "align the points")
        total = paper.add_or_subtract(self.a, self.operator, self.b)
        paper.place_point(abs(total))
        return decimal_text(total)

    @classmethod
    def draw(cls, rng: Random) -> Self:
        a = b = 0
        while a % 100 == b % 100 == 0:
            a, b = (
                100 * whole + rng.randrange(0, 100, rng.choice((1, 1, 1, 10, 10, 100)))
                for whole in draw_pair(rng, DECIMAL_DIGITS)
            )
        return cls(a, rng.choice("+-"), b)


@dataclass(frozen=True)
class PercentOf(SchoolProblem):
    family = "percentages"
    percent: int
    base: int

    @property
    def text(self) -> str:
        return f"{self.percent}% of {self.base}"

    def solve(self, paper: Paper) -> str:
        paper.write(f"[{self.base}*{self.percent}]", "next operation")
        hundredths = paper.multiply(self.base, self.percent)
        paper.place_point(hundredths)
        return decimal_text(hundredths)

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(rng.randint(1, 100), draw_longer(rng, PERCENT_BASE_DIGITS))


@dataclass(frozen=True)
class PercentAs(SchoolProblem):
    family = "percentages"
    percent: int
    form: str  # "frac" or "dec"

    @property
    def text(self) -> str:
        return f"{self.percent}% as {self.form}"

    def solve(self, paper: Paper) -> str:
        if self.form == "frac":
            return fraction_text(*paper.simplify(self.percent, 100))
        paper.place_point(self.percent)
        return decimal_text(self.percent)

    @classmethod
    def draw(cls, rng: Random) -> Self:
        return cls(rng.randint(1, 100), rng.choice(("frac", "dec")))


@dataclass(frozen=True)
class Primitive(SchoolProblem):
    family = "primitives"
    name: str  # "cmp", "len" or "succ"
    numbers: tuple[int, ...]

    @property
    def text(self) -> str:
        return " ".join([self.name, *map(str, self.numbers)])

    def solve(self, paper: Paper) -> str:
        if self.name == "cmp":
            difference = paper.take_away(*self.numbers)
            return "<" if difference < 0 else ">" if difference else "="
        if self.name == "succ":
            return str(paper.add(self.numbers[0], 1))
        digits = str(self.numbers[0])
        paper.write("".join(d + RAISED[n] for n, d in enumerate(digits, 1)), "count the digits")
        return str(len(digits))

    @classmethod
    def draw(cls, rng: Random) -> Self:
        name = rng.choice(("cmp", "cmp", "len", "succ"))
        pair = draw_pair(rng, WHOLE_DIGITS)
        return cls(name, pair if name == "cmp" else pair[:1])
