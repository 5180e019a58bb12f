"""The tutorial in docs/calculators.md runs, prints what it says, and joins the catalog."""

import re
import runpy

import pytest
from streamlit.testing.v1 import AppTest

from explorer import catalog
from explorer.paths import APP, HOME_PAGE
from explorer.refusal import Refusal

SOURCE, OUTPUT = re.findall(
    r"```\w+\n(.*?)```", (APP / "docs/calculators.md").read_text("utf-8"), re.S
)


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.py").write_text(SOURCE)
    return tmp_path / "pairs.py"


def test_it_builds_compiles_checks_and_draws(script, capsys):
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out == OUTPUT
    assert "pair 6" in script.with_suffix(".html").read_text("utf-8")


@pytest.mark.parametrize("page", ["2_Carry", "3_Graph", "4_Allocation", "5_Run", "6_Scaling"])
def test_every_page_draws_it(script, monkeypatch, page):
    monkeypatch.setenv(catalog.PROGRAM_FILES, str(script))
    app = AppTest.from_file(HOME_PAGE, default_timeout=120).switch_page(f"pages/{page}.py")
    app.query_params.update(model="pairs", digits="5")
    app.run()
    assert not app.exception and not app.error
    assert app.session_state.shared.entry.name == "pairs"


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("totals[i] +", "totals[i + 99] +", r"pairs.py failed at line 16 \(IndexError"),
        ("return write_answer", "write_answer", "must return the graph"),
        (", 100)", " * 10**7, 100)", "pairs at 3 digits cannot be compiled"),
    ],
)
def test_a_mistake_in_it_is_named(script, monkeypatch, right, wrong, cause):
    script.write_text(SOURCE.replace(right, wrong))
    monkeypatch.setenv(catalog.PROGRAM_FILES, str(script))
    with pytest.raises(Refusal, match=cause):
        catalog.choose("pairs")
