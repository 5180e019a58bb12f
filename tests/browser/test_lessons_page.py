from playwright.sync_api import expect

from explorer.ui.views.lesson import all_lessons


def test_a_student_takes_the_whole_tour(visitor):
    page = visitor.open("Lessons")
    card = page.locator(".st-key-lesson-card")
    for number, (name, lesson) in enumerate(all_lessons().items()):
        if number:
            page.get_by_role("link", name=f"Next: {lesson.label}").click()
        expect(page.get_by_role("heading", name=lesson.title)).to_be_visible()
        visitor.settle()
        assert f"lesson={name}" in page.url
        card.get_by_role("button").first.click()
        expect(card.get_by_text("predicted")).to_be_visible()
        visitor.settle()
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)


def test_a_link_opens_a_lesson_and_the_keyboard_answers_it(visitor):
    page = visitor.open("Lessons", lesson="layers")
    expect(page.locator(".js-plotly-plot")).to_have_count(0)  # it would give the answer away
    page.get_by_role("button", name="The same number").press("Enter")
    expect(page.get_by_text("You predicted: The same number")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_be_visible()
    page.get_by_role("button", name="Ask again").press("Enter")
    page.get_by_role("button", name="One more for each extra digit").press("Enter")
    expect(page.get_by_text("As you predicted")).to_be_visible()
    page.get_by_role("link", name="Watch 12 digits").click()
    expect(page.get_by_label("Problem", exact=True)).to_have_value("999999999999+1")


def test_a_bad_link_or_problem_is_explained_and_the_lesson_stays(visitor):
    page = visitor.open("Lessons", lesson="**nothing**")
    expect(page.get_by_role("alert")).to_contain_text("**nothing**")
    page.get_by_text("2 Registers").click()
    expect(page.locator(".registers")).to_contain_text("carry into the tens")
    assert "lesson=registers" in page.url
    page.get_by_label("Try your own problem").fill("12345+1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("digits")
    page.get_by_role("button", name="Just show me").click()
    expect(page.locator(".js-plotly-plot")).to_contain_text("residual column")
