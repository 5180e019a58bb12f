import re
from xml.etree import ElementTree

from playwright.sync_api import expect

from explorer import figure, load
from tests.browser.driver import Visitor

CARRY = "carry into the hundreds"


def expect_the_sum_of_the_carry(page):
    """13 in the tens, and 1 carried in."""
    panel = page.get_by_role("region", name="Details")
    expect(panel.get_by_role("heading")).to_have_text(f"1 {CARRY}")
    expect(panel.locator(".weighted").first).to_contain_text("13 tens total")
    expect(panel.locator(".neurons tbody tr").filter(has_text="14 − 9 → 5")).to_have_count(1)
    added = [float(text.replace("−", "-")) for text in panel.locator(".adds").all_inner_texts()]
    assert len(added) > 2 and sum(added) == 1


def test_two_clicks_lead_to_a_neuron_with_no_rerun_and_the_link_brings_it_back(visitor):
    sent = []
    visitor.page.on("websocket", lambda socket: socket.on("framesent", lambda _: sent.append(1)))
    page = visitor.open("Inside")
    page.locator(".picture").get_by_role("button", name="Why “8”?").wait_for()
    before = len(sent)
    page.locator(".picture").get_by_role("button", name="Why “8”?").click()
    page.get_by_role("button", name=f"{CARRY} = 1").click()
    expect_the_sum_of_the_carry(page)
    assert len(sent) == before
    visitor.expect_link(why="8", node=CARRY)

    page.reload()
    expect_the_sum_of_the_carry(page)
    page.go_back()
    expect(page.get_by_role("heading", name="One layer")).to_be_visible()
    page.get_by_role("button", name=re.compile("Layer 2, head 0: “=”.* to “\\+”")).press("Enter")
    expect(page.locator(".looked-at")).to_have_text(re.compile(r"^\+.*100%$"))

    with page.expect_download() as download:
        page.get_by_role("button", name="Download this view as SVG").click()
    assert CARRY in "".join(ElementTree.parse(download.value.path()).getroot().itertext())


def test_the_keyboard_leads_to_a_neuron(visitor):
    page = visitor.open("Inside")
    page.get_by_role("button", name="Step forward").focus()
    for key in ("Tab", "ArrowRight", "Enter", "Tab", "Tab"):  # the tokens, SVG, the picture
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="next token = 12")).to_be_focused()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect_the_sum_of_the_carry(page)
    expect(page.locator(".picture").get_by_role("button", name=f"{CARRY} = 1")).to_be_focused()
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Whole model")).to_have_attribute("aria-pressed", "true")


def test_play_goes_through_every_token_with_a_sentence_for_each_step(visitor):
    visitor.page.clock.install()
    page, said = visitor.open("Inside", digits="1", ops="+", problem="7+5"), []
    page.get_by_role("button", name="Play").click()
    while page.get_by_role("button", name="Pause").count():
        said.append(page.locator(".sentence").inner_text())
        page.clock.fast_forward(2200)
    assert "cut into tokens" in said[0] and "complete" in said[-1]
    assert re.findall(r"and (“\d”|the end token) wins", " ".join(dict.fromkeys(said))) == [
        "“1”",
        "“2”",
        "the end token",
    ]
    assert any("‹ones total› = 12" in sentence for sentence in said)


def test_the_selection_follows_the_menu_to_graph_and_allocation_and_back(visitor):
    page = visitor.open("Inside", node=CARRY, token="9")
    expect_the_sum_of_the_carry(page)
    visitor.go_to("Graph")
    expect(page.get_by_role("region", name="Selected node")).to_contain_text(CARRY)
    expect(page.get_by_role("radio", name="token 9: 8")).to_be_checked()
    visitor.go_to("Allocation")
    expect(page.locator(".annotation-text")).to_have_text(CARRY)
    page.get_by_label("Value", exact=True).fill("tens total")
    page.get_by_role("option", name="tens total", exact=True).click()
    visitor.expect_link(node="tens total")
    visitor.go_to("Inside")
    expect(page.get_by_role("heading", name="13 tens total")).to_be_visible()
    visitor.expect_link(node="tens total", token="9")


def test_patching_the_trained_adder_marks_the_digit_that_differs(visitor):
    page = visitor.open("Inside", model="trained-adder", patching="true", donor="478+165")
    expect(page.locator(".patch[data-slot='0']")).to_have_count(1)
    expect(page.locator(".patch[data-slot='0']")).to_have_attribute("data-token", "5")


def test_a_saved_page_works_offline_on_a_phone(browser, tmp_path):
    file = tmp_path / "inside.html"
    file.write_text(figure("inside", load("ripple").trace("478+365"), why=1), encoding="utf-8")
    phone = Visitor(browser, file.as_uri(), viewport={"width": 390, "height": 760}, offline=True)
    phone.page.goto(file.as_uri())
    phone.page.get_by_role("button", name=f"{CARRY} = 1").click()
    expect_the_sum_of_the_carry(phone.page)
    expect(phone.page.locator(".total")).to_be_in_viewport()
    assert phone.page.evaluate("document.documentElement.scrollWidth") <= 390
    assert phone.faults == []
    phone.context.close()


def test_a_link_may_ask_why_before_the_parts_are_built(visitor):
    page = visitor.open("Lessons", lesson="transformer", why=6)
    expect(page.locator(".machine .picture svg")).to_be_visible()
