"""A problem being worked on paper, step by step: what the carry player plays."""

from dataclasses import dataclass

from explorer.calculators.narration import Cell


@dataclass(frozen=True)
class PaperStep:
    token: int  # which token the model is working on, from 0
    layer: int  # from 1
    caption: str
    cells: tuple[Cell, ...] = ()  # what appears on the paper
    writes: int = 0  # how many tokens are written at this step, up to and including that one
    note: str = ""  # stays beside the paper from this step on


@dataclass(frozen=True)
class PaperStory:
    name: str
    problem: str
    prompt: str  # as the model is given it
    rows: dict[str, str]  # from the top of the paper down, each with its label
    layers: int
    written: tuple[str, ...]  # the model's tokens, its end token included
    steps: tuple[PaperStep, ...]
    answer: str
    correct: bool
    notice: str  # in Markdown
    estimated: bool = False  # true if the carries come from probes, not from named values
    rewrites: bool = False  # true if the paper is the text itself, line under line

    @property
    def layers_run(self) -> int:
        return self.layers * len(self.written)


def number_text(value: float) -> str:
    """An activation. Only an exact integer is shown as one, so that damage is never hidden."""
    if float(value).is_integer() and abs(value) < 1e6:
        return str(int(value)).replace("-", "−")
    text = f"{value:.3g}".replace("-", "−")
    return f"≈{text}" if text.lstrip("−").isdigit() else text
