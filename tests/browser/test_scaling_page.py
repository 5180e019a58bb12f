import csv

from playwright.sync_api import expect

from explorer import catalog


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    return download.value.path().read_text(encoding="utf-8-sig")


def test_curves_label_what_was_not_built_here_and_download(visitor):
    page = visitor.open("Scaling", measure="Parameters", other="true", trained="true", widest=10**6)
    chart = page.locator(".js-plotly-plot")
    for text in "Non-zero", "lookup (projected)", "simple (published)", "trained-adder (+ only)":
        expect(chart).to_contain_text(text)
    first, *rest = csv.DictReader(downloaded(page, "Download as CSV").splitlines())
    assert {"trained", "measured", "published"} <= {row["basis"] for row in rest}
    assert int(first["parameters"]) == catalog.calculator("ripple").sizes(1, "+-*").parameters
    assert "Non-zero parameters" in downloaded(page, "Download as HTML")
    page.get_by_text("Cache", exact=True).click()
    expect(page.get_by_text("no figures for this measure")).to_be_visible()


def test_the_budget_follows_the_link_and_the_keyboard(visitor):
    page = visitor.open("Scaling", view="Budget", layers=12, tokens=20, size="1e999")
    ripple = page.get_by_role("row").filter(has_text="ripple")
    expect(ripple).to_contain_text("5 digits need 14 layers")
    expect(page.get_by_role("row").filter(has_text="scratchpad")).to_contain_text("26 tokens")
    page.get_by_role("slider", name="Layers").press("ArrowLeft")
    expect(ripple).to_contain_text("4 digits need 12 layers")


def test_stages_latency_and_trained_points(visitor):
    page = visitor.open("Scaling", view="By stage", model="lookup", digits=64, ops="-")
    chart = page.locator(".js-plotly-plot")
    expect(chart).to_contain_text("lookup at 64 digits, projected")
    page.get_by_role("tab", name="Latency").click()
    expect(chart).to_have_count(0)  # nothing is timed until someone asks
    page.get_by_role("button", name="Measure on this server").click()
    expect(chart).to_contain_text("Seconds an answer")
    page.get_by_role("tab", name="Trained").click()
    expect(page.get_by_role("table")).to_contain_text("Right, on test pairs")
    visitor.settle()


def test_on_a_phone_the_toolbar_is_clear_of_the_legend(visitor):
    visitor.page.set_viewport_size({"width": 375, "height": 700})
    page = visitor.open("Scaling")
    expect(page.locator(".legendtext").first).to_be_visible()
    toolbar, legend = (page.locator(part).bounding_box() for part in (".modebar", ".legend"))
    assert toolbar["y"] + toolbar["height"] <= legend["y"] + 1


def test_programs_are_set_against_their_rivals_and_tracr(visitor):
    page = visitor.open("Scaling", model="cups-tokens")
    expect(page.locator(".legendtext")).to_have_text(["cups-layers", "cups-tokens"])
    expect(page.get_by_text("goes from 5 to 11")).to_be_visible()
    page.get_by_role("tab", name="Budget").click()
    expect(page.get_by_role("row").filter(has_text="cups-tokens")).to_contain_text("tokens")

    page = visitor.open("Scaling", model="sort", measure="Parameters", other="true")
    expect(page.locator(".legendtext")).to_have_text(["sort", "Tracr sort (measured)"])
    expect(page.get_by_text("answers in one pass")).to_be_visible()


def test_the_sidebars_precision_reaches_the_planner_and_the_downloads(visitor):
    page = visitor.open("Scaling", view="Precision", model="lookahead", digits=4)
    sizes = catalog.calculator("lookahead").sizes(4, precision="bfloat16")
    row = page.get_by_role("row").filter(has_text="bfloat16")
    expect(row).to_contain_text(f"{sizes.weight_bytes:,}")
    page.get_by_test_id("stSidebar").get_by_text("bfloat16").click()
    visitor.expect_link(precision="bfloat16")
    page.get_by_role("tab", name="Budget").click()
    expect(page.get_by_role("row").filter(has_text="lookup")).to_contain_text("more precision")
    visitor.go_to("Run")
    page.get_by_role("tab", name="Download").click()
    expect(page.get_by_text('dtype="bfloat16"')).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download for llama.cpp").click()
    assert download.value.path().read_bytes().startswith(b"GGUF")


def test_the_language_models_are_shown_beside_ripple(visitor):
    page = visitor.open("Scaling", view="Language models")
    expect(page.get_by_text("ripple at 3 digits: 56,376 parameters")).to_be_visible()
    expect(page.get_by_text("They are small")).to_be_visible()
    expect(page.get_by_text("It wrote").first).to_be_visible()
