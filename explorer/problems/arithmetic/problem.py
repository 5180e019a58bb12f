"""Two whole numbers and an operator, worked out as on paper."""

from functools import lru_cache
from typing import NamedTuple

from explorer.problems.typed import quoted
from explorer.refusal import Refusal

OPERATORS = "+-*"
OPERATION_NAMES = {"+": "addition", "-": "subtraction", "*": "multiplication"}


class Problem(NamedTuple):
    left: int
    operator: str
    right: int

    @property
    def result(self) -> int:
        left, operator, right = self
        return (
            left + right if operator == "+" else left - right if operator == "-" else left * right
        )

    @property
    def text(self) -> str:
        return f"{self.left}{self.operator}{self.right}"

    @property
    def width(self) -> int:
        """The digits of the longer operand."""
        return len(str(max(self.left, self.right)))

    def carries(self, digits: int | None = None) -> list[int]:
        """What each column passes to the next, units first, for operands padded to `digits`.

        A subtraction takes the smaller number from the larger, and passes borrows. A product
        has 2·digits − 1 columns, each the sum of its digit products.

        >>> Problem(347, "+", 928).carries(), Problem(12, "-", 41).carries()
        ([1, 0, 1], [1, 0])
        >>> Problem(99, "*", 99).carries()
        [8, 17, 9]
        """
        left, operator, right = self
        digits = digits or self.width
        if operator == "+":
            return [(left % power + right % power) // power for power in powers_of_ten(digits)]
        if operator == "-":
            larger, smaller = max(left, right), min(left, right)
            return [int(larger % power < smaller % power) for power in powers_of_ten(digits)]
        columns = [0] * (2 * digits - 1)
        for i, left_digit in nonzero_digits(left):
            for j, right_digit in nonzero_digits(right):
                columns[i + j] += left_digit * right_digit
        carry = 0
        return [carry := (carry + column) // 10 for column in columns]

    def carry_pattern(self, digits: int | None = None) -> str:
        """A 1 for each column that carries or borrows, with the units on the right as on paper.

        >>> Problem(95, "+", 7).carry_pattern(3)
        '011'
        """
        return "".join(["1" if carry else "0" for carry in self.carries(digits)])[::-1]


@lru_cache
def powers_of_ten(digits: int) -> tuple[int, ...]:
    return tuple(10**column for column in range(1, digits + 1))


@lru_cache(maxsize=2048)
def nonzero_digits(number: int) -> tuple[tuple[int, int], ...]:
    """(column, digit) pairs, units first."""
    return tuple((i, int(digit)) for i, digit in enumerate(str(number)[::-1]) if digit != "0")


def read_operators(ops: str) -> str:
    """A choice of operators in its one spelling.

    >>> read_operators("*, +")
    '+*'
    """
    chosen = set(ops) - set(" ,")
    if not chosen or not chosen <= set(OPERATORS):
        raise Refusal(f"The operators must be one or more of + - *, not {quoted(ops)}.")
    return "".join(operator for operator in OPERATORS if operator in chosen)
