"""What a transformer is, one part at a time."""

import threading
from dataclasses import replace
from typing import TYPE_CHECKING

from cachetools import cached

from explorer.catalog import settings_for
from explorer.ui.backend import models
from explorer.ui.shell.messages import plain
from explorer.ui.shell.shared_state import query_for
from explorer.ui.views.lesson import Lesson, Outcome
from explorer.ui.widgets.machine import show_machine

if TYPE_CHECKING:
    from explorer.runtime.model import Model

ADDER, PROBLEM = settings_for("ripple", 1, "+"), "7+5"
HEIGHT = 440
CHOICES = RIGHT, SOME, SAME = (
    "Still the right sums",
    "Many different wrong ones",
    "The same every time",
)


@cached({}, condition=threading.Condition())
def without_attention() -> "Model":
    model = models.load(ADDER).model
    from explorer.runtime.intervene import SilenceHead

    heads = (SilenceHead(head.layer, head.head) for head in model.map.heads)
    return replace(model.damaged(*heads), damage=("every head silenced",))


def parts() -> None:
    show_machine(models.run(ADDER, PROBLEM), "parts", parts=True, small=True, height=HEIGHT)


def why() -> None:
    traced = models.run(ADDER, PROBLEM)
    first = {"why": traced.writing_positions[0]}
    show_machine(traced, "why", chosen=first, small=True, height=HEIGHT - 50)


def silenced() -> None:
    show_machine(without_attention().trace(PROBLEM), "silenced", small=True, height=HEIGHT - 50)


def outcome() -> Outcome:
    attempts = without_attention().attempt(list(ADDER.domain.every()))
    answers = {attempt.written for attempt in attempts}
    right = sum(bool(attempt.correct) for attempt in attempts)
    return Outcome(
        RIGHT if right == len(attempts) else SAME if len(answers) == 1 else SOME,
        f"To all {len(attempts)} sums it gives {len(answers)} answer: "
        f"“{plain(min(answers))}”. The answer starts at the top of the stream of `=`, and without "
        "attention that stream never hears of the digits.\n\n"
        "So the parts share the work. **Attention moves** numbers between tokens, **MLPs compute** "
        "with them, and the **residual stream holds** them in between. A chatbot has the same "
        "parts, with more layers and far longer lists.",
    )


LESSON = Lesson(
    order=5,
    label="Transformer",
    title="What a transformer is",
    introduction="A **transformer**, the network inside a chatbot, does one thing: it reads some "
    f"text and chooses what comes next. This small one reads `{PROBLEM}=` and writes the sum. "
    "Press the five buttons over the picture in turn, to build it up.",
    question="Now we switch off all its **attention**, keep its **MLPs**, and ask it every sum "
    "from 0+0 to 9+9. What will it answer?",
    choices=CHOICES,
    figure=parts,
    outcome=outcome,
    evidence={"With attention": why, "Without": silenced, "The parts": parts},
    further=("Inside", "Go down to one neuron", query_for(ADDER, PROBLEM)),
)
