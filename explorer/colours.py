"""The colours of every page.

They come from the colour-blind-safe schemes of Okabe and Ito and of Paul Tol, and are mid-toned,
so that they show on light and dark backgrounds. A colour is never the only cue.
"""

from zlib import crc32

BLUE, SKY, GREEN, TEAL = "#0b7bc4", "#56b4e9", "#009e73", "#44aa99"
ORANGE, VERMILION, SAND, OLIVE = "#e69f00", "#d55e00", "#c9b458", "#999933"
PINK, PURPLE, ROSE, INDIGO = "#cc79a7", "#aa4499", "#cc6677", "#7a6fd0"
GREY, PALE_GREY = "#8793a1", "#b9c1cb"

RIGHT, WRONG = GREEN, VERMILION

_SPARE = (TEAL, ROSE, INDIGO, OLIVE, PURPLE, SAND, ORANGE, PINK)


def spare_colour(name: str) -> str:
    """For a reader's own program and its stages."""
    return _SPARE[crc32(name.encode()) % len(_SPARE)]
