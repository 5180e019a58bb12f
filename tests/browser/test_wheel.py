"""The wheel alone, away from the checkout, is the whole app."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from playwright.sync_api import expect

from explorer.paths import APP
from tests.browser.driver import PAGES, Visitor, serve


@pytest.fixture
def site(tmp_path, monkeypatch):
    (wheel,) = WheelBuilder(str(APP)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    return tmp_path / "site"


def contents(folder):
    files = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in files if path.is_file()}


def test_it_carries_the_app_inside_one_package(site):
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["explorer"]
    script = "from explorer.paths import APP; print(APP, end='')"
    found = subprocess.check_output([sys.executable, "-c", script], cwd=site.parent, text=True)
    assert found == str(site / "explorer/app")
    for folder in ("pages", "assets", ".streamlit"):
        assert contents(site / "explorer/app" / folder) == contents(APP / folder)


def test_it_serves_every_page_in_the_theme_and_writes_nothing(browser, site):
    before = contents(site)
    with serve() as (address, server):
        visitor = Visitor(browser, address)
        page = visitor.open(model="trained-adder")
        expect(page.locator(".verdict")).to_have_text("✓ right")
        expect(page.locator(".play")).to_have_css("background-color", "rgb(11, 99, 182)")
        page.get_by_test_id("stSidebar").get_by_text("ripple", exact=True).click()
        page.wait_for_url("**model=ripple**")
        for name in PAGES:
            visitor.go_to(name.replace("_", " "))
            expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
        assert list(Path(server.cwd()).iterdir()) == []
        visitor.context.close()
    assert visitor.faults == []
    assert contents(site) == before
