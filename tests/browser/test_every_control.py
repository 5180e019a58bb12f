"""Whatever a control does is in the link. Pages and controls are found, never listed."""

import time
from collections import Counter
from pathlib import Path

import pytest

from tests.browser.driver import PAGES, PATIENCE_MS

LOOK = Path(__file__).with_name("controls.js").read_text(encoding="utf-8")
HISTORY_KEPT = 45  # a browser keeps fifty steps
OPTIONS = "[role=tab], button, label:has(input)"


def look(visitor):
    """The controls and the text, once they have come to rest."""
    seen = None
    while seen != (seen := visitor.page.wait_for_function(LOOK).json_value()):
        visitor.settle()
        visitor.page.evaluate("new Promise((done) => requestIdleCallback(done, { timeout: 150 }))")
    return seen


def expect_view(visitor, address, view):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while (visitor.page.url, look(visitor)) != (address, view) and time.monotonic() < deadline:
        pass
    seen = look(visitor)
    assert visitor.page.url == address
    assert seen["controls"] == view["controls"], address
    assert seen["said"] == view["said"], address


def change(page, place, control, turn):
    """Give a control a value that it has not had. False if it has none left."""
    element, kind = page.locator(f"[data-control='{place}']"), control["kind"]
    if kind in ("tabs", "choices"):
        off = [at for at, on in enumerate(control["value"]) if not on]
        later = [at for at in off if at > turn] or ([] if turn else off or [0])
        if not later:
            return False
        element.locator(OPTIONS).nth(later[0]).click()
    elif kind == "dropdown":
        element.click()
        page.get_by_role("option").first.wait_for()
        others = page.get_by_role("option", selected=False)
        if turn >= others.count():
            page.keyboard.press("Escape")
            return False
        others.nth(turn).click()
    elif turn:
        return False
    elif kind == "slider":
        at_end = element.evaluate("slider => slider.value === slider.max")
        element.press("ArrowLeft" if at_end else "ArrowRight")
    elif kind == "select":
        element.select_option(index=element.evaluate("list => list.selectedIndex ? 0 : 1"))
    elif kind in ("number", "text"):
        element.fill(f"{control['value']} " if kind == "text" else str(int(control["value"]) + 1))
        element.blur()
    else:
        element.click()
    return True


def names(view):
    return {(control["kind"], control["name"]) for control in view["controls"]}


def walk(visitor, with_sidebar):
    """Yields each address and view. A control that brings up others is given every value."""
    page, turns, finished = visitor.page, Counter(), set()
    view = look(visitor)
    yield page.url, view
    while todo := [
        (place, control)
        for place, control in enumerate(view["controls"])
        if (control["kind"], control["name"]) not in finished
        and (with_sidebar or not control["inSidebar"])
    ]:
        place, control = todo[-1]  # what a control brings up comes after it
        name, address, before = (control["kind"], control["name"]), page.url, view
        if not change(page, place, control, turns[name]):
            finished.add(name)
            continue
        print(f"Changed {name}, which must change the link.")
        page.wait_for_function("address => location.href !== address", arg=address)
        view = look(visitor)
        yield page.url, view
        turns[name] += 1
        leads_on = control["kind"] == "tabs" or turns[name] > 1 or names(view) - names(before)
        if control["inSidebar"] or not leads_on:
            finished.add(name)


def retrace(visitor, steps):
    """After a reload, a new session has nothing but the links to go by."""
    page = visitor.page
    page.reload()
    expect_view(visitor, *steps[-1])
    for step in reversed(steps[:-1]):
        page.go_back()
        expect_view(visitor, *step)
    if steps[1:]:
        page.go_forward()
        expect_view(visitor, *steps[1])


@pytest.mark.parametrize("name", ["", *PAGES], ids=["Home", *PAGES])
def test_a_link_a_reload_and_back_restore_every_control(visitor, name):
    visitor.page.emulate_media(reduced_motion="reduce")  # so that nothing plays by itself
    visitor.open(name)
    # The page completes its address a moment after it is drawn. Lessons does so twice.
    visitor.expect_link(model="ripple", **{"lesson": "transformer"} if name == "Lessons" else {})
    steps = []
    for step in walk(visitor, with_sidebar=not name):
        steps.append(step)
        if len(steps) == HISTORY_KEPT:
            retrace(visitor, steps)
            visitor.page.goto(step[0])
            expect_view(visitor, *step)
            steps = [step]
    assert steps[1:] or visitor.page.evaluate("history.length") > 2, "No control was found."
    retrace(visitor, steps)
