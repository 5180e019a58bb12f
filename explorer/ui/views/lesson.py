"""What a lesson is: the student predicts, sees the live figure, and then reads why."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import NamedTuple

from explorer.ui import lessons


class Outcome(NamedTuple):
    choice: str  # the one that came true, picked by measuring
    explanation: str  # Markdown, with computed numbers; about 100 words fit beside the figure


@dataclass(frozen=True)
class Lesson:
    order: int
    label: str  # a word or two, for the row of lessons
    title: str
    introduction: str  # Markdown: two sentences or so, which put each new term in bold
    question: str
    choices: tuple[str, ...]
    figure: Callable[[], None]  # draws what the student sees before predicting
    outcome: Callable[[], Outcome]
    # What is drawn after the prediction, by the label of its tab. Without any, the figure stays.
    evidence: Mapping[str, Callable[[], None]] = field(default_factory=dict)
    # The page on which to go further: its name, a label, and the link's query. `query_for` names
    # a model and a problem.
    further: tuple[str, str, dict[str, str]] | None = None


@cache
def all_lessons() -> dict[str, Lesson]:
    """By the name in their links, in the order of the tour."""
    found = {
        module.name.replace("_", "-"): import_module(f"{lessons.__name__}.{module.name}").LESSON
        for module in iter_modules(lessons.__path__)
    }
    return dict(sorted(found.items(), key=lambda item: item[1].order))
