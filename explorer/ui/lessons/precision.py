"""Paying with precision."""

import threading
from typing import TYPE_CHECKING

import streamlit as st
from cachetools import cached

from explorer import catalog
from explorer.calculators.lookahead import BLOCK
from explorer.catalog import settings_for
from explorer.figures.measured.curves import curves
from explorer.scaling.costs import cost_of
from explorer.scaling.series import Series
from explorer.ui.shell.shared_state import query_for
from explorer.ui.views.lesson import Lesson, Outcome
from explorer.ui.views.scaling_precision import compare_formats
from explorer.ui.widgets.charts import show_chart
from explorer.ui.widgets.exhibits import CHART_HEIGHT, sizes, watch

if TYPE_CHECKING:
    from explorer.runtime.model import Model

NAMES = "ripple", "lookahead"
WIDTHS, ASKED, SUMS = (4, 8, 10, 12, 16), 12, 50
PACKED, PROBLEM = settings_for("lookahead", ASKED, "+"), "386288172151+386288172151"
CHOICES = BOTH, RIPPLE, LOOKAHEAD, NEITHER = "Both", "Only ripple", "Only lookahead", "Neither"


@cached({}, condition=threading.Condition())
def rounded_scores(name: str) -> dict[int, int]:
    """By width: how many sums the calculator still gets right in bfloat16."""
    from explorer.runtime.intervene import CastToBfloat16, damaged

    return {d: _score(damaged(catalog.load(name, d, "+"), CastToBfloat16())) for d in WIDTHS}


@cached({}, condition=threading.Condition())
def compiled_score() -> int:
    """How many of the same sums `lookahead` gets right once it is compiled for bfloat16."""
    return _score(catalog.load("lookahead", ASKED, "+", precision="bfloat16"))


def _score(model: "Model") -> int:
    attempts = model.attempt(list(model.domain.sample(SUMS, seed=0)))
    return sum(bool(attempt.correct) for attempt in attempts)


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


def price() -> None:
    st.markdown(f"`lookahead`, adding {ASKED} digits, compiled to be **exact in each format**:")
    compare_formats(catalog.calculator("lookahead"), PACKED.values)
    st.markdown(f"With subtraction and multiplication too, whose columns reach {81 * ASKED}:")
    compare_formats(catalog.calculator("lookahead"), {"digits": ASKED})


def player() -> None:
    watch(PACKED, PROBLEM)


def outcome() -> Outcome:
    ripple, lookahead = (rounded_scores(name)[ASKED] for name in NAMES)
    before, after = (
        cost_of(catalog.calculator("lookahead"), ASKED, "+", precision).total
        for precision in ("float32", "bfloat16")
    )
    return Outcome(
        [[NEITHER, LOOKAHEAD], [RIPPLE, BOTH]][ripple == SUMS][lookahead == SUMS],
        f"`ripple` gets {ripple} of {SUMS} right, and `lookahead` {lookahead}.\n\n"
        f"`lookahead` adds in {before.layers} layers instead of "
        f"{sizes('ripple', ASKED, '+').layers} by packing every column's signal into one number, "
        f"with weights 1, 2, 4, 8 and so on. That number reaches {2 ** min(ASKED, BLOCK) - 1:,}, "
        "and bfloat16 holds whole numbers only up to 256.\n\n"
        f"**Compiled for bfloat16**, it packs fewer signals at a time, and gets {compiled_score()} "
        f"right. It pays with {after.layers} layers, and "
        f"{after.parameters / before.parameters:.1f} times the parameters.",
    )


LESSON = Lesson(
    order=70,
    label="Precision",
    title="Paying with precision",
    introduction="A computer keeps only so many significant figures: its **precision**. Our "
    "models start in **float32**, with about 7; chatbots often use **bfloat16**, with 2 or 3. "
    "In the picture, each column signals that it makes a carry (gen), would pass one on (prop) "
    "or would stop one.",
    question=f"In float32, `ripple` and `lookahead` are both exact. We cast them to bfloat16 "
    f"and set {SUMS} sums of up to {ASKED} digits. Which still get every one right?",
    choices=CHOICES,
    figure=player,
    outcome=outcome,
    evidence={"Cast it": chart, "Compile for it": price, "Watch it": player},
    further=(
        "Run",
        "Break a model",
        query_for(PACKED, PROBLEM) | {"view": "Break it", "damage": "Cast to bfloat16"},
    ),
)
