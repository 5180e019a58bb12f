"""What a fixed depth can do once it may write."""

import streamlit as st

from explorer.catalog import settings_for
from explorer.problems.domain import Attempt
from explorer.ui.backend import models
from explorer.ui.shell.messages import plain, refusals
from explorer.ui.shell.shared_state import query_for
from explorer.ui.views.lesson import Lesson, Outcome
from explorer.ui.widgets.exhibits import watch
from explorer.ui.widgets.text_box import text_box

EXPRESSION, PROBLEM = settings_for("expression"), "2*(3+4*5)"
DEEPEST = 12
LEVELS = 1, 2, 4, 8, DEEPEST
CHOICES = MORE, SAME, CANNOT = "Four times as many", "The same ones", "No number is enough"


def nested(levels: int) -> str:
    """
    >>> nested(3)
    '1+(2*(3+4))'
    """
    text = f"{levels}{'*+'[levels % 2]}{levels + 1}"
    for level in range(levels - 1, 0, -1):
        text = f"{level}{'*+'[level % 2]}({text})"
    return text


def asked(levels: int) -> tuple[Attempt, int]:
    """The attempt, and how many tokens it took."""
    traced = models.run(EXPRESSION, nested(levels))
    return traced.attempt, len(traced.written)


def layers() -> int:
    return len(models.load_compiled(EXPRESSION).plan.layers)


def player() -> None:
    watch(EXPRESSION, PROBLEM)


def bill() -> None:
    rows = []
    for levels in LEVELS:
        attempt, tokens = asked(levels)
        verdict = "✓" if attempt.correct else "✗"
        sizes = {"Levels": levels, "Layers": layers(), "Tokens": tokens}
        sizes["Layers run"] = layers() * tokens
        rows.append({**sizes, "Answer": f"{attempt.answer} {verdict}"})
    st.table(rows, hide_index=True)
    st.caption(f"Three levels are `{nested(3)}`. One model answered every row, just now.")


def edit() -> None:
    st.markdown(f"It turns `{PROBLEM}` into `2*(3+20)`. Write another line in place of that:")
    typed = text_box("The edited line", "line", "2*(3+21)", width=260)
    with refusals(stop=False):
        line = models.read(EXPRESSION, typed)
        forged = line._replace(prompt=f"{PROBLEM}={line.prompt}")
        (attempt,) = models.load(EXPRESSION).model.attempt([forged])
        st.markdown(f"Given {plain(forged.prompt)} it goes on:")
        st.code(attempt.written, language=None, wrap_lines=True)


def outcome() -> Outcome:
    (_, few), (deep, many) = asked(3), asked(DEEPEST)
    return Outcome(
        SAME if deep.correct else CANNOT,
        f"The same {layers()} layers. It wrote {many} tokens, against {few} for three levels.\n\n"
        "No trip through the layers evaluates the expression. Each only finds the first operation "
        "that is ready, and writes one token of the next line. The **text** is its memory and "
        "its loop: edit a line, and the rest follows.\n\n"
        "So writing turns depth into time. Long division and Euclid's steps are loops too, and "
        "cost no more layers. What runs out instead is the **context**, the 4,096 tokens that it "
        "can read. Then it answers `?`.",
    )


LESSON = Lesson(
    order=95,
    label="Rewriting",
    title="A fixed depth that may write",
    introduction="Brackets inside brackets must be done in order, so each level seems to need "
    "layers of its own. This compiled model **rewrites** the expression instead, one operation "
    "at a time, as a pupil would.",
    question=f"`{nested(3)}` has three levels. How many layers does it need for {DEEPEST}?",
    choices=CHOICES,
    figure=player,
    outcome=outcome,
    evidence={"The bill": bill, "Edit a line": edit, "Watch it": player},
    further=("Carry", "Watch a long division", query_for(EXPRESSION, "9716/28")),
)
