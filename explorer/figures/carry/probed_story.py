"""The story of a trained adder. Its values have no names, so probes estimate the carries."""

from __future__ import annotations

from typing import TYPE_CHECKING

from explorer.calculators.narration import Cell
from explorer.figures.carry.story import PaperStep, PaperStory
from explorer.problems.arithmetic.domains import ReversedAdditionDomain
from explorer.problems.arithmetic.places import place
from explorer.problems.domain import Attempt

if TYPE_CHECKING:
    from explorer.runtime.model import Model
    from explorer.training.probes import CarryEstimates, CarryProbes

NOTICE = (
    "**These carries are estimates.** Training names no values, so linear probes read them. That "
    "a probe finds a carry does not prove that the model uses it."
)


def probed_story(
    model: Model, attempt: Attempt, probes: CarryProbes, reading: CarryEstimates
) -> PaperStory:
    """Each token is the digit of one column, and is shown with the carry into that column."""
    assert isinstance(model.domain, ReversedAdditionDomain)
    problem, layers = model.domain.problem(attempt.question.text), len(reading.estimates) - 1
    numbers = {"left": problem.left, "right": problem.right}
    operands = tuple(
        Cell(row, column, digit)
        for row, number in numbers.items()
        for column, digit in enumerate(reversed(str(number)))
    )
    steps = [PaperStep(0, 1, f"The model is handed {reading.prompt} with its padding.", operands)]
    for token, digit in enumerate(reading.written):
        column = token if model.domain.reverse else model.domain.digits - token
        for layer in range(1, layers + 1) if column else ():
            probe = layer, token, column - 1
            caption = (
                f"A probe reads the carry into the {place(column)} as "
                f"{reading.estimates[probe]:.2f}. It is right on {probes.accuracy[probe]:.0%} of "
                f"held-out pairs, against {probes.control[probe]:.0%} with shuffled labels."
            )
            estimate = Cell("carry", column, f"≈{reading.estimates[probe]:.1f}")
            steps.append(PaperStep(token, layer, caption, (estimate,)))
        caption = f"It writes {digit} for the {place(column)}."
        steps.append(
            PaperStep(token, layers, caption, (Cell("digit", column, digit),), writes=True)
        )
    return PaperStory(
        model.name,
        problem.text,
        reading.prompt,
        {"carry": "carry (est.)", "left": "", "right": "+", "digit": "digit"},
        layers,
        reading.written,
        tuple(steps),
        attempt.answer,
        bool(attempt.correct),
        NOTICE,
        estimated=True,
    )
