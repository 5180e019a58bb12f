from playwright.sync_api import expect


def test_the_map_switches_from_owners_to_activations(visitor):
    page = visitor.open("Allocation", model="ripple", digits=3, problem="478+365")
    chart = page.locator(".js-plotly-plot")
    expect(chart.locator(".bartext", has_text="hundreds total")).to_be_in_viewport()

    problem = page.get_by_role("textbox", name="Problem", exact=True)
    expect(problem).to_have_count(0)  # this map is the same for every problem

    page.get_by_text("Real activations").click()
    expect(problem).to_have_value("478+365")
    tens_total = chart.locator(".heatmap-label").get_by_text("13", exact=True)
    expect(tens_total.first).to_be_visible()
    expect(chart.locator(".bartext")).to_have_count(0)
    tens_total.first.hover(force=True)
    expect(chart.locator(".hovertext")).to_contain_text("total = 13")

    page.get_by_role("combobox", name="Token").click()
    page.get_by_role("option", name="at token 4: +").click()  # before the right operand
    expect(chart.locator(".heatmap-label").get_by_text("7", exact=True).first).to_be_visible()
    expect(tens_total).to_have_count(0)


def test_neurons_heads_and_named_weights_draw(visitor):
    page = visitor.open("Allocation", model="ripple", digits=3, part="Neurons and heads")
    chart = page.locator(".js-plotly-plot")
    expect(chart).to_contain_text("attention heads")
    expect(chart.locator(".legendtext", has_text="unused")).to_be_visible()

    page.get_by_text("Weights", exact=True).click()
    expect(chart.locator(".xtick", has_text="ones total")).to_be_visible()
    expect(chart.locator(".ytick", has_text="ones digit").first).to_be_visible()
    page.get_by_role("combobox", name="Matrix").click()
    page.get_by_role("option", name="embedding").click()
    expect(chart.locator(".ytick", has_text="“<s>”")).to_be_visible()
