"""Paying with width, which shows in multiplication."""

from explorer.catalog import settings_for
from explorer.ui.shell.shared_state import query_for
from explorer.ui.views.lesson import Lesson, Outcome
from explorer.ui.widgets.exhibits import compare, sizes, watch

NARROW, WIDE = 4, 32
CHOICES = LAYERS, NEURONS, ALIKE = "Its layers", "Its neurons in each layer", "Both about alike"


def player() -> None:
    watch(settings_for("lookahead", NARROW), "4789*3657")


def chart() -> None:
    compare(["ripple", "lookahead"], (NARROW, 8, 16, 24, WIDE), ["layers", "mlp_width"])


def outcome() -> Outcome:
    narrow, wide, ripple = (
        sizes("lookahead", NARROW),
        sizes("lookahead", WIDE),
        sizes("ripple", WIDE),
    )
    ratio = (wide.mlp_width / narrow.mlp_width) / (wide.layers / narrow.layers)
    return Outcome(
        NEURONS if ratio > 1.5 else LAYERS if ratio < 1 / 1.5 else ALIKE,
        f"Layers go from {narrow.layers} to {wide.layers}, but neurons from {narrow.mlp_width:,} "
        f"to {wide.mlp_width:,}.\n\n"
        f"Every digit must meet every digit: {WIDE} × {WIDE} = {WIDE**2:,} small products. "
        "`lookahead` takes them all in one layer, shrinks every column's total at once, and then "
        "finds all the carries together. Work done at the same time needs neurons side by side.\n\n"
        f"`ripple` spreads its work over {ripple.layers} layers, and so manages with "
        f"{ripple.mlp_width:,} neurons in each.",
    )


LESSON = Lesson(
    order=40,
    label="Width",
    title="Paying with width",
    introduction="Inside a layer, many **neurons** work at the same time, each on one tiny job "
    "such as multiplying two digits. They form its **MLP**, and more of them make it **wider**. "
    "`lookahead` works "
    "as a computer chip does: on every column at once, with none waiting for its neighbour.",
    question=f"This `lookahead` multiplies numbers of {NARROW} digits. If we build it for {WIDE} "
    "digits, which grows by the larger factor?",
    choices=CHOICES,
    figure=player,
    outcome=outcome,
    evidence={"Layers and neurons": chart, "Watch it": player},
    further=(
        "Allocation",
        "See its layers",
        query_for(settings_for("lookahead", 12)) | {"part": "Neurons and heads"},
    ),
)
