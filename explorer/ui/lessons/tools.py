"""What a tool does for a model, and why a perfect score on a random split can mislead."""

import streamlit as st

from explorer.figures.measured.scores import percent
from explorer.training.word_results import OWN_WORDING, REAL_PROBLEMS, TOOL, experiment, results
from explorer.ui.shell.messages import plain
from explorer.ui.views.lesson import Lesson, Outcome
from explorer.ui.views.word_results import show_wording_experiment
from explorer.ui.views.words import EXAMPLES, show_tool
from explorer.ui.widgets.exhibits import CHART_HEIGHT

STORY = EXAMPLES["Large numbers"]
CHOICES = STILL, MOST, FEW = "Nearly all, still", "Most", "Fewer than half"


def example() -> None:
    st.markdown(f"> {plain(STORY)}")
    show_tool(STORY, compiled=False)


def chart() -> None:
    show_wording_experiment(CHART_HEIGHT, with_finding=False)


def outcome() -> Outcome:
    few, full = (run.scores for run in experiment("wording").runs.values())
    slight, (total, correct) = few["slight"].accuracy, results(TOOL)[REAL_PROBLEMS].score
    longer = results(TOOL)["GSM8K test"].score
    return Outcome(
        STILL if slight >= 0.9 else MOST if slight >= 0.5 else FEW,
        f"It fell from {few[OWN_WORDING].accuracy:.0%} to {slight:.0%}. The calculator never "
        "errs, but it answers whatever it is asked.\n\n"
        "The first test was a **random split**: new numbers and names in the *same four "
        "sentences*. It could not tell reading from spotting a pattern.\n\n"
        f"Taught varied wording, the same small model gets {full['slight'].accuracy:.0%}. Even so, "
        f"on problems that people wrote, our full-size one gets {percent(correct, total)} of the "
        f"one-step ones in MAWPS and {percent(longer.correct, longer.total)} of the longer ones in "
        "GSM8K. Ask of any score: how unlike the lessons was the test?",
    )


LESSON = Lesson(
    order=100,
    label="Tools",
    title="Hand the sum to a calculator",
    introduction="A model can skip the arithmetic. It writes a **call**, such as `26 - 18`, and a "
    "**tool** works that out. What is left for it to "
    "learn is to read the problem.",
    question="We taught a small one on four sentence patterns, and it aced its held-out test. "
    "Then we reworded the problems slightly. How many does it get right now?",
    choices=CHOICES,
    figure=example,
    outcome=outcome,
    evidence={"The experiment": chart},
    further=("Word problems", "Try to fool it", {"story": STORY}),
)
