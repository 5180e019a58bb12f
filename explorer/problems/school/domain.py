"""The text that `trained-scratchpad` reads and writes.

<question>12-45<working>12-45:7¹6¹<0
45-12:3⁰3⁰=33<result>-33</s>
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest

from explorer.problems.domain import Domain, Question
from explorer.problems.school.families import Division, SchoolProblem
from explorer.problems.school.paper import NEGATIVE, RAISED, Paper
from explorer.problems.school.parser import parse
from explorer.problems.school.sampling import FAMILIES, Split, distinct
from explorer.vocabulary import END, Vocabulary

QUESTION, WORKING, RESULT = "<question>", "<working>", "<result>"
CHARACTERS = f"0123456789{RAISED}{NEGATIVE}+-*÷/.%()[]<=>:|~ \nacdefgilmnopqrsuy"
VOCABULARY = Vocabulary((QUESTION, WORKING, RESULT, *CHARACTERS))
MAX_NEW_TOKENS = 1000


@dataclass(frozen=True)
class SchoolDomain(Domain):
    kind = "school"
    keys_are_values = True

    working: bool = True  # if not, the result follows the question at once

    def read(self, typed: str) -> Question:
        return self.question(parse(typed))

    def question(self, problem: SchoolProblem) -> Question:
        paper, text = Paper(), problem.text
        answer = problem.solve(paper)
        working = "\n".join(step.text for step in paper.steps) if self.working else ""
        return Question(
            text=text,
            prompt=f"{QUESTION}{text}{WORKING}",
            expected=answer,
            draft=f"{working}{RESULT}{answer}{END}",
            slices=(
                ("family", problem.family),
                # The length is the number of digits in the question.
                ("length", f"{problem.family}, length {sum(map(str.isdigit, text))}"),
            ),
        )

    def answer(self, written: str) -> str:
        return written.partition(RESULT)[2]

    def true_value(self, question: Question) -> str:
        problem = parse(question.text)
        if isinstance(problem, Division):
            return f"{problem.dividend}/{problem.divisor}"
        return super().true_value(question)

    def sample(self, count: int, seed: int) -> Iterator[Question]:
        return self.held_out("test", count, seed)

    def held_out(self, split: Split, count: int, seed: int) -> Iterator[Question]:
        """Different problems, from each family in turn."""
        rounds = zip_longest(*(distinct(family, split, seed) for family in FAMILIES))
        problems = (problem for row in rounds for problem in row if problem)
        return map(self.question, islice(problems, count))

    @property
    def examples(self) -> tuple[str, ...]:
        return (
            "347 * 28",
            "12 - 45",
            "125 / 6",
            "3/4 + 2/5",
            "simplify 84/126",
            "3.25 + 1.4",
            "25 % of 80",
            "2 * (3 + 4 * 5)",
            "cmp 12 45",
        )
