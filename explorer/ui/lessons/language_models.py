"""How real language models do at the sums that the compiled ones never miss."""

from explorer.figures.measured.scores import percent
from explorer.problems.arithmetic.problem import OPERATORS
from explorer.scaling.language_models import language_models
from explorer.ui.views.language_models import (
    RIVAL,
    RIVAL_DIGITS,
    rival_parameters,
    show_chart_by_width,
    show_tokens,
)
from explorer.ui.views.lesson import Lesson, Outcome
from explorer.ui.widgets.exhibits import CHART_HEIGHT

CHOICES = ALL, MOST, FEW = "Nearly all", "Most", "Fewer than half"


def chart() -> None:
    show_chart_by_width(OPERATORS, CHART_HEIGHT)


def outcome() -> Outcome:
    older, newer = language_models()
    (_, old_right), (total, right) = (m.by_width(OPERATORS)[RIVAL_DIGITS] for m in (older, newer))
    return Outcome(
        ALL if right >= 0.9 * total else MOST if right >= 0.5 * total else FEW,
        f"`{newer.label}` got {percent(right, total)} of {total}, and `{older.label}` "
        f"{percent(old_right, total)}. `{RIVAL}` gets every one with {rival_parameters():,} "
        f"parameters, where `{newer.label}` has {newer.parameters:,}.\n\n"
        "They spread their parameters over all of language, of which sums are a small part. "
        f"`{older.label}` cannot even see the columns: its tokens cut numbers anywhere.\n\n"
        "**These are small models.** Today's chatbots are thousands of times as large and do far "
        "better. They also pay in the ways that you have seen: they write out their working, and "
        "call a calculator.",
    )


LESSON = Lesson(
    order=102,
    label="Real models",
    title="How do real language models do?",
    introduction="A **language model** learns to predict ordinary text, sums included. It reads "
    "**tokens**, and each model cuts a number into them in its own way. Here are two small ones.",
    question=f"We asked both to add, subtract and multiply {RIVAL_DIGITS}-digit numbers. How many "
    "did the better one get right?",
    choices=CHOICES,
    figure=show_tokens,
    outcome=outcome,
    evidence={"The record": chart, "Their tokens": show_tokens},
    further=("Scaling", "Read what they wrote", {"view": "Language models"}),
)
