"""One token's residual stream at one moment, drawn as a bank of labelled registers."""

from html import escape

import numpy as np
from numpy.typing import NDArray

from explorer.colours import GREY
from explorer.compiler.plan import Plan
from explorer.figures.carry.story import number_text
from explorer.figures.inside.allocation import dead_slots
from explorer.figures.palette import stage_colour

_STYLE = """<style>
.registers { display: grid; grid-template-columns: repeat(auto-fill, minmax(6.5rem, 1fr));
  gap: 6px; margin: 0 !important; padding: 0 !important; }
.registers div { display: flex; flex-direction: column; justify-content: space-between;
  min-height: 4.4rem; padding: 4px 8px; border-radius: 8px; border: 1px solid var(--stage);
  background: color-mix(in srgb, var(--stage) 14%, transparent); }
.registers .free { border-style: dashed; background: none; opacity: 0.7; }
.registers .fresh { box-shadow: inset 0 0 0 2px var(--stage); }
.registers dt { font-size: 0.85rem; font-weight: 400; line-height: 1.1; }
.registers dd { margin: 0; font-size: 1.4rem; font-weight: 650; line-height: 1.2; text-align: end; }
</style>"""


def registers(plan: Plan, residual: NDArray[np.float32], layer: int) -> str:
    """HTML for `trace.residual[:, token]` once `layer` has run. What it wrote has a bold edge."""
    holders, boxes = plan.holders(2 * layer), []
    dead = {
        home.column: f"dead: {node.name}"
        for node, home in plan.homes.items()
        if 2 * layer in dead_slots(plan, node)
    }
    for column, value in enumerate(residual[2 * layer]):
        node = holders.get(column)
        kind = "free" if node is None else "fresh" if plan.homes[node].layer == layer else ""
        name = node.name if node else dead.get(column, "empty")
        colour = stage_colour(node.stage) if node else GREY
        boxes.append(
            f'<div class="{kind}" style="--stage: {colour}">'
            f"<dt>{escape(name)}</dt><dd>{number_text(value)}</dd></div>"
        )
    return f'{_STYLE}<dl class="registers">{"".join(boxes)}</dl>'
