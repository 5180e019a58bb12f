import io

import openpyxl
from playwright.sync_api import expect

from explorer.ui.views.words import EXAMPLES


def test_both_models_answer_and_the_switch_changes_the_tool(visitor):
    page = visitor.open("Word_problems")
    expect(page.get_by_text("calls 26 - 18 → the evaluator returns 8")).to_be_visible()
    expect(page.get_by_text("“26” is 26")).to_be_visible()
    expect(page.get_by_text("writes n1-n2")).to_be_visible()
    expect(page.get_by_text("26-18=8")).to_be_visible()
    expect(page.get_by_text("✓ right")).to_have_count(2)
    page.get_by_text("to the compiled").click()
    expect(page.get_by_text("calls 26 - 18 → expression returns 8")).to_be_visible()

    box = page.get_by_role("textbox", name="Word problem", exact=True)
    box.fill(EXAMPLES["Taking away"].replace("Maya", "<b>Maya</b>"))
    box.press("Enter")
    expect(page.get_by_text("This answer is unchecked.")).to_have_count(2)
    expect(page.get_by_text("✓ right")).to_have_count(0)
    box.fill("Apples and pears")
    box.press("Enter")
    expect(page.get_by_text("has no numbers")).to_be_visible()


def test_the_measurements_are_drawn(visitor):
    page = visitor.open("Word_problems", view="Accuracy")
    expect(page.locator(".js-plotly-plot")).to_have_count(3)
    for view, text in [
        ("Errors", "The expression is right"),
        ("Failures", "wrong. The first ones"),
        ("Rewording", "by people"),
        ("Experiments", "loss on every token"),
    ]:
        page.get_by_role("tab", name=view).click()
        expect(page.get_by_text(text).first).to_be_visible()
        visitor.settle()


def test_a_file_is_scored_against_its_own_answers(visitor):
    story = EXAMPLES["Taking away"].replace("26", "30")
    book = openpyxl.Workbook()
    for row in ("Story", "Key"), (story, "12 marbles"), (story, 13), ("No numbers here", 1):
        book.active.append(row)
    book.save(saved := io.BytesIO())
    page = visitor.open("Word_problems", view="Your file")
    page.locator("input[type=file]").set_input_files(
        {"name": "stories.xlsx", "mimeType": "application/zip", "buffer": saved.getvalue()}
    )
    page.get_by_role("button", name="Verify").click()
    expect(page.get_by_text("1 of 2", exact=True)).to_be_visible()
    expect(page.get_by_text("Rows skipped", exact=True)).to_be_visible()
    expect(page.get_by_text("from column 'Story' and keys from column 'Key'")).to_be_visible()
