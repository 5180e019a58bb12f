"""What a compiled transformer is."""

import threading

from cachetools import cached

from explorer.catalog import settings_for
from explorer.problems.selection import Sample
from explorer.runtime.report import Report
from explorer.ui.backend import models
from explorer.ui.shell.shared_state import query_for
from explorer.ui.views.lesson import Lesson, Outcome
from explorer.ui.widgets.exhibits import watch

RIPPLE, PROBLEM = settings_for("ripple", 3), "478+365"
PROBLEMS = 500
CHOICES = FEW, MOST, ALL = "Fewer than half", "Most, but not all", "Every one"


def player() -> None:
    watch(RIPPLE, PROBLEM)


@cached({}, condition=threading.Condition())  # a whole class clicks at once
def examination() -> Report:
    model = models.load(RIPPLE).model
    from explorer.runtime.verify import verify

    return verify(model, Sample(model.domain, PROBLEMS))


def outcome() -> Outcome:
    report, parameters = examination(), models.load(RIPPLE).parameters
    return Outcome(
        ALL if not report.wrong else MOST if report.accuracy >= 0.5 else FEW,
        f"It got {report.correct} of {report.total} right, without seeing one example.\n\n"
        "A **compiler** translates a program into another form. Ours took the method that you "
        f"learnt at school and worked out all {parameters:,} parameters, so that running the "
        "transformer *is* running the method.\n\n"
        "So we know what every number inside it means, and can count exactly what arithmetic "
        "costs. That shows what a transformer *can* do, not what a chatbot has learnt to do.",
    )


LESSON = Lesson(
    order=10,
    label="Compiled",
    title="A transformer that was never trained",
    introduction="What a transformer's **layers** do is set by stored numbers called "
    "**parameters**, or weights. Usually these are **trained**: tuned on many examples.",
    question=f"This one, `ripple`, was never trained. We set it {PROBLEMS} sums, differences and "
    f"products of numbers with up to {RIPPLE.size} digits. How many will it get right?",
    choices=CHOICES,
    figure=player,
    outcome=outcome,
    further=("Graph", "See the program", query_for(RIPPLE, PROBLEM)),
)
