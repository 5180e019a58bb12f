"""What damage does to one problem, and to a sample. Import this only once torch has loaded."""

import threading
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from cachetools import LRUCache, cached

from explorer.catalog import Settings
from explorer.figures.carry.story import PaperStory
from explorer.figures.measured.scores import aligned
from explorer.problems.domain import Attempt, Question
from explorer.runtime.intervene import Intervention, damaged, each_with_token_edited
from explorer.runtime.model import Model
from explorer.runtime.trace import trace
from explorer.runtime.verify import generation_batch_size
from explorer.ui.backend import models
from explorer.ui.backend.stories import story_in
from explorer.ui.backend.worker import Tell

PROBLEMS_BETWEEN_REPORTS = 100
SPARE_TOKENS = 200
_COPIES = threading.Semaphore(3)  # each may be as large as the model


@dataclass(frozen=True)
class EditToken:
    """Damages the text, and not the weights."""

    index: int
    token: str


Damage: TypeAlias = Intervention | EditToken


class Toll(NamedTuple):
    total: int
    right_before: int
    right_after: int
    wrong_by_column: dict[int, int]  # answers with a wrong symbol there; 0 is the ones


@cached(LRUCache(64), condition=threading.Condition())
def damaged_run(settings: Settings, typed: str, damage: Damage) -> tuple[Attempt, PaperStory]:
    """Only the outcome is kept. The damaged copy is dropped at once."""
    intact = models.run(settings, typed)
    with _COPIES:
        model = damaged_by(damage, intact.model)
        (attempt,) = _attempt_again(model, [intact.attempt], damage)
        return attempt, story_in(trace(model, attempt))


def toll_in_worker(settings: Settings, damage: Damage, count: int, tell: Tell) -> Toll | None:
    """The same seeded problems, before and after."""
    intact = models.choose(settings).load()
    model = damaged_by(damage, intact)
    questions: list[Question] = list(intact.domain.sample(count, seed=0))
    longest = max(len(question.prompt) for question in questions)
    size = min(PROBLEMS_BETWEEN_REPORTS, generation_batch_size(intact, longest + 1))
    before: list[Attempt] = []
    after: list[Attempt] = []
    for start in range(0, count, size):
        if tell(start):
            return None
        before += intact.attempt(questions[start : start + size])
        after += _attempt_again(model, before[start:], damage)
    wrong = Counter(
        column
        for attempt in after
        for column, (true, written) in enumerate(aligned(attempt, model))
        if true != written
    )
    right_before, right_after = (sum(bool(a.correct) for a in run) for run in (before, after))
    return Toll(count, right_before, right_after, dict(wrong))


def damaged_by(damage: Damage, model: Model) -> Model:
    """A private copy, if the damage is to its weights."""
    return model if isinstance(damage, EditToken) else damaged(model, damage)


def _attempt_again(model: Model, intact: list[Attempt], damage: Damage) -> list[Attempt]:
    """A damaged model may never stop, and a whole context would take a minute to write."""
    longest = max(len(attempt.written) for attempt in intact)
    model = replace(model, max_new_tokens=min(model.max_new_tokens, 2 * longest + SPARE_TOKENS))
    if isinstance(damage, EditToken):
        return each_with_token_edited(model, intact, damage.index, damage.token)
    return model.attempt([attempt.question for attempt in intact])
