import pytest
from playwright.sync_api import expect


@pytest.fixture
def phone(visitor):
    visitor.page.set_viewport_size({"width": 390, "height": 700})
    return visitor


def expect_to_fit(box):
    """It may take a moment, as a chart is first drawn at a width of its own."""
    expect(box).to_have_js_property("scrollWidth", box.evaluate("box => box.clientWidth"))


def tab_to(page, target):
    """Fails if it cannot be reached, as behind a trap."""
    expect(target).to_be_visible()
    for _ in range(40):
        page.keyboard.press("Tab")
        if target.evaluate("control => control.matches(':focus')"):
            return
    pytest.fail(f"Tab never reaches {target}.")


def test_a_phone_hides_no_digit_of_a_long_answer(phone):
    page = phone.open(model="lookahead", digits="20", problem=f"{'9' * 20}*{'8' * 20}")
    answer = page.get_by_test_id("stMetricValue").first.locator("p")
    expect(answer).to_have_text(str(int("9" * 20) * int("8" * 20)))
    expect_to_fit(answer)
    expect(page.get_by_test_id("stMainMenu")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("scroll for more columns")).to_be_visible()
    phone.type_problem("1+2")
    expect(page.get_by_text("scroll for more columns")).to_be_hidden()


def test_a_phone_shows_every_view_and_a_whole_table(phone):
    page = phone.open("Scaling", view="Trained")
    expect(page.get_by_role("table")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_be_visible()
    expect_to_fit(page.get_by_test_id("stMain"))
    phone.go_to("Word problems")
    expect(page.get_by_role("tab").last).to_be_in_viewport(ratio=1)


def test_on_a_phone_the_next_lesson_opens_at_its_words(phone):
    page = phone.open("Lessons", lesson="compiled")
    expect(page.locator(".player")).to_be_visible()
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_role("heading", name="Where the numbers are kept")).to_be_in_viewport()


def test_the_keyboard_alone_asks_steps_and_changes_page(visitor):
    page = visitor.open()
    tab_to(page, page.get_by_role("radio", name="478+365"))
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    expect(page.locator(".player .prompt")).to_have_text("123*456=")
    tab_to(page, page.get_by_role("button", name="Restart"))
    page.keyboard.press("Enter")
    expect(page.locator(".player .counter")).to_contain_text("step 0 of")
    tab_to(page, page.get_by_role("group", name="The working of ripple"))

    tour = page.get_by_role("link", name="Take the tour")
    tab_to(page, tour)
    expect(tour).to_have_css("outline-style", "solid")
    page.keyboard.press("Enter")
    expect(page).to_have_title("Lessons · Carry Lab")
