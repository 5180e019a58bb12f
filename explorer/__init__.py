"""Carry Lab: what a transformer pays to do arithmetic.

from explorer import load
load("trained-adder").ask("What is 499 plus 501?").answer
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.catalog import load
    from explorer.figures.by_name import figure
    from explorer.runtime.intervene import CastToBfloat16, Force, Noise, SilenceHead, SilenceStage

__all__ = ["CastToBfloat16", "Force", "Noise", "SilenceHead", "SilenceStage", "figure", "load"]
_HOMES = {"load": "explorer.catalog", "figure": "explorer.figures.by_name"}


def __getattr__(name: str) -> Any:
    # Importing any module runs this file, so each of these waits until it is asked for.
    if name not in __all__:
        raise AttributeError(f"module 'explorer' has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, "explorer.runtime.intervene")), name)
