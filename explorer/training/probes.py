"""Looking for the carry in a model that nobody told where to keep it.

A probe is a linear read-out of the residual stream, one for each layer, answer token and column.
A probe that scores well shows that the carry can be read there, not that the model uses it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from explorer.problems.arithmetic.domains import ReversedAdditionDomain
from explorer.problems.arithmetic.problem import Problem
from explorer.problems.arithmetic.split import SplitAdditionDomain
from explorer.refusal import Refusal
from explorer.runtime.model import Model
from explorer.runtime.trace import record_batch

PAIRS = 1000  # to fit on, and as many to score on
RIDGE = 1e-3

# Indexed [layer, token, column]. Layer 0 is the embedding, and layer k what the k-th layer leaves.
# Token t is where answer digit t is chosen: the `=`, then each digit written but the last.
# Column 0 is the carry into the tens.
Grid = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class CarryProbes:
    weights: Tensor  # (layers, tokens, hidden + 1, columns)
    accuracy: Grid  # on pairs that neither the model nor the probes were fitted on
    control: Grid  # the same, for probes fitted to shuffled carries
    scored_on: int


@dataclass(frozen=True, eq=False)
class CarryEstimates:
    prompt: str
    written: tuple[str, ...]  # the tokens of the model's own answer
    tokens: tuple[str, ...]  # the token that the model reads at each step
    estimates: Grid  # from 0 (no carry) to 1 (carry)
    carries: tuple[int, ...]  # the truth, for each column


def fit_probes(model: Model, seed: int = 0) -> CarryProbes:
    """Fit by ridge regression, on the activations of true sums."""
    domain = padded_domain(model)
    fitting, scoring = probe_problems(domain, seed)

    def states_and_carries(problems: Sequence[Problem]) -> tuple[Tensor, Tensor]:
        states = answer_states(model, [domain.prompt(p) + domain.draft(p) for p in problems])
        return states, torch.tensor([p.carries(domain.digits) for p in problems]).double()

    states, carries = states_and_carries(fitting)
    shuffled = carries[torch.randperm(len(carries), generator=torch.Generator().manual_seed(seed))]
    weights, control_weights = ridge(states, carries), ridge(states, shuffled)

    held_states, held_carries = states_and_carries(scoring)

    def accuracy(readout: Tensor) -> Grid:
        right = (held_states @ readout > 0.5) == held_carries.bool()
        return right.double().mean(-2).numpy()

    return CarryProbes(weights, accuracy(weights), accuracy(control_weights), len(scoring))


def estimate_carries(model: Model, probes: CarryProbes, typed: str) -> CarryEstimates:
    """What the probes read while the model writes its own answer, right or wrong."""
    domain = padded_domain(model)
    problem = domain.problem(typed)
    question, written, _ = model.attempt([domain.question(problem)])[0]
    # An answer that ended early has fewer steps.
    tokens = tuple(model.vocabulary.pattern.findall(written))
    read = ["=", *tokens][: domain.max_new_tokens]
    states = answer_states(model, [question.prompt + "".join(read[1:])])
    estimates = (states @ probes.weights[:, : len(read)])[:, :, 0].clamp(0, 1).numpy()
    carries = tuple(problem.carries(domain.digits))
    return CarryEstimates(question.prompt, tokens, tuple(read), estimates, carries)


def padded_domain(model: Model) -> ReversedAdditionDomain:
    if not isinstance(model.domain, ReversedAdditionDomain):
        raise Refusal(f"{model.name} does not do padded addition; probe trained-adder instead.")
    return model.domain


def probe_problems(
    domain: ReversedAdditionDomain, seed: int
) -> tuple[list[Problem], list[Problem]]:
    """Problems to fit on, and different ones to score on."""
    if isinstance(domain, SplitAdditionDomain):
        split = domain.split
        return domain.problems(split.train[:PAIRS]), domain.problems(split.pooled_test[:PAIRS])
    random, base = Random(seed), 10**domain.digits
    drawn = (Problem(random.randrange(base), "+", random.randrange(base)) for _ in range(2 * PAIRS))
    problems = list(dict.fromkeys(drawn))
    return problems[::2], problems[1::2]


def answer_states(model: Model, texts: Sequence[str]) -> Tensor:
    """The residual stream at each answer token, and a 1: (layers, tokens, texts, hidden + 1)."""
    domain = padded_domain(model)
    first = 2 * domain.digits + 2  # the `=`, after the start token, the operands and the `+`
    last = first + domain.digits
    ids = torch.tensor([model.vocabulary.encode_prompt(text)[: last + 1] for text in texts])
    residual, _ = record_batch(model.llama, ids)
    states = residual[::2, :, first:].transpose(1, 2).double()
    return torch.nn.functional.pad(states, (0, 1), value=1.0)


def ridge(states: Tensor, targets: Tensor) -> Tensor:
    """Least squares, with a penalty in proportion to each dimension's scale."""
    gram = states.mT @ states
    penalty = torch.diag_embed(RIDGE * gram.diagonal(dim1=-2, dim2=-1) + 1e-9)
    weights: Tensor = torch.linalg.solve(gram + penalty, states.mT @ targets)
    return weights
