"""With every WebSocket frame delayed, no change is lost and no run bears another's name."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_home import metric

pytestmark = pytest.mark.parametrize("delay", [0.3, 1.5])
# Notes each moment at which the shipped adder's result stands beside the name of a new run.
WATCH_FOR_IMPOSTORS = """() => {
  globalThis.impostors = [];
  new MutationObserver(() => {
    const text = (css) => document.querySelector(css)?.textContent ?? "";
    const name = document.querySelector("input[aria-label=Run]")?.value ?? "";
    const done = document.querySelector("[data-test-script-state=notRunning]");
    if (done && name.startsWith("Run") && text(".st-key-train-figures").includes("Finished"))
      impostors.push(name);
  }).observe(document.body, { subtree: true, childList: true, attributes: true });
}"""


def pick_model(page, name):
    page.get_by_test_id("stSidebar").get_by_text(name, exact=True).filter(visible=True).click()


def test_quick_changes_all_count(visitor, delay):
    page = visitor.open()
    problem = page.get_by_role("textbox", name="Problem", exact=True)
    width = page.get_by_role("slider", name="Width in digits")
    expect(width).to_be_visible()
    visitor.delay_frames(delay)

    visitor.type_problem("789 x 456")
    pick_model(page, "lookahead")
    for _ in range(3):
        width.press("ArrowRight")
    visitor.expect_link(model="lookahead", digits="6", problem="789 x 456")
    expect(metric(page, "The model's answer")).to_have_text("359784")
    expect(page.locator(".lane .name")).to_have_text("lookahead")

    page.get_by_role("radio", name="999999+1").click()
    visitor.type_problem("12*12")  # into a box that the server has already replaced
    expect(metric(page, "The model's answer")).to_have_text("144")
    visitor.settle()
    expect(problem).to_have_value("12*12")
    expect(width).to_have_value("6")

    pick_model(page, "scratchpad")
    visitor.go_to("Carry")  # by a link that still names lookahead
    visitor.expect_link(model="scratchpad", digits="6", problem="12*12", via=None)
    expect(page.locator(".lane .name")).to_have_text("scratchpad")


def test_back_and_a_change_on_its_heels_both_count(visitor, delay):
    page = visitor.open()
    visitor.type_problem("1+1")
    visitor.expect_link(problem="1+1")
    visitor.type_problem("2+2")
    visitor.expect_link(problem="2+2")
    visitor.settle()
    visitor.delay_frames(delay)

    page.go_back()
    pick_model(page, "lookahead")
    visitor.expect_link(model="lookahead", problem="1+1")
    expect(metric(page, "The model's answer")).to_have_text("2")

    visitor.type_problem("2+2")  # what the last box held, and yet a new choice
    expect(metric(page, "The model's answer")).to_have_text("4")


def test_what_is_being_typed_outlasts_a_new_example(visitor, delay):
    page = visitor.open()
    problem = page.get_by_role("textbox", name="Problem", exact=True)
    expect(page.get_by_role("slider", name="Width in digits")).to_be_visible()
    visitor.delay_frames(delay)

    page.get_by_role("slider", name="Width in digits").press("ArrowRight")
    problem.fill("1234+")
    expect(metric(page, "Layers")).to_have_text("12")
    visitor.settle()
    page.keyboard.type("1\n")
    expect(metric(page, "The model's answer")).to_have_text("1235")


def test_a_double_click_starts_one_run_under_its_own_name(visitor, delay):
    page = visitor.open("Train")
    picker, train = (
        page.get_by_role("combobox", name="Run", exact=True),
        page.locator(".st-key-train-start button"),
    )
    stop = page.locator(".st-key-train-cancel button:visible")
    expect(picker).to_have_value(re.compile("^Shipped adder"))
    page.evaluate(WATCH_FOR_IMPOSTORS)
    visitor.delay_frames(delay)

    train.dblclick()
    expect(stop).to_be_visible()
    expect(picker).to_have_value(re.compile("^Run 1"))
    page.get_by_label("Seed").fill("7")
    train.click()  # while Run 1 is polled for, under its old name
    expect(picker).to_have_value(re.compile("^Run 2.*seed 7"))
    stop.click()
    page.get_by_role("button", name="Delete", exact=False).first.click()
    expect(page.get_by_role("button", name="for good")).to_have_text("Delete Run 2 for good")
    page.keyboard.press("Escape")

    picker.click()
    expect(page.get_by_role("option")).to_have_text([re.compile(s) for s in ("2:", "1:", "Ship")])
    page.get_by_role("option", name="Run 1").click()
    visitor.expect_link(run="run-1")
    expect(page.locator(".st-key-train-figures:visible").first).to_be_visible()
    with page.expect_download():  # which a poll must not outdate on its way
        page.get_by_role("button", name="Download as HTML").first.click()
    stop.click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    expect(picker).to_have_value(re.compile("^Run 1"))
    assert page.evaluate("impostors") == []
