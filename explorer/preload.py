"""Imports the app's slow libraries once, in the background, while its first page is drawn."""

import threading
from importlib import import_module

from explorer.collector import import_for_good

# Plotly uses pandas if it finds it in `sys.modules`, even half imported by another thread.
MODULES = ("explorer.runtime.trace", "explorer.problems.arithmetic.parser", "networkx", "pandas")


def _import_all() -> None:
    import_for_good("torch")
    # Visitors are the parallelism: more threads for each would only fight over the cores.
    import_module("torch").set_num_threads(1)
    import_for_good(*MODULES)


_thread = threading.Thread(target=_import_all, daemon=True)
_starting = threading.Lock()


def start() -> threading.Thread:
    with _starting:
        if _thread.ident is None:
            _thread.start()
    return _thread
