"""Paying with layers."""

from explorer.catalog import settings_for
from explorer.ui.shell.shared_state import query_for
from explorer.ui.views.lesson import Lesson, Outcome
from explorer.ui.widgets.exhibits import compare, sizes, watch

NARROW, WIDE = 3, 12
CHOICES = SAME, ONE_EACH, IN_PROPORTION = (
    "The same number",
    "One more for each extra digit",
    "Four times as many, or more",
)


def player() -> None:
    watch(settings_for("ripple", NARROW, "+"), "999+1")


def chart() -> None:
    compare(["ripple"], range(1, WIDE + 1), ["layers"], "+")


def outcome() -> Outcome:
    narrow, wide = (sizes("ripple", digits, "+").layers for digits in (NARROW, WIDE))
    return Outcome(
        SAME if wide == narrow else IN_PROPORTION if wide >= 4 * narrow else ONE_EACH,
        f"It has {narrow} layers for {NARROW} digits and {wide} for {WIDE}: one for each column, "
        f"and {wide - WIDE} to read the problem and write the answer.\n\n"
        "In `999+1` the last digit changes the first, and the news travels one column in each "
        "layer. A transformer cannot loop back through its layers, so it must be built for the "
        "longest chain, and even `1+1` runs through them all.\n\n"
        f"With multiplication there are twice as many columns: {sizes('ripple', WIDE).layers} "
        f"layers for {WIDE} digits.",
    )


LESSON = Lesson(
    order=30,
    label="Layers",
    title="Paying with layers",
    introduction="Layers run strictly one after another, so a step that needs an earlier step's "
    "result must wait its turn. `ripple` adds as you do on paper: a column that reaches ten "
    "passes a **carry** to the next, which cannot finish until it arrives.",
    question=f"This `ripple` adds numbers of {NARROW} digits. How many layers will it need for "
    f"{WIDE} digits?",
    choices=CHOICES,
    figure=player,
    outcome=outcome,
    evidence={"Layers against digits": chart, "Watch it": player},
    further=(
        "Carry",
        f"Watch {WIDE} digits",
        query_for(settings_for("ripple", WIDE, "+"), "9" * WIDE + "+1"),
    ),
)
