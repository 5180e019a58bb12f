"""What holds on all pages: links restore the settings, and changing page keeps them."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PAGES, Visitor, serve

LINK = {"model": "lookahead", "digits": "5", "ops": "-*", "problem": "12345*678"}


def assert_settings_hold(page):
    assert LINK.items() <= dict(parse_qsl(urlsplit(page.url).query)).items()
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    if page.get_by_role("slider", name="Width in digits").count():
        expect(page.get_by_role("radio", name="lookahead").first).to_be_checked()
        expect(page.get_by_test_id("stSidebar").get_by_test_id("stSliderThumbValue")).to_have_text(
            "5"
        )


@pytest.mark.parametrize("name", PAGES)
def test_a_deep_link_on_a_cold_server(browser, name):
    with serve() as (address, _):
        visitor = Visitor(browser, address)
        assert_settings_hold(visitor.open(name, **LINK))
        visitor.context.close()
    assert visitor.faults == []


def test_the_settings_survive_a_walk_through_all_pages(visitor):
    page = visitor.open(**LINK)
    for name in [*PAGES, "Home"]:
        visitor.go_to(name.replace("_", " "))
        assert_settings_hold(page)
    expect(page.get_by_role("textbox", name="Problem", exact=True)).to_have_value(LINK["problem"])
    expect(page.get_by_test_id("stMetricValue").first).to_have_text("8369910")
