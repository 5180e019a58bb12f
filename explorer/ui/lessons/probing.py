"""Two ways to look inside a model, tried where the truth is known."""

import threading
from functools import partial
from typing import TYPE_CHECKING

from cachetools import cached

from explorer.catalog import settings_for
from explorer.figures.inside.findings import findings_chart, held, reported
from explorer.ui.backend import models
from explorer.ui.shell.shared_state import query_for
from explorer.ui.views.lesson import Lesson, Outcome
from explorer.ui.widgets.charts import show_chart

if TYPE_CHECKING:
    from explorer.training.method_trial import Trial

RIPPLE, CARRY = settings_for("ripple", 3, "+"), "carry into the tens"
CHOICES = PROBE, PATCHING, BOTH, NEITHER = "Only the probe", "Only patching", "Both", "Neither"


@cached({}, condition=threading.Condition())
def trial() -> "Trial":
    model = models.load(RIPPLE).model
    from explorer.training.method_trial import run_trial

    return run_trial(model)


def chart(with_marks: bool) -> None:
    figure = findings_chart(models.load(RIPPLE).model.map, trial(), with_marks)
    alt = "When each value is in the stream, and where a probe and patching point"
    show_chart(figure, "findings", alt, least_width=520)


def outcome() -> Outcome:
    names, found = models.load(RIPPLE).model.map, trial()
    carry, slots = names.node(CARRY), len(found.effect)
    lingering = range(carry.last_read, held(carry, slots).stop)
    probed, patched = (
        marks[lingering, carry.column].any() for marks in (found.probed, found.patched)
    )
    others = [
        node
        for node in reported(names, found)
        if node != carry and found.patched[held(node, slots), node.column].any()
    ]
    total = names.node("ones total")
    return Outcome(
        BOTH if probed and patched else PROBE if probed else PATCHING if patched else NEITHER,
        "Both find the carry while it is in use. Each also points elsewhere.\n\n"
        "A **probe** shows what *could* be read. It reports the dead carry, and it scores "
        f"{found.accuracy[total.written, total.column]:.0%} on the ones total, before any carry "
        "has been worked out: there the probe does the work itself.\n\n"
        f"**Patching** shows what is *used*, but not what it means. It marks {len(others)} other "
        "values too, which lead to the carry or follow from it. In a trained model there is no "
        "map to check either against.",
    )


LESSON = Lesson(
    order=85,
    label="Probing",
    title="Can we trust what we find inside?",
    introduction="Trained models come with no names, so researchers search. A **probe** is a "
    "simple rule, fitted to guess the carry from one number in the stream. **Patching** swaps that "
    "number for its value in another problem, and sees whether the answer changes.",
    question=f"In `ripple` we know the truth, drawn here. The {CARRY} stays in the stream after "
    "its last use (hatched). Which method will report it there?",
    choices=CHOICES,
    figure=partial(chart, False),
    outcome=outcome,
    evidence={"What each reports": partial(chart, True)},
    further=(
        "Inside",
        "Patch a trained adder",
        query_for(settings_for("trained-adder")) | {"patching": "true"},
    ),
)
