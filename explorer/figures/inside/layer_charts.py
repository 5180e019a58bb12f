"""What the charts of a model's insides share: their axis and their colours."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from explorer.colours import BLUE, GREY, VERMILION
from explorer.compiler.shape import layer_of
from explorer.figures.framing import INK, pale, tint

HEIGHT = 450
FREE = "rgba(135, 147, 161, 0.14)"  # shows on light and dark backgrounds alike


def slot_name(slot: int) -> str:
    if not slot:
        return "the embedding"
    return f"layer {layer_of(slot)} {'attention' if slot % 2 else 'MLP'}"


def tick_step(layers: int) -> int:
    return 1 if layers <= 16 else 2 if layers <= 32 else 5


def signed_heatmap(
    values: NDArray[np.float32], name: str, written: bool, **more: Any
) -> go.Heatmap:
    """Blue above zero and red below, on a log scale. `written` prints each number but 0."""
    shades = np.sign(values) * np.log10(1 + np.abs(values))
    top = max(float(np.abs(shades).max(initial=0)), 1)
    # Any value but 0 gets some colour, however large its neighbours are.
    shades = np.sign(values) * 0.2 + 0.8 * shades / top
    powers = [10**k for k in range(0, int(top) + 1, 1 + int(top) // 4)]
    ticks = np.array([*(-p for p in reversed(powers)), 0, *powers], float)
    return go.Heatmap(
        z=np.rint(100 * shades).astype(np.int8),
        customdata=values,
        zmin=-100,
        zmax=100,
        colorscale=[
            (0, pale(VERMILION, 0.85)),
            (0.45, pale(VERMILION, 0.2)),
            (0.45, tint(GREY, 0.06)),
            (0.55, tint(GREY, 0.06)),
            (0.55, pale(BLUE, 0.2)),
            (1, pale(BLUE, 0.8)),
        ],
        colorbar={
            "title": name,
            "thickness": 12,
            "tickvals": np.sign(ticks) * (20 + 80 * np.log10(1 + np.abs(ticks)) / top),
            "ticktext": [_short(tick) for tick in ticks],
        },
        text=[[_short(x) if x else "" for x in row] for row in values] if written else None,
        texttemplate="%{text}" if written else None,
        textfont={"size": 12, "color": INK},
        **more,
    )


def _short(number: float) -> str:
    """Whole numbers are exact, up to where float32 is."""
    is_whole = float(number).is_integer() and abs(number) <= 2**24
    text = f"{int(number):,}" if is_whole else f"{number:.3g}"
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")
