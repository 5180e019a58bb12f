"""Paying with precision."""

import threading

from cachetools import cached

from explorer import catalog
from explorer.calculators.lookahead import BLOCK
from explorer.catalog import settings_for
from explorer.figures.measured.curves import curves
from explorer.scaling.series import Series
from explorer.ui.shell.shared_state import query_for
from explorer.ui.views.lesson import Lesson, Outcome
from explorer.ui.widgets.charts import show_chart
from explorer.ui.widgets.exhibits import CHART_HEIGHT, sizes, watch

NAMES = "ripple", "lookahead"
WIDTHS, ASKED, SUMS = (4, 8, 10, 12, 16), 12, 50
PACKED, PROBLEM = settings_for("lookahead", ASKED, "+"), "386288172151+386288172151"
CHOICES = BOTH, RIPPLE, LOOKAHEAD, NEITHER = "Both", "Only ripple", "Only lookahead", "Neither"


@cached({}, condition=threading.Condition())
def rounded_scores(name: str) -> dict[int, int]:
    """By width: how many sums the calculator still gets right in bfloat16."""
    from explorer.runtime.intervene import CastToBfloat16, damaged

    scores = {}
    for digits in WIDTHS:
        model = damaged(catalog.load(name, digits, "+"), CastToBfloat16())
        attempts = model.attempt(list(model.domain.sample(SUMS, seed=0)))
        scores[digits] = sum(bool(attempt.correct) for attempt in attempts)
    return scores


def chart() -> None:
    series = [
        Series(
            f"{name} in bfloat16",
            "+",
            "built",
            tuple(
                {"digits": d, "accuracy": 100 * n / SUMS} for d, n in rounded_scores(name).items()
            ),
            resembles=name,
        )
        for name in NAMES
    ]
    figure = curves(series, ["accuracy"], height=CHART_HEIGHT)
    show_chart(figure, "precision", "Right answers in bfloat16, against digits")


def player() -> None:
    watch(PACKED, PROBLEM)


def outcome() -> Outcome:
    ripple, lookahead = (rounded_scores(name)[ASKED] for name in NAMES)
    layers = [sizes(name, ASKED, "+").layers for name in NAMES]
    return Outcome(
        [[NEITHER, LOOKAHEAD], [RIPPLE, BOTH]][ripple == SUMS][lookahead == SUMS],
        f"`ripple` gets {ripple} of {SUMS} right, and `lookahead` {lookahead}.\n\n"
        f"`lookahead` adds in {layers[1]} layers instead of {layers[0]} by packing every "
        "column's signal into one number, with weights 1, 2, 4, 8 and so on. Here that number "
        f"reaches {2 ** min(ASKED, BLOCK) - 1:,}, and bfloat16 holds whole numbers exactly only "
        "up to 256. The shortcut was paid for with precision.\n\n"
        f"Rounding catches up with `ripple` too: at {WIDTHS[-1]} digits it gets "
        f"{rounded_scores('ripple')[WIDTHS[-1]]} right.",
    )


LESSON = Lesson(
    order=70,
    label="Precision",
    title="Paying with precision",
    introduction="A computer keeps only so many significant figures: its **precision**. Our "
    "models use **float32**, with about 7; chatbots often use **bfloat16**, with 2 or 3. "
    "In the picture, each column signals that it makes a carry (gen), would pass one on (prop) "
    "or would stop one.",
    question=f"In float32, `ripple` and `lookahead` are both exact. We switch them to bfloat16 "
    f"and set {SUMS} sums of up to {ASKED} digits. Which still get every one right?",
    choices=CHOICES,
    figure=player,
    outcome=outcome,
    evidence={"After rounding": chart, "Watch it": player},
    further=(
        "Run",
        "Break a model",
        query_for(PACKED, PROBLEM) | {"view": "Break it", "damage": "Cast to bfloat16"},
    ),
)
