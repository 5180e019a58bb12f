"""The example notebook runs, and finds what its text says."""

import sys
from pathlib import Path

import nbformat
from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from explorer import figure, load

NOTEBOOK = Path(__file__).parents[1] / "examples" / "carry_circuit.ipynb"


def test_patching_recovers_the_carry_circuit(tmp_path, monkeypatch):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    nbformat.validate(notebook)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell replaces it
    config = Config(HistoryManager={"enabled": False})
    shell, results = InteractiveShell(config=config, ipython_dir=str(tmp_path)), []
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        ran = shell.run_cell(cell.source)
        ran.raise_error()
        results.append(ran.result)
    _, _, circuit, score, blind_score, by_name, tuning = results
    assert {"carry into the tens", "carry into the hundreds"} <= set(circuit)
    assert score == {"precision": 1, "recall": 1}
    assert blind_score["recall"] == 0
    assert by_name == {"value": 1, "answer": "805", "patched": "705", "forced to 0": "705"}
    assert tuning[0] == 1 and tuning[1] < 0.5


def test_models_plans_traces_and_figures_draw_themselves():
    model = load("ripple", 1)
    traced = model.trace("7+5")
    figures = figure("carry", traced), figure("allocation", traced), figure("graph", traced, True)
    for thing in (model, model.plan, traced, load("trained-adder"), *figures):
        shown, _ = DisplayFormatter().format(thing)
        assert len(shown["text/plain"]) < 130
        assert "<iframe" in shown.get("text/html", "") or "<svg" in shown["image/svg+xml"]
