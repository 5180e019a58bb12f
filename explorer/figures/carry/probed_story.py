"""The story of a trained adder. Its values have no names, so probes estimate the carries."""

from __future__ import annotations

from typing import TYPE_CHECKING

from explorer.calculators.calculator import Role
from explorer.figures.carry.story import Cell, PaperStep, PaperStory
from explorer.problems.arithmetic.parser import parse_problem
from explorer.problems.arithmetic.places import place
from explorer.problems.domain import Attempt

if TYPE_CHECKING:
    from explorer.training.probes import CarryEstimates, CarryProbes


def probed_story(
    name: str, attempt: Attempt, probes: CarryProbes, reading: CarryEstimates
) -> PaperStory:
    """For a model that writes its ones first, so that token t is the digit of column t."""
    problem, layers = parse_problem(attempt.question.text), len(reading.estimates) - 1
    numbers: dict[Role, int] = {"left": problem.left, "right": problem.right}
    operands = tuple(
        Cell(row, column, digit)
        for row, number in numbers.items()
        for column, digit in enumerate(reversed(str(number)))
    )
    steps = [PaperStep(0, 1, f"The model is handed {reading.prompt} with its padding.", operands)]
    for token, digit in enumerate(reading.written):
        for layer in range(1, layers + 1) if token else ():
            probe = layer, token, token - 1
            caption = (
                f"A probe reads the carry into the {place(token)} as "
                f"{reading.estimates[probe]:.2f}. It is right on {probes.accuracy[probe]:.0%} of "
                f"held-out pairs, against {probes.control[probe]:.0%} with shuffled labels."
            )
            estimate = Cell("carry", token, f"≈{reading.estimates[probe]:.1f}")
            steps.append(PaperStep(token, layer, caption, (estimate,)))
        caption = f"It writes {digit}, the digit of the {place(token)}."
        steps.append(PaperStep(token, layers, caption, (Cell("digit", token, digit),), writes=True))
    return PaperStory(
        name,
        problem.text,
        reading.prompt,
        problem.operator,
        layers,
        reading.written,
        tuple(steps),
        attempt.answer,
        bool(attempt.correct),
        estimated=True,
    )
