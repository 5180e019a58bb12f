"""Probing and patching, tried on a compiled adder, where the map says what they should find.

Both look for the carry into the tens, in one column of the stream at a time, at the token that
chooses the tens digit.
"""

from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray

from explorer.runtime.model import Model
from explorer.runtime.trace import record_batch, run_visiting
from explorer.training.probes import ridge

PROBED, PATCHED = 400, 8  # problems; half of the first are held out
SURE = 0.95  # of a probe's held-out answers
MOSTLY = 0.5  # of the patches


@dataclass(frozen=True, eq=False)
class Trial:
    """Each is indexed [slot, column]."""

    accuracy: NDArray[np.float64]  # of a probe that reads the carry from there
    effect: NDArray[np.float64]  # how often a patch there changes the tens digit

    @property
    def probed(self) -> NDArray[np.bool_]:
        return self.accuracy >= SURE

    @property
    def patched(self) -> NDArray[np.bool_]:
        return self.effect >= MOSTLY


def run_trial(model: Model, seed: int = 0) -> Trial:
    """For a model that adds three digits, and writes the answer from the left."""
    random = Random(seed)

    def draw() -> tuple[int, int]:
        return random.randrange(100, 500), random.randrange(100, 500)

    def carry(left: int, right: int) -> int:
        return (left % 10 + right % 10) // 10

    def with_other_carry(left: int, right: int) -> tuple[int, int]:
        while True:
            other = left // 10 * 10 + random.randrange(10), right // 10 * 10 + random.randrange(10)
            if carry(*other) != carry(left, right):
                return other

    def ids(pairs: list[tuple[int, int]]) -> torch.Tensor:
        texts = (f"{left}+{right}={(left + right) // 100}" for left, right in pairs)
        return torch.tensor([model.vocabulary.encode_prompt(text) for text in texts])

    pairs = [draw() for _ in range(PROBED)]
    carries = torch.tensor([[carry(*pair)] for pair in pairs]).double()
    donors = [with_other_carry(*pair) for pair in pairs[:PATCHED]]
    return Trial(
        _probe(model, ids(pairs), carries), _patch(model, ids(pairs[:PATCHED]), ids(donors))
    )


def _probe(model: Model, ids: torch.Tensor, carries: torch.Tensor) -> NDArray[np.float64]:
    numbers = record_batch(model.llama, ids)[0][:, :, -1].double().mT  # (slots, columns, texts)
    states = torch.stack([numbers, torch.ones_like(numbers)], -1)
    readout = ridge(states[:, :, ::2], carries[::2])
    right = (states[:, :, 1::2] @ readout > 0.5) == carries[1::2].bool()
    return right.double().mean((-2, -1)).numpy()


def _patch(model: Model, ids: torch.Tensor, donors: torch.Tensor) -> NDArray[np.float64]:
    given = record_batch(model.llama, donors)[0][:, :, -1]  # (slots, texts, columns)
    own, logits = record_batch(model.llama, ids)
    # Patching in the same number changes nothing, so only the places that differ are run.
    slots, texts, columns = (given != own[:, :, -1]).nonzero().T

    def edit(slot: int, stream: torch.Tensor) -> None:
        rows = (slots == slot).nonzero()[:, 0]
        stream[rows, -1, columns[rows]] = given[slot, texts[rows], columns[rows]]

    chosen = run_visiting(model.llama, ids[texts], edit)[:, -1].argmax(-1)
    changed = torch.zeros(given.shape, dtype=torch.float64)
    changed[slots, texts, columns] = (chosen != logits[texts, -1].argmax(-1)).double()
    return changed.mean(1).numpy()
