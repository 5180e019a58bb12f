import re
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from explorer.ui.views.lesson import all_lessons

GUIDE = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")


def expect_no_refusal(visitor):
    visitor.settle()
    for kind in "stAlertContentError", "stAlertContentWarning", "stToast":
        assert not visitor.page.get_by_test_id(kind).all_inner_texts(), visitor.page.url


def test_a_student_takes_the_whole_tour_and_every_link_in_it(visitor):
    # They arrive with settings and a problem that hardly any lesson's model could take.
    page = visitor.open("Lessons", model="lookahead", digits=20, ops="*", problem="9" * 20 + "*7")
    card = page.locator(".st-key-lesson-card")
    for number, (name, lesson) in enumerate(all_lessons().items()):
        if number:
            page.get_by_role("link", name=f"Next: {lesson.label}").click()
        expect(page.get_by_role("heading", name=lesson.title)).to_be_visible()
        visitor.expect_link(lesson=name)
        visitor.settle()
        card.get_by_role("button").first.click()
        expect(card.get_by_text("predicted")).to_be_visible()
        expect_no_refusal(visitor)
        if lesson.further:
            _, label, query = lesson.further
            card.get_by_role("link", name=label).click()
            visitor.expect_link(**{"lesson": None, "via": None} | query)
            expect_no_refusal(visitor)
            if "damage" in query:
                expect(page.get_by_role("combobox", name="Damage")).to_have_value(query["damage"])
                expect(page.locator(".player .verdict")).to_have_text("✗ wrong")
            page.go_back()
            expect(card.get_by_text("predicted")).to_be_visible()
            visitor.settle()


def test_every_link_in_the_teachers_guide_opens_what_it_names(visitor):
    links = dict.fromkeys(re.findall(r"\]\(http://localhost:8501(\S+?)\)", GUIDE))
    assert len(links) > len(all_lessons())
    for link in links:
        visitor.page.goto(visitor.address + link)
        visitor.page.wait_for_function("globalThis.addressBar?.visit")
        expect_no_refusal(visitor)
        visitor.expect_link(**dict(parse_qsl(urlsplit(link).query)))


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
    expect(page.get_by_role("textbox", name="Problem", exact=True)).to_have_value("999999999999+1")


def test_a_bad_link_or_problem_is_explained_and_the_lesson_stays(visitor):
    page = visitor.open("Lessons", lesson="**nothing**")
    expect(page.get_by_role("alert")).to_contain_text("**nothing**")
    page.get_by_text("3 Registers").click()
    expect(page.locator(".registers")).to_contain_text("carry into the tens")
    visitor.expect_link(lesson="registers")
    page.get_by_label("Try your own problem").fill("12345+1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("digits")
    page.get_by_role("button", name="Just show me").click()
    expect(page.locator(".js-plotly-plot")).to_contain_text("residual column")
