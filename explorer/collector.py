"""Keeps Python's garbage collector out of work that makes many objects and no garbage.

Every so many new objects it searches all of them, and torch alone brings over half a million.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module


@contextmanager
def paused() -> Iterator[None]:
    if not gc.isenabled():  # whoever switched it off, perhaps another thread, switches it on
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def import_for_good(*modules: str) -> None:
    """No later collection searches what exists now, so this is for the start of a program."""
    with paused():
        for module in modules:
            import_module(module)
        gc.freeze()
