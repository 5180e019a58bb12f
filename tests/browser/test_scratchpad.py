from playwright.sync_api import expect


def ask(visitor, typed):
    box = visitor.page.get_by_role("textbox", name="School problem")
    box.fill(typed)
    box.press("Enter")


def test_working_is_marked_beside_the_truth_and_the_compiled_models(visitor):
    page = visitor.open("Scratchpad", school="25 × 14")
    expect(page.get_by_test_id("stMetricValue")).to_have_text(["350"] * 4)
    expect(page.locator(".working .right")).to_have_count(4)
    expect(page.get_by_test_id("stCode")).to_contain_text("]=350")

    page.get_by_text("Slow motion").click()
    ask(visitor, "3/4 / 2/5")
    expect(page.get_by_text("Read as")).to_contain_text("3/4÷2/5")
    expect(page.locator(".working .unmarked")).to_have_count(1)  # the line being written
    expect(page.get_by_test_id("stMetricValue")).to_have_text(["15/8"] * 4)

    ask(visitor, "(-3)^2 - 7/2")
    expect(page.get_by_text("It was never taught this.")).to_be_visible()
    expect(page.get_by_test_id("stMetricValue")).to_have_text(["11/2"] * 2)

    ask(visitor, "3 ÷ 4/2")
    expect(page.get_by_role("alert")).to_contain_text("ambiguous")


def test_a_known_mistake_is_marked_once(visitor):
    page = visitor.open("Scratchpad")
    page.get_by_role("button", name="One that it gets wrong").click()
    expect(page.get_by_text("✗ wrong")).to_be_visible()
    expect(page.locator(".working .wrong")).to_have_count(1)
    expect(page.get_by_text("First wrong step")).to_be_visible()


def test_each_result_is_plotted(visitor):
    page = visitor.open("Scratchpad", view="Accuracy")
    expect(page.locator(".measure")).to_have_count(8)
    for tab, name in [("working help", "working"), ("forgotten", "replay"), ("size help", "size")]:
        page.get_by_role("tab", name=tab).click()
        expect(page.locator(f".st-key-chart-{name} .trace").first).to_be_attached()
        visitor.settle()
