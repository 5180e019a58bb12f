"""The wheel alone, installed in a new environment away from the checkout, is the whole app."""

import subprocess
import sys
import venv
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from playwright.sync_api import expect

from explorer.paths import APP
from tests.browser.driver import PAGES, Visitor, serve


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """pip installs the wheel. What it requires is linked in, not downloaded; nothing else is."""
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(APP)).build(directory=str(folder), versions=["standard"])
    venv.create(folder / "env", symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "env/bin/python"]
    subprocess.run([*pip, "install", "--no-deps", "--no-index", "--no-compile", wheel], check=True)
    (site,) = folder.glob("env/lib/*/site-packages")
    (installed,) = metadata.distributions(path=[str(site)])
    for library in map(metadata.distribution, requirements(installed)):
        for name in {file.parts[0] for file in library.files} - {"..", "__pycache__"}:
            with suppress(FileExistsError):  # a namespace that several libraries share
                (site / name).symlink_to(library.locate_file(name))
    return folder / "env", site


def requirements(distribution):
    """The names of all that it requires, however indirectly."""
    found, pending = set(), [(distribution, "")]
    while pending:
        distribution, extra = pending.pop()
        for needed in map(Requirement, distribution.requires or ()):
            if not needed.marker or needed.marker.evaluate({"extra": extra}):
                new = {(needed.name, wanted) for wanted in ("", *needed.extras)} - found
                found |= new
                pending += [(metadata.distribution(name), wanted) for name, wanted in new]
    return {name for name, _ in found}


def contents(folder):
    files = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in files if path.is_file()}


def test_it_carries_the_app_inside_one_package(environment):
    env, site = environment
    own = {path.name for path in site.iterdir() if not path.is_symlink()} - {"__pycache__"}
    assert {name for name in own if not name.endswith(".dist-info")} == {"explorer"}
    assert not (site / "pytest").exists()
    script = "from explorer.paths import APP; print(APP, end='')"
    found = subprocess.check_output([env / "bin/python", "-c", script], cwd=env, text=True)
    assert found == str(site / "explorer/app")
    for folder in ("pages", "assets", ".streamlit"):
        assert contents(site / "explorer/app" / folder) == contents(APP / folder)


def test_it_serves_every_page_in_the_theme_and_writes_nothing(browser, environment):
    env, site = environment
    before = contents(site / "explorer")
    with serve(carrylab=[env / "bin/carrylab"]) as (address, server):
        visitor = Visitor(browser, address)
        page = visitor.open(model="trained-adder")
        expect(page.locator(".verdict")).to_have_text("✓ right")
        expect(page.locator(".play").first).to_have_css("background-color", "rgb(11, 99, 182)")
        page.get_by_test_id("stSidebar").get_by_text("ripple", exact=True).click()
        page.wait_for_url("**model=ripple**")
        for name in PAGES:
            visitor.go_to(name.replace("_", " "))
            expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
        assert list(Path(server.cwd()).iterdir()) == []
        visitor.context.close()
    assert visitor.faults == []
    assert contents(site / "explorer") == before
