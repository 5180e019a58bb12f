import re

from playwright.sync_api import expect

INKED_PIXELS = """canvas => canvas.getContext("2d")
    .getImageData(0, 0, canvas.width, canvas.height).data.filter(Boolean).length"""


def row(page, name):
    return page.locator(".row").filter(has=page.get_by_text(name, exact=True))


def test_the_graph_draws_expands_and_explains_a_node(visitor):
    page = visitor.open("Graph", model="ripple", digits=3, problem="478+365")
    wires, card = page.locator(".wires"), page.locator(".card")
    expect(wires).to_have_attribute("data-dots", re.compile(r"\d+"))
    page.wait_for_function(INKED_PIXELS, arg=wires.locator("canvas").element_handle())
    expect(wires).to_be_in_viewport(ratio=1)
    expect(page.locator(".row.node:visible")).to_have_count(0)
    beads = wires.get_attribute("data-dots")

    row(page, "column totals").click()
    expect(wires).not_to_have_attribute("data-dots", beads)
    row(page, "tens total").click()
    expect(card.locator("output")).to_have_text("= 13")
    expect(page.locator(".line.marked", has_text="{place(i)} total")).to_be_in_viewport()

    card.get_by_role("button", name="left tens = 7").click()
    expect(row(page, "left tens")).to_have_attribute("aria-pressed", "true")
    page.get_by_label("token 2: 7").check()  # the left operand is not yet closed
    expect(card.locator("output")).to_have_text("= 0")

    visitor.type_problem("591+1")
    expect(card.locator(".title")).to_have_text("left tens = 9")
    visitor.type_problem("five")
    expect(page.get_by_test_id("stAlert")).to_be_visible()
    expect(card.locator(".title")).to_have_text("left tens")


def test_the_download_works_offline_and_by_keyboard(visitor, tmp_path):
    page = visitor.open("Graph", model="ripple", digits=3, problem="478+365")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as HTML").click()
    download.value.save_as(tmp_path / "graph.html")
    page.goto((tmp_path / "graph.html").as_uri())
    row(page, "carry").focus()
    for key in ("Enter", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".card .title")).to_contain_text("carry into the tens = 1")
    expect(page.locator(".card .badge")).to_have_text("on the critical path")


def test_a_trained_model_is_refused_and_the_graph_comes_back(visitor):
    page = visitor.open("Graph", model="ripple", digits=3)
    sidebar, wires = page.get_by_test_id("stSidebar"), page.locator(".wires[data-dots]")
    expect(wires).to_be_visible()
    sidebar.get_by_text("trained-adder", exact=True).click()
    expect(page.get_by_test_id("stAlert")).to_contain_text("has no graph")
    expect(wires).to_have_count(0)
    sidebar.get_by_text("lookahead", exact=True).click()
    expect(row(page, "generate and propagate")).to_be_visible()
    expect(wires).to_be_visible()
