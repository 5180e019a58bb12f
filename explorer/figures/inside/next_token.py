"""How one token is chosen: where each head looks, and the leading logits."""

from __future__ import annotations

from collections.abc import Sized
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from explorer.compiler.plan import Plan
from explorer.figures.palette import model_colour, stage_colour
from explorer.figures.panels import panel

if TYPE_CHECKING:
    from explorer.runtime.trace import Floats, Trace

LEADING = 6
FAINTEST = 0.02  # of a head's attention
MOSTLY = 0.6


class NamedHead(NamedTuple):
    layer: int  # from 1
    head: int  # from 0
    job: str
    colour: str


def named_heads(traced: Trace, plan: Plan | None) -> list[NamedHead]:
    """A compiled model's working heads, by their jobs. Training leaves only numbers."""
    if plan:
        return [
            NamedHead(number, index, head.job, stage_colour(head.owner.stage))
            for number, layer in enumerate(plan.layers, 1)
            for index, head in enumerate(layer.heads)
        ]
    config, colour = traced.model.llama.config, model_colour(traced.model.name)
    return [
        NamedHead(layer, head, f"layer {layer}, head {head}", colour)
        for layer in range(1, config.num_hidden_layers + 1)
        for head in range(config.num_attention_heads)
    ]


def attention_table(traced: Trace, plan: Plan | None, attention: Floats) -> str:
    """`attention` is (layers, heads, tokens so far), from one token."""
    rows = []
    for head in named_heads(traced, plan):
        weights = attention[head.layer - 1, head.head]
        seen = np.flatnonzero(weights >= min(FAINTEST, weights.max() / 2))
        looks = [(int(at), round(float(weights[at]), 3)) for at in seen]
        rows.append(head._asdict() | {"looks": looks, "target": _target(traced, weights, seen)})
    return panel("attention", tokens=traced.tokens[: attention.shape[-1]], rows=rows)


def _target(traced: Trace, weights: Floats, seen: Sized) -> str:
    """In words, since in a long text the token itself may be scrolled out of sight."""
    if weights.max() <= MOSTLY:
        return f"over {len(seen)} tokens" if len(seen) > 1 else "spread out"
    at = int(weights.argmax())
    back = len(weights) - 1 - at
    return f"{traced.tokens[at]}, {f'{back} back' if back else 'here'}"


def leading_logits(traced: Trace, position: int) -> str:
    logits = traced.logits[position].astype(np.float64)
    chances = np.exp(logits - logits.max())
    chances /= chances.sum()
    decimals = 0 if (logits == logits.round()).all() else 1
    rows = [
        (
            traced.model.vocabulary.tokens[token],
            f"{logits[token]:,.{decimals}f}".replace("-", "−"),
            round(float(chances[token]), 3),
        )
        for token in np.argsort(-logits, kind="stable")[:LEADING]
    ]
    return panel("logits", rows=rows, colour=model_colour(traced.model.name))
