import os

import pytest

from tests.browser.driver import CHROMIUM, Visitor, chromium, serve


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        assert not os.environ.get("CI"), "CI must run the browser tests: install Chromium."
        pytest.skip("Chromium is not on PATH, so the pages are not tested.")
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def address(browser):
    with serve() as (url, _):
        yield url


@pytest.fixture
def visitor(browser, address):
    """A fresh visitor. The test fails on any console error or outside request."""
    fresh = Visitor(browser, address)
    yield fresh
    fresh.context.close()
    assert fresh.faults == []
