"""Paying with parameters."""

from explorer.catalog import settings_for
from explorer.problems.arithmetic.problem import OPERATORS
from explorer.scaling.measures import amount
from explorer.ui.shell.shared_state import query_for
from explorer.ui.views.lesson import Lesson, Outcome
from explorer.ui.widgets.exhibits import compare, sizes, watch

NARROW, WIDE = 2, 6
CHOICES = FEW, THOUSANDS, MILLIONS = (
    "A few times as many",
    "Thousands of times as many",
    "Millions of times as many",
)


def player() -> None:
    watch(settings_for("lookup", NARROW), "78*65")


def chart() -> None:
    compare(["lookup", "ripple"], range(1, WIDE + 1), ["parameters"], axes="Log")


def outcome() -> Outcome:
    narrow, wide = sizes("lookup", NARROW), sizes("lookup", WIDE)
    growth = wide.parameters / narrow.parameters
    return Outcome(
        MILLIONS if growth >= 1e6 else THOUSANDS if growth >= 1e3 else FEW,
        f"Its {len(OPERATORS) * 100**NARROW:,} facts take {narrow.parameters:,} parameters "
        f"({narrow.nonzero_parameters:,} are not zero). One more digit in both numbers makes 100 "
        "times as many problems.\n\n"
        f"At {WIDE} digits that is a **projected** (counted, never built) "
        f"{amount(wide.parameters)} parameters, or {wide.weight_bytes / 1e12:,.0f} "
        f"terabytes. `ripple` gives the same answers with {sizes('ripple', WIDE).parameters:,}.\n\n"
        "On this **log scale**, each grid line is ten times the one below.",
    )


LESSON = Lesson(
    order=60,
    label="Parameters",
    title="Paying with parameters",
    introduction="Why work anything out? `lookup` knows every answer by heart, as you know your "
    "times tables. One neuron recognises each problem, and its parameters store the answer. It "
    "needs few layers and no working, and nothing is ever carried.",
    question=f"This `lookup` knows every problem with numbers of up to {NARROW} digits. How many "
    f"parameters would it need for {WIDE} digits?",
    choices=CHOICES,
    figure=player,
    outcome=outcome,
    evidence={"Parameters against digits": chart, "Watch it": player},
    further=(
        "Scaling",
        "Plan a budget",
        query_for(settings_for("lookup", NARROW)) | {"view": "Budget"},
    ),
)
