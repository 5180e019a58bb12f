"""Every model on every page, at its narrowest and widest, draws or refuses clearly."""

import pytest
from streamlit.testing.v1 import AppTest

from explorer import catalog
from explorer.paths import HOME_PAGE
from explorer.ui.backend.models import pickable

PAGES = [
    "Home.py",
    *(f"pages/{name}.py" for name in ("2_Carry", "3_Graph", "4_Allocation", "5_Run", "6_Scaling")),
]


def widest(name):
    program = catalog.entry(name).program
    return program.size.largest if program else 3


SETTINGS = [(name, digits) for name in pickable() for digits in sorted({1, 3, 12, widest(name)})]


@pytest.mark.parametrize(("name", "digits"), SETTINGS)
def test_draws_or_refuses(name, digits, tmp_path, monkeypatch):
    monkeypatch.setenv("CARRYLAB_DATA", str(tmp_path))
    for page in PAGES:
        app = AppTest.from_file(HOME_PAGE, default_timeout=120).switch_page(page)
        app.query_params.update(model=name, digits=str(digits))
        app.run()
        assert not app.exception, page
        complaints = [error.value for error in app.error]
        if name == "lookup" and digits > 2 and "Scaling" not in page:
            assert len(complaints) == 1 and "projected" in complaints[0], page
        elif name == "trained-adder" and ("Graph" in page or "Allocation" in page):
            assert len(complaints) == 1 and "no graph" in complaints[0], page
        else:
            assert complaints == [], page
