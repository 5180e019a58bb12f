"""Marking a model's working, as a teacher would: line by line, up to the first mistake."""

from typing import Literal, NamedTuple

from explorer.problems.school.domain import RESULT
from explorer.problems.school.families import SchoolProblem
from explorer.problems.school.paper import Paper, WorkingLine


class MarkedStep(NamedTuple):
    written: str  # empty if the model left the step out
    verdict: Literal["right", "wrong", "unmarked"]
    purpose: str = ""
    correction: str = ""  # what the method gives, for the wrong step


def mark(problem: SchoolProblem, written: str, finished: bool = True) -> list[MarkedStep]:
    """Check each line, and the result, against the written method.

    Comparing with the method catches a miscopied number as well as a false sum. What follows the
    first mistake builds on it, and is left unmarked. So is a line that is still being written.
    """
    working, has_result, result = written.partition(RESULT)
    lines = working.split("\n")
    paper = Paper(follow=lines)
    answer = problem.solve(paper)
    method = [*paper.steps, WorkingLine(RESULT + answer, "give the answer")]
    if has_result:
        lines.append(RESULT + result)

    marked: list[MarkedStep] = []
    for line, step in zip([*lines, ""] if finished else lines[:-1], method, strict=False):
        if line != step.text:
            marked.append(MarkedStep(line, "wrong", step.purpose, step.text))
            break
        marked.append(MarkedStep(line, "right", step.purpose))
    return marked + [MarkedStep(line, "unmarked") for line in lines[len(marked) :]]
