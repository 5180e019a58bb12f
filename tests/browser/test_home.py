import re

from playwright.sync_api import expect


def metric(page, label):
    return page.get_by_test_id("stMetric").filter(has_text=label).get_by_test_id("stMetricValue")


def test_it_opens_on_an_example_then_compiles_asks_and_answers(visitor):
    page = visitor.open()
    expect(metric(page, "The model's answer")).to_have_text("843")
    expect(page.locator(".cell.carry span")).to_have_text(["1", "1"])

    visitor.type_problem("123*456")
    expect(metric(page, "The model's answer")).to_have_text("56088")
    expect(metric(page, "Layers")).to_have_text("10")

    page.get_by_role("slider", name="Width in digits").press("ArrowRight")
    expect(metric(page, "Layers")).to_have_text("12")
    expect(page.get_by_role("textbox", name="Problem", exact=True)).to_have_value("123*456")
    visitor.expect_link(digits="4")

    page.get_by_role("radio", name="9999+1").click()
    expect(metric(page, "The model's answer")).to_have_text("10000")
    page.get_by_test_id("stSidebar").get_by_text("lookup", exact=True).click()
    expect(metric(page, "The model's answer")).to_have_text("100")


def test_controls_that_load_after_a_rerun_show_the_settings_in_use(visitor):
    page, held = visitor.page, []
    page.route(re.compile(r"/js/(Radio|Slider|ButtonGroup)\."), lambda route: held.append(route))
    page.goto(f"{visitor.address}/?model=lookahead&digits=4&ops=-", wait_until="commit")
    visitor.type_problem("579-456")
    expect(metric(page, "The model's answer")).to_have_text("123")

    assert len(held) == 3
    for script in held:
        script.continue_()
    sidebar = page.get_by_test_id("stSidebar")
    expect(sidebar.get_by_role("radio", name="lookahead")).to_be_checked()
    expect(sidebar.get_by_role("slider")).to_have_value("4")
    expect(sidebar.get_by_role("button", pressed=True)).to_have_text(["−"])


def test_bad_input_gets_its_cause_stays_in_the_box_and_stays_text(visitor):
    page = visitor.open()
    for typed, cause in {
        "1234567 + 1": "width of 7",
        "<b>1</b> + **2**": "<",
        "": "Type",
    }.items():
        visitor.type_problem(typed)
        expect(page.get_by_test_id("stAlert")).to_contain_text(cause, ignore_case=True)
        expect(page.get_by_role("textbox", name="Problem", exact=True)).to_have_value(typed)
        expect(page.get_by_test_id("stAlert").locator("b, strong, a")).to_have_count(0)


def test_a_bad_link_is_explained(visitor):
    page = visitor.open(model="[x](y)", digits="1000000", ops="/", problem="9" * 3000)
    alerts = page.get_by_test_id("stAlert")
    expect(alerts).to_contain_text(["[x](y)", "1000000", "operators", "3,000 characters"])
    expect(alerts.locator("a")).to_have_count(0)


def test_a_plus_sign_typed_into_a_link_is_a_plus_sign(visitor):
    visitor.page.goto(f"{visitor.address}/?ops=+&problem=1+234")
    expect(metric(visitor.page, "The model's answer")).to_have_text("235")
    expect(metric(visitor.page, "Layers")).to_have_text("7")


def test_a_bad_value_for_one_page_is_explained_too(visitor):
    visitor.page.goto(f"{visitor.address}/Scaling?view=Budget&layers=1000000")
    expect(visitor.page.get_by_test_id("stToast")).to_contain_text("layers '1000000' was ignored")


def test_a_reload_changes_neither_a_missing_example_nor_a_refused_problem(visitor):
    page = visitor.open(model="lookup")
    width, alert = page.get_by_role("slider", name="Width in digits"), page.get_by_role("alert")
    width.press("ArrowRight")
    visitor.expect_link(digits="3", problem=None)
    page.reload()
    expect(alert).to_contain_text("projected")
    width.press("ArrowLeft")
    expect(metric(page, "The model's answer")).to_have_text("143")

    visitor.type_problem("12 34")
    visitor.expect_link(problem="12 34")
    page.reload()
    expect(page.get_by_role("textbox", name="Problem", exact=True)).to_have_value("12 34")
    expect(alert).to_be_visible()


def test_a_program_has_its_own_settings_and_no_others(visitor):
    page = visitor.open(digits=4, problem="1234*5")
    sidebar = page.get_by_test_id("stSidebar")
    sidebar.get_by_text("sort", exact=True).click()
    expect(metric(page, "The model's answer")).to_have_text("1134")
    expect(sidebar.get_by_role("slider")).to_have_count(0)
    sidebar.get_by_role("spinbutton").fill("2000")
    page.keyboard.press("Enter")
    visitor.expect_link(model="sort", length="2000", digits=None, ops=None)
    sidebar.get_by_role("spinbutton").fill("2001")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("2,000 symbols, not '2001'")

    sidebar.get_by_text("ripple", exact=True).click()
    visitor.expect_link(digits="4", problem="1234*5", length=None)
    expect(page.get_by_role("alert")).to_have_count(0)
