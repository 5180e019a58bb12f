"""The two formats of a two-operand problem: as people write it, and padded and reversed."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import dropwhile, product
from typing import ClassVar

from explorer.problems.arithmetic.parser import parse_problem
from explorer.problems.arithmetic.problem import OPERATION_NAMES, OPERATORS, Problem, read_operators
from explorer.problems.arithmetic.sampling import sample_problems
from explorer.problems.domain import LONGEST_LABEL, Attempt, Domain, Question
from explorer.problems.typed import MAX_CHARACTERS
from explorer.refusal import Refusal
from explorer.vocabulary import END, Vocabulary

INVALID = "invalid"
MAX_DIGITS = (MAX_CHARACTERS - 1) // 2  # a wider problem could not be typed
MAX_SLICED_COLUMNS = 6  # beyond this, slices are grouped so that there are few enough to read


class TwoOperandDomain(Domain):
    """Every problem with an operator in `ops` and operands of up to `digits` digits."""

    keys_are_values = True
    digits: int
    ops: str

    def __post_init__(self) -> None:
        if type(self.digits) is not int or not 1 <= self.digits <= MAX_DIGITS:
            raise Refusal(f"The width must be from 1 to {MAX_DIGITS} digits, not {self.digits}.")
        if self.ops != read_operators(self.ops):
            object.__setattr__(self, "ops", read_operators(self.ops))

    @property
    def settings(self) -> dict[str, int | str]:
        return {"digits": self.digits, "ops": self.ops}

    @abstractmethod
    def prompt(self, problem: Problem) -> str:
        """What the model is given."""

    @abstractmethod
    def draft(self, problem: Problem) -> str:
        """What a perfect model would write, with its end token if it writes one."""

    def problem(self, typed: str) -> Problem:
        """Parse what a user typed, and refuse it if it lies outside this domain."""
        problem = parse_problem(typed)
        if problem.operator not in self.ops:
            raise Refusal(
                f"This model was built without {OPERATION_NAMES[problem.operator]}; "
                f"it takes {' '.join(self.ops)}."
            )
        if problem.width > self.digits:
            largest = f" (up to {10**self.digits - 1:,})" if self.digits < 10 else ""
            raise Refusal(
                f"An operand has {problem.width} digits and this model takes "
                f"{self.digits}{largest}; use smaller numbers."
            )
        return problem

    def question(self, problem: Problem) -> Question:
        prompt, draft = self.prompt(problem), self.draft(problem)
        return Question(problem.text, prompt, str(problem.result), draft, self.slices(problem))

    def slices(self, problem: Problem) -> tuple[tuple[str, str], ...]:
        left, operator, right = problem
        pattern = problem.carry_pattern(self.digits)
        return slice_labels(
            self.ops, self.digits, operator, len(str(left)), len(str(right)), pattern
        )

    def read(self, typed: str) -> Question:
        return self.question(self.problem(typed))

    def sample(self, count: int, seed: int) -> Iterator[Question]:
        return map(self.question, sample_problems(self.digits, self.ops, count, seed))

    @property
    def size(self) -> int:
        return len(self.ops) * int(100**self.digits)

    def every(self) -> Iterator[Question]:
        operands = range(10**self.digits)
        for operator, left in product(self.ops, operands):
            for right in operands:
                yield self.question(Problem(left, operator, right))

    @property
    def examples(self) -> tuple[str, ...]:
        def last(cycle: str) -> int:
            return int((cycle * self.digits)[-self.digits :])

        nines, round_number = last("9"), 10 ** (self.digits - 1)
        problems = [
            Problem(last("596478"), "+", last("827365")),
            Problem(last("789123"), "*", last("321456")),
            Problem(last("541672"), "-", last("263438")),
            Problem(nines, "+", 1),
            Problem(round_number, "-", 1),
            Problem(last("12") % 100, "-", last("45") % 100),
            Problem(nines, "*", nines),
            Problem(nines, "+", nines),
        ]
        return tuple(problem.text for problem in problems if problem.operator in self.ops)

    @property
    def longest(self) -> str:
        """
        >>> [ArithmeticDomain(2, ops).longest for ops in ("+-*", "+-", "-")]
        ['99*99', '99+99', '0-99']
        """
        nines = 10**self.digits - 1
        operator = next(op for op in "*+-" if op in self.ops)
        return Problem(0 if operator == "-" else nines, operator, nines).text

    def label(self, example: str) -> str:
        if len(example) <= LONGEST_LABEL:
            return example
        return re.sub(r"([0-9]{2})[0-9]{2,}([0-9]{2})", r"\1…\2", example)


@dataclass(frozen=True)
class ArithmeticDomain(TwoOperandDomain):
    """`123*456=` is answered `56088`, perhaps after some working and another `=`."""

    kind: ClassVar[str] = "arithmetic"
    digits: int = 3
    ops: str = OPERATORS

    def prompt(self, problem: Problem) -> str:
        return problem.text + "="

    def draft(self, problem: Problem) -> str:
        return f"{problem.result}{END}"

    def answer(self, written: str) -> str:
        return written.rpartition("=")[2]

    @property
    def about_prompts(self) -> str:
        return (
            f"A prompt is two whole numbers of up to {self.digits} digits, with one of "
            f"`{' '.join(self.ops)}` between them and `=` at the end. Spaces are ignored, and "
            "leading zeros count toward the width. The answer is the text after the last `=`."
        )

    @property
    def bad_prompts(self) -> tuple[str, ...]:
        op, too_long = self.ops[0], "1" * (self.digits + 1)
        faults = ["", "1", f"1{op}", f"{op}1", f"1{op}1{op}1", f"x1{op}1", f"1{op}1x"]
        faults += [f"{too_long}{op}1", f"1{op}{too_long}"]
        faults += [f"1{other}1" for other in OPERATORS if other not in self.ops]
        return tuple(f"{fault}=" for fault in faults)


@dataclass(frozen=True)
class ScratchpadDomain(ArithmeticDomain):
    """`478+365=` is continued `3[1]4[1]8[0]0[0]=843`."""

    kind: ClassVar[str] = "scratchpad"

    def draft(self, problem: Problem) -> str:
        left, right = len(str(problem.left)), len(str(problem.right))
        columns = {"+": problem.width + 1, "-": problem.width, "*": left + right}[problem.operator]
        digits = str(abs(problem.result)).zfill(columns)[::-1]
        direction = -1 if problem.operator == "-" else 1
        pairs = zip(digits, [*problem.carries(), 0], strict=False)
        working = "".join([f"{digit}[{direction * carry}]" for digit, carry in pairs])
        return f"{working}={problem.result}{END}"


@dataclass(frozen=True)
class ReversedAdditionDomain(TwoOperandDomain):
    """`123+056=` is answered `9710`: always one digit more than an operand, units first."""

    kind: ClassVar[str] = "padded-addition"
    has_findings = True
    ops = "+"
    digits: int = 3
    reverse: bool = True

    @property
    def max_new_tokens(self) -> int:
        return self.digits + 1

    @property
    def about_prompts(self) -> str:
        return (
            f"A prompt is two whole numbers, each padded with zeros to {self.digits} digits, "
            f"with `+` between them and `=` at the end. The answer has {self.digits + 1} digits, "
            f"with the units {'first' if self.reverse else 'last'}."
        )

    def prompt(self, problem: Problem) -> str:
        return f"{str(problem.left).zfill(self.digits)}+{str(problem.right).zfill(self.digits)}="

    def draft(self, problem: Problem) -> str:
        padded = str(problem.result).zfill(self.digits + 1)
        return padded[::-1] if self.reverse else padded

    def answer(self, written: str) -> str:
        if len(written) != self.digits + 1 or not written.isdecimal():
            return INVALID
        return str(int(written[::-1] if self.reverse else written))

    def answer_tokens(self, written: str, vocabulary: Vocabulary) -> list[str]:
        tokens = vocabulary.pattern.findall(written)[:: -1 if self.reverse else 1]
        return [*dropwhile("0".__eq__, tokens[:-1]), *tokens[-1:]]

    def findings(self, off_draft: Sequence[Attempt], total: int) -> dict[str, float]:
        return {"invalid outputs": sum(attempt.answer == INVALID for attempt in off_draft)}


@lru_cache(maxsize=4096)
def slice_labels(
    ops: str, digits: int, operator: str, left_length: int, right_length: int, pattern: str
) -> tuple[tuple[str, str], ...]:
    if digits <= MAX_SLICED_COLUMNS:
        lengths = f"{left_length},{right_length}"
    elif left_length == right_length:
        lengths = "both full width" if left_length == digits else "equal"
    else:
        lengths = "left longer" if left_length > right_length else "right longer"
    if len(pattern) > MAX_SLICED_COLUMNS:
        chain = max(map(len, pattern.split("0")))
        shortest = 1 << chain.bit_length() >> 1  # rounded down to a power of two
        pattern = f"longest chain {chain if chain < 2 else f'{shortest} to {2 * shortest - 1}'}"
    if len(ops) > 1:
        pattern = f"{operator} {pattern}"
    return ("operator", operator), ("operand lengths", lengths), ("carry pattern", pattern)
