"""What training finds."""

import threading

from cachetools import cached

from explorer.catalog import settings_for
from explorer.figures.carry.probe_scores import probe_scores
from explorer.ui.backend import models
from explorer.ui.backend.stories import probes_of, story_of
from explorer.ui.views.lesson import Lesson, Outcome
from explorer.ui.widgets.carry import play
from explorer.ui.widgets.charts import show_chart
from explorer.ui.widgets.exhibits import CHART_HEIGHT, own_problem, watch

COMPILED, TRAINED = settings_for("reversed-adder", 3, "+"), settings_for("trained-adder")
PROBLEM = "478+365"
CHOICES = CHANCE, PARTLY, NEARLY_ALWAYS = (
    "No better than guessing",
    "Somewhat better",
    "Nearly always",
)


@cached({}, condition=threading.Condition())
def scores() -> tuple[list[float], list[float]]:
    """By layer, the probes' and the control's score on each carry as its digit is chosen."""
    probes = probes_of(TRAINED.name)
    accuracy, control = (
        grid[:, 1:].diagonal(axis1=1, axis2=2).mean(-1).tolist()
        for grid in (probes.accuracy, probes.control)
    )
    return accuracy, control


def chart() -> None:
    figure = probe_scores(*scores(), CHART_HEIGHT)
    show_chart(figure, "probes", "How often a probe reads the carry, beside its control")


def side_by_side() -> None:
    typed = own_problem(PROBLEM)
    play([story_of(each, typed) for each in (COMPILED, TRAINED)], "lesson-race", autoplay=True)


def player() -> None:
    watch(COMPILED, PROBLEM)


def outcome() -> Outcome:
    (best, control), pairs = max(zip(*scores(), strict=True)), probes_of(TRAINED.name).scored_on
    compiled, trained = (models.load(each).parameters for each in (COMPILED, TRAINED))
    return Outcome(
        NEARLY_ALWAYS if best > 0.9 else PARTLY if best > control + 0.1 else CHANCE,
        f"At its best layer, a probe reads {best:.1%} of the carries in {pairs:,} **held-out** "
        "sums, which neither it nor the model learnt from. A **control**, fitted to shuffled "
        f"carries, gets {control:.1%}.\n\n"
        "So the carry is there to be read. That does not prove that the model *uses* it: a probe "
        "gives an estimate, where a compiled register gives a fact.\n\n"
        f"The trained adder has {trained:,} parameters; the compiled one has {compiled:,}.",
    )


LESSON = Lesson(
    order=80,
    label="Training",
    title="What training finds",
    introduction="`reversed-adder` is compiled to write a sum ones first. `trained-adder` "
    "learnt the same job from examples alone, so its registers have no names. To look inside we "
    "fit a **probe**: a weighted sum of its registers, tuned to give the carry.",
    question="Nobody told `trained-adder` about carries. As it chooses each digit, how often can "
    "a probe tell whether a carry is coming in?",
    choices=CHOICES,
    figure=player,
    outcome=outcome,
    evidence={"What probes read": chart, "Compiled beside trained": side_by_side},
    further=("Train", "Train your own", {"view": "Train and watch"}),
)
