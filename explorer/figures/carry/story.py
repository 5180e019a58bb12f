"""A problem being worked on paper, step by step: what the carry player plays."""

from dataclasses import dataclass
from typing import NamedTuple

from explorer.calculators.calculator import Role


class Cell(NamedTuple):
    row: Role
    column: int  # 0 for the ones
    text: str


@dataclass(frozen=True)
class PaperStep:
    token: int  # which token the model is working on, from 0
    layer: int  # from 1
    caption: str
    cells: tuple[Cell, ...] = ()  # what appears on the paper
    writes: bool = False  # whether the token is written at this step


@dataclass(frozen=True)
class PaperStory:
    name: str
    problem: str
    prompt: str  # as the model is given it
    operator: str
    layers: int
    written: tuple[str, ...]  # the model's tokens, its end token included
    steps: tuple[PaperStep, ...]
    answer: str
    correct: bool
    estimated: bool = False  # true if the carries come from probes, not from named values


def number_text(value: float) -> str:
    """An activation. Only an exact integer is shown as one, so that damage is never hidden."""
    if float(value).is_integer() and abs(value) < 1e6:
        return str(int(value)).replace("-", "−")
    text = f"{value:.3g}".replace("-", "−")
    return f"≈{text}" if text.lstrip("−").isdigit() else text
