from playwright.sync_api import expect


def test_the_sheet_marks_the_operation_and_draws_each_copy(visitor):
    page = visitor.open("Carry", model="expression", problem="2 × (3 + 4 × 5)", step="2")
    expect(page.locator(".sheet .chosen")).to_have_text(["4", "*", "5"])
    expect(page.locator(".sheet .fresh")).to_have_text(list("2*(3+"))
    expect(page.locator(".sheet path.copies")).to_have_count(5)
    page.get_by_role("button", name="Step forward").click()
    expect(page.locator(".sheet .fresh")).to_have_text(["2", "0"])
    expect(page.locator(".sheet path.reads")).to_have_count(2)

    visitor.type_problem("1/(3-3)")
    expect(page.get_by_role("status").filter(has_text="divides by zero")).to_be_visible()


def test_the_lesson_follows_an_edited_line(visitor):
    page = visitor.open("Lessons", lesson="rewriting")
    page.get_by_text("Just show me").click()
    expect(page.get_by_test_id("stTable")).to_contain_text("Layers run")
    page.get_by_role("tab", name="Edit a line").click()
    expect(page.get_by_test_id("stCode")).to_have_text("2*24=48")
