"""Every model on every page, at its narrowest and widest, draws or refuses clearly."""

import pytest
from streamlit.testing.v1 import AppTest

from explorer import catalog
from explorer.paths import HOME_PAGE
from explorer.ui.backend.models import pickable

PAGES = [
    "Home.py",
    *(
        f"pages/{name}.py"
        for name in ("2_Carry", "2_Inside", "3_Graph", "4_Allocation", "5_Run", "6_Scaling")
    ),
]


def sizes(name):
    entry = catalog.entry(name)
    if not entry.program:
        return [None]
    size = entry.program.size
    middling = [size.default] if entry.group == "program" else [3, 12]
    return sorted({size.smallest, *middling, size.largest})


def drawn(page, **query):
    app = AppTest.from_file(HOME_PAGE, default_timeout=120).switch_page(page)
    app.query_params.update(query)
    app.run()
    assert not app.exception, (page, query)
    return app


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CARRYLAB_DATA", str(tmp_path))


@pytest.mark.parametrize(("name", "size"), [(n, size) for n in pickable() for size in sizes(n)])
def test_draws_or_refuses(name, size):
    program = catalog.entry(name).program
    query = {"model": name} | ({program.size.name: str(size)} if program else {})
    for page in PAGES:
        complaints = [error.value for error in drawn(page, **query).error]
        if name == "lookup" and size > 2 and "Scaling" not in page:
            assert len(complaints) == 1 and "projected" in complaints[0], page
        elif name == "trained-adder" and ("Graph" in page or "Allocation" in page):
            assert len(complaints) == 1 and "no graph" in complaints[0], page
        else:
            assert complaints == [], page


@pytest.mark.parametrize("name", [name for name in pickable() if catalog.entry(name).program])
def test_every_damage_and_view_of_run_takes_every_program(name):
    run = next(page for page in PAGES if "Run" in page)
    damages = drawn(run, model=name, view="Break it").selectbox[0].options
    views = [{"view": "Break it", "damage": damage} for damage in damages[1:]]
    for view in [*views, {"view": "Download"}, {"view": "Verify", "source": "Every problem"}]:
        assert not drawn(run, model=name, **view).error, view


def test_carry_says_that_it_is_for_calculators():
    app = drawn(next(page for page in PAGES if "Carry" in page), model="sort")
    assert "for calculators" in app.info[0].value


def test_no_change_of_model_leaves_a_refusal_or_loses_a_problem():
    app = drawn("Home.py", model="lookahead", digits="5", problem="12345*678")
    programs = [name for name in pickable() if catalog.entry(name).group == "program"]
    for name in [*programs, "lookahead"]:
        app.sidebar.radio[0].set_value(name).run()
        assert not app.exception and not app.error, name
        if name in programs:  # one that the next program may be unable to read
            app.text_input[0].set_value(catalog.settings_for(name).domain.examples[1]).run()
    for name in "lookup", "ripple":  # the first stops at two digits
        app.sidebar.radio[0].set_value(name).run()
    assert not app.error
    assert (app.text_input[0].value, app.sidebar.slider[0].value) == ("12345*678", 5)
