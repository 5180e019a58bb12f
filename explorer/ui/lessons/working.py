"""Why written working helps a model learn."""

from explorer.figures.measured.school_charts import working_or_not
from explorer.problems.school.parser import parse
from explorer.training.school_results import experiment
from explorer.ui.views.lesson import Lesson, Outcome
from explorer.ui.views.school import stream_working
from explorer.ui.widgets.charts import show_chart
from explorer.ui.widgets.exhibits import CHART_HEIGHT, own_problem

CHOICES = WORKING, ANSWERS, NEITHER = "The one shown working", "The one shown answers", "A tie"
PROBLEM = "347 * 28"
TIE = 0.05


def show_model() -> None:
    stream_working(parse(own_problem(PROBLEM)))


def show_experiment() -> None:
    chart = working_or_not(experiment("working").runs, CHART_HEIGHT)
    show_chart(chart, "working", "Accuracy by family with working and with answers only")


def outcome() -> Outcome:
    worked, _, bare = experiment("working").runs.values()
    lead = worked.accuracy[-1] - bare.accuracy[-1]
    wins = [score > bare.families[-1][family] for family, score in worked.families[-1].items()]
    return Outcome(
        WORKING if lead > TIE else ANSWERS if lead < -TIE else NEITHER,
        f"It is {worked.accuracy[-1]:.0%} against {bare.accuracy[-1]:.0%}, and working leads in "
        f"{sum(wins)} of {len(wins)} families.\n\n"
        "A bare answer asks for many steps inside one pass through the layers, and a "
        "wrong digit does not say which part failed. In working, each token follows from a few "
        "before it, and training corrects every one. The same small steps also turn up in every "
        "kind of problem, so they get far more practice.",
    )


LESSON = Lesson(
    order=90,
    label="Working",
    title="Why showing your working helps you learn",
    introduction="This model was trained on **worked examples**: problems with every step written "
    "out. Here it writes its own steps, with each carry raised after its digit, and we mark them.",
    question="We briefly train two smaller models. One is shown working. The other is shown only "
    "answers, but six times as many problems. Which does better on new ones?",
    choices=CHOICES,
    figure=show_model,
    outcome=outcome,
    evidence={"The experiment": show_experiment, "Working": show_model},
    further=("Scratchpad", "Set it your own problems", {"school": PROBLEM}),
)
