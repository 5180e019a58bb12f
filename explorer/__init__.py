"""Carry Lab: what a transformer pays to do arithmetic.

from explorer import load
load("trained-adder").ask("What is 499 plus 501?").answer
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.catalog import load

__all__ = ["load"]


def __getattr__(name: str) -> Any:
    # Importing any module runs this file, so the catalog waits until it is asked for.
    if name == "load":
        from explorer.catalog import load

        return load
    raise AttributeError(f"module 'explorer' has no attribute {name!r}")
