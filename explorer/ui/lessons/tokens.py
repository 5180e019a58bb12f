"""Paying with tokens."""

from functools import cache

import streamlit as st

from explorer.catalog import settings_for
from explorer.problems.domain import Attempt
from explorer.ui.backend import models
from explorer.ui.shell import linked
from explorer.ui.shell.messages import plain
from explorer.ui.shell.shared_state import query_for
from explorer.ui.views.lesson import Lesson, Outcome
from explorer.ui.widgets.exhibits import compare, sizes, watch

SCRATCHPAD, PROBLEM = settings_for("scratchpad", 3), "478+365"
FIRST_CARRY = 1  # its place among the written tokens
WIDE = 12
CHOICES = RIGHT, TEN_LESS, NONSENSE = (
    "The right one anyway",
    "One that is 10 too small",
    "Something else altogether",
)


@cache
def with_first_carry(carry: int) -> Attempt:
    traced = models.run(SCRATCHPAD, PROBLEM)
    from explorer.runtime.intervene import with_token_edited

    return with_token_edited(traced.model, traced.attempt, FIRST_CARRY, f"[{carry}]")


def forgery() -> None:
    carry = linked.choice(st.pills, "Replace the first carry with", "carry", range(10))
    honest = models.run(SCRATCHPAD, PROBLEM)
    split = honest.model.vocabulary.pattern.findall
    st.metric("Left alone, it writes", plain(" ".join(split(honest.attempt.written))), border=True)
    forged = [plain(token) for token in split(with_first_carry(carry).written)]
    forged[FIRST_CARRY] = f":orange-background[{forged[FIRST_CARRY]}]"
    st.metric("After the change, it writes", " ".join(forged), border=True)


def player() -> None:
    watch(SCRATCHPAD, PROBLEM)


def chart() -> None:
    names = ["ripple", "lookahead", "scratchpad"]
    compare(names, (2, 3, 4, 6, 8, WIDE), ["layers", "sequential_steps"])


def outcome() -> Outcome:
    forged = with_first_carry(0)
    truth = int(forged.question.expected or 0)
    wide, lookahead = sizes("scratchpad", WIDE), sizes("lookahead", WIDE)
    return Outcome(
        {str(truth): RIGHT, str(truth - 10): TEN_LESS}.get(forged.answer, NONSENSE),
        f"It answers {plain(forged.answer)}, not {truth}. The text is its only memory of the "
        "carry, so it believes the forgery.\n\n"
        f"Each token is a fresh trip through the layers, so {wide.layers} layers are enough even "
        f"for {WIDE} digits. But the trips cannot overlap. A product of that size takes up to "
        f"{wide.max_new_tokens} tokens × {wide.layers} layers = {wide.sequential_steps} **steps**, "
        f"one after another, against {lookahead.sequential_steps} for `lookahead`.",
    )


LESSON = Lesson(
    order=50,
    label="Tokens",
    title="Paying with tokens",
    introduction="A transformer can read what it has just written, through **attention**, the "
    "part of a layer that fetches numbers from earlier tokens. So the text can be a "
    "**scratchpad**: this model writes a digit and a [carry] for each column, then the answer.",
    question=f"While it works on `{PROBLEM}`, we rub out its first carry, `[1]`, put `[0]` in "
    "its place, and let it go on. What answer will it give?",
    choices=CHOICES,
    figure=player,
    outcome=outcome,
    evidence={"Forge a carry": forgery, "The bill": chart, "Watch it": player},
    further=(
        "Run",
        "Edit other tokens",
        query_for(SCRATCHPAD, PROBLEM) | {"view": "Break it", "damage": "Edit a written token"},
    ),
)
