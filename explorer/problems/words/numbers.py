"""The numbers of a story, chosen so that every step gives a whole number from 0."""

from dataclasses import dataclass
from operator import add, floordiv, mul, sub
from random import Random

from explorer.problems.words.grammar import Operation

OPERATIONS = {"+": add, "-": sub, "*": mul, "/": floordiv}
RESULTS = "rst"  # the names of the first, second and third step's result
EDGE_SHARE = 0.04


@dataclass(frozen=True)
class Numbers:
    lengths: tuple[int, ...]  # an operand's digits are drawn from these
    largest_dividend: int

    def draw(self, rng: Random) -> int:
        low: int = 10 ** (rng.choice(self.lengths) - 1)
        if rng.random() < EDGE_SHARE:
            return rng.choice((low - 1, low, 10 * low - 1))
        return rng.randrange(low, 10 * low)

    def for_steps(self, steps: tuple[Operation, ...], rng: Random) -> dict[str, int]:
        """The value of each number and each result."""
        implied = {name: int(name) for step in steps for name in step if name.isdigit()}
        while True:
            values = dict(implied)
            for (left, operator, right), result in zip(steps, RESULTS, strict=False):
                operands = self.operands(values.get(left), operator, values.get(right), rng)
                if operands is None:
                    break
                values[left], values[right] = operands
                values[result] = OPERATIONS[operator](*operands)
            else:
                return values

    def operands(
        self, left: int | None, operator: str, right: int | None, rng: Random
    ) -> tuple[int, int] | None:
        """Draw whichever operands are not earlier results. None if nothing seems to fit."""
        for _ in range(30):
            a = self.draw(rng) if left is None else left
            b = self.draw(rng) if right is None else right
            if operator == "-" and left is None and right is None:
                return max(a, b), min(a, b)
            if operator == "/" and left is None:
                most = self.largest_dividend // max(b, 1)
                a = b * (a if a <= most else rng.randint(min(1, most), most))
            if operator == "/" and (b == 0 or a % b or (b == 1 and left is not None)):
                continue
            if operator != "-" or a >= b:
                return a, b
        return None


USUAL = Numbers((1, 1, 1, 2, 2, 2, 2, 3, 3, 4), largest_dividend=9_999)
SMALL = Numbers((1, *[2] * 9), largest_dividend=999)  # close to uniform from 1 to 99
LONGER = Numbers((5, 6), largest_dividend=9_999_999)
LONGEST = Numbers(tuple(range(5, 13)), largest_dividend=10**12 - 1)
