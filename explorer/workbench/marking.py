"""Marks a solution by running its compiled weights."""

from contextlib import suppress
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from explorer import catalog
from explorer.challenges import Challenge, Cost
from explorer.compiler.plan import Plan
from explorer.problems.domain import Attempt, Domain, Question
from explorer.problems.symbols import NO_ANSWER
from explorer.refusal import Refusal
from explorer.sizes import measure
from explorer.workbench.program import ReadProgram, Text

if TYPE_CHECKING:
    from explorer.runtime.model import Model

EVERY_UP_TO = 5_000  # strings. A challenge with more is tried on its shortest and on a sample
SHORTEST, SAMPLE, SEED = 1_500, 400, 0
BATCH = 500
MOST_OPERATIONS = 10**11  # some seconds of one core
MOST_SHORTENINGS = 12


class Marks(NamedTuple):
    passed: bool
    message: str
    cost: Cost | None = None  # unless it does not compile
    failure: Attempt | None = None  # the shortest that was found


def cost_of(plan: Plan) -> Cost:
    sizes = measure(plan)
    return Cost(sizes.layers, sizes.parameters, sizes.max_new_tokens)


def mark(task: Challenge, source: str) -> Marks:
    try:
        program = ReadProgram(Text(source, task.name))
    except Refusal as refusal:
        return Marks(False, str(refusal))
    cost, questions = cost_of(program.built.plan), questions_of(task)
    full_problems = sum(len(question.text) for question in questions) / task.length
    if measure(program.built.plan).operations * full_problems > MOST_OPERATIONS:
        par = f"par is {task.par.parameters:,} parameters and {task.par.tokens:,} tokens"
        return Marks(False, f"The model is too large to check; {par}.", cost)

    model = catalog.choose_program(program, catalog.MEMORY_CAP).load()
    if failure := _first_failure(model, questions):
        failure = _shortened(model, failure)
        question, answer = failure.question, failure.answer or "nothing"
        wrong = f"Wrong on {question.text}: it answers {answer}, and should answer"
        return Marks(False, f"{wrong} {question.expected}.", cost, failure)

    every = "all " if _is_small(model.domain) else "a stress sample of "
    right = f"Right on {every}{len(questions):,} problems"
    if over := cost.over(task.budget):
        spent, allowed = getattr(cost, over[0]), getattr(task.budget, over[0])
        return Marks(
            False, f"{right}, but {spent:,} {over[0]} is over the budget of {allowed:,}.", cost
        )
    over = cost.over(task.par)
    standing = f"over par in {', '.join(over)}" if over else "within par"
    return Marks(True, f"{right}, and {standing}.", cost)


@cache
def questions_of(task: Challenge) -> list[Question]:
    """The shortest first. Strings that are no problem are left out."""
    domain = task.domain()
    if _is_small(domain):
        asked = list(domain.every())
    else:
        given = map(domain.read, domain.examples)
        asked = [*islice(domain.every(), SHORTEST), *given, *domain.sample(SAMPLE, SEED)]
    problems = (question for question in dict.fromkeys(asked) if question.expected != NO_ANSWER)
    return sorted(problems, key=lambda question: len(question.text))


def _is_small(domain: Domain) -> bool:
    return domain.size is not None and domain.size <= EVERY_UP_TO


def _first_failure(model: "Model", questions: list[Question]) -> Attempt | None:
    from explorer.runtime.verify import verify

    for start in range(0, len(questions), BATCH):
        if failures := verify(model, questions[start : start + BATCH]).failures:
            return min(failures, key=lambda attempt: len(attempt.question.text))
    return None


def _shortened(model: "Model", failure: Attempt) -> Attempt:
    """A sample skips most short problems, so symbols are dropped for as long as it still fails."""
    for _ in range(MOST_SHORTENINGS):
        shorter = []
        for text in _cuts(failure.question.text):
            with suppress(Refusal):
                shorter.append(model.domain.read(text))
        if not (found := _first_failure(model, shorter)):
            break
        failure = found
    return failure


def _cuts(text: str) -> list[str]:
    """The text less one run of symbols, or less one column of two rows, as in 478+365.

    >>> _cuts("ab+cd")[:2]
    ['a', 'd']
    """
    half, spans = (len(text) + 1) // 2, [2**power for power in range(len(text).bit_length())]
    runs = {text[:at] + text[at + span :] for span in spans for at in range(0, len(text), span)}
    runs |= {text[:span] for span in spans}
    columns = {text[:at] + text[at + 1 : at + half] + text[at + half + 1 :] for at in range(half)}
    return sorted((runs | columns) - {text, ""}, key=lambda cut: (len(cut), cut))
