"""A table of named values, token by token, read from the model's activations."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from explorer.figures.panels import panel

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace

MOST_CELLS = 2_500  # any more and the page would stop feeling instant


def values_panel(traced: "Trace", names: Sequence[str]) -> str:
    """Its last row is the token that the logits choose, wherever the model writes one."""
    tokens, writing = traced.model.vocabulary.tokens, traced.writing_positions
    shown = names[: MOST_CELLS // len(traced.tokens)]
    chosen = [tokens[best] for best in traced.logits.argmax(-1)]
    return panel(
        "values",
        tokens=traced.tokens,
        first_writing=writing.start,
        rows=[(name, [f"{value + 0:.7g}" for value in traced[name].tolist()]) for name in shown],
        written=[token if place in writing else "" for place, token in enumerate(chosen)],
        left_out=len(names) - len(shown),
    )
