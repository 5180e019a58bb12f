import re

from playwright.sync_api import expect

from tests.browser.driver import Visitor


def test_a_run_stops_outlasts_a_reload_resumes_and_is_private(visitor, browser, address):
    earlier_tab = visitor.context.new_page()  # it connects before there is a cookie
    earlier_tab.goto(address)
    expect(earlier_tab.get_by_role("link", name="Train", exact=True)).to_be_visible()

    page = visitor.open("Train")
    figures, picker = (
        page.locator(".st-key-train-figures"),
        page.get_by_role("combobox", name="Run", exact=True),
    )
    expect(figures).to_contain_text("Finished. Passed 99%")  # the shipped adder
    expect(figures).to_contain_text("reversed-adder")
    expect(page.locator(".st-key-chart-patterns .scatterlayer .trace")).to_have_count(8)

    page.locator(".st-key-train-start button").click()
    visitor.wait_for_training(past=0)
    with page.expect_download() as download:  # while the curves are being redrawn
        page.get_by_role("button", name="Download as HTML").first.click()
    assert "validation accuracy" in download.value.path().read_text(encoding="utf-8")
    page.locator(".st-key-train-cancel button").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    visitor.settle()
    stopped = int(re.search(r"At step ([\d,]*\d)", figures.inner_text())[1].replace(",", ""))

    earlier_tab.get_by_role("link", name="Train", exact=True).click()
    expect(earlier_tab.get_by_role("combobox", name="Run", exact=True)).to_have_value(
        re.compile("^Run 1")
    )
    earlier_tab.close()

    other = Visitor(browser, address)
    other.page.goto(page.url)
    expect(other.page.get_by_role("combobox", name="Run", exact=True)).to_have_value(
        re.compile("^Shipped adder")
    )
    other.context.close()

    page.get_by_role("button", name="Resume").click()
    expect(page.locator(".st-key-train-cancel:visible").first).to_be_visible()
    page.reload()
    expect(picker).to_have_value(re.compile("^Run 1: 3-digit, reversed"))
    visitor.wait_for_training(past=stopped)
    page.locator(".st-key-train-cancel button").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()

    page.get_by_role("tab", name="Overlay runs").click()
    expect(page.locator(".st-key-chart-loss-of-runs .scatterlayer .trace")).to_have_count(2)

    page.get_by_role("tab", name="Question a run").click()
    page.get_by_label("Question", exact=True).fill("What is 99 plus 1?")
    page.keyboard.press("Enter")
    expect(page.get_by_text("099+001=")).to_be_visible()

    page.get_by_role("link", name="Look inside it").click()
    expect(page.get_by_role("group", name="Inside run-1")).to_be_visible()
    expect(page.locator(".machine .token").nth(2)).to_have_text("9")
    page.go_back()
    page.get_by_role("link", name="Probe it for carries").click()
    expect(page.locator(".lane .name")).to_have_text("run-1")
