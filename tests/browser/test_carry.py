from playwright.sync_api import expect


def test_the_animation_plays_pauses_steps_and_scrubs_without_the_server(visitor):
    page = visitor.open("Carry", problem="999+1")
    expect(page.locator(".caption")).to_contain_text("The ones hold 10: keep 0 and carry 1.")
    page.get_by_role("button", name="Pause").click()

    visitor.context.set_offline(True)
    page.get_by_role("button", name="Restart").click()
    expect(page.locator(".cell.carry span")).to_have_count(0)
    page.get_by_role("slider", name="Step", exact=True).fill("3")
    expect(page.locator(".gauge.layer")).to_have_text("layer 4 of 10")
    expect(page.locator(".cell.carry span")).to_have_text(["1"])
    page.get_by_role("button", name="Step forward").click()
    expect(page.locator(".gauge.layer")).to_have_text("layer 5 of 10")
    expect(page.locator(".cell.carry span")).to_have_text(["1", "1"])
    visitor.context.set_offline(False)


def test_the_race_opens_with_all_four_and_downloads_as_an_offline_page(visitor, tmp_path):
    page = visitor.open("Carry", view="Race")
    expect(page.locator(".lane .name")).to_have_text(
        ["ripple", "lookahead", "scratchpad", "lookup"]
    )
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the animation").click()
    download.value.save_as(tmp_path / "race.html")

    page.goto((tmp_path / "race.html").as_uri())
    page.get_by_role("slider", name="Step").press("End")
    expect(page.locator(".verdict")).to_have_text(["✓ right"] * 4)
    expect(page.locator(".result")).to_have_text("lookup wins, with 28 layers run.")
    expect(page.locator(".clock").first).to_have_text("32 layers run · 4 tokens written")


def test_a_runner_that_cannot_take_the_problem_says_why(visitor):
    page = visitor.open("Carry", view="Race", race="999 1")
    expect(page.get_by_label("Problem to race on")).to_have_value("999+1")  # a bare + in a link
    expect(page.locator(".lane")).to_have_count(3)
    expect(page.get_by_test_id("stAlert")).to_contain_text("lookup sits this one out")

    page.get_by_label("Problem to race on").fill("12*34")
    page.keyboard.press("Enter")
    expect(page.locator(".lane .prompt")).to_have_text(["12*34="] * 4)
    page.wait_for_function("location.search.includes('race=12')")


def test_the_paper_is_drawn_in_order_and_its_rows_swap_only_when_told(visitor):
    page = visitor.open("Carry", model="lookahead", digits=3, problem="789*456")
    page.get_by_role("slider", name="Step", exact=True).press("End")
    rounds = ["kept", "+handed", "sum", "kept", "+handed", "total"]
    labels = ["carry", "", "×", "products", *rounds, "signal", "digit"]
    expect(page.locator(".paper .label")).to_have_text(labels)
    expect(page.locator(".cell.product span")).to_have_text(["28", "67", "118", "93", "54"])

    visitor.type_problem("1-100")
    expect(page.locator(".tape .prompt")).to_have_text("1-100=")
    page.get_by_role("button", name="Restart").click()
    expect(page.locator(".cell.left span")).to_have_text(["1"])
    expect(page.locator(".note")).to_be_hidden()
    page.get_by_role("slider", name="Step", exact=True).fill("2")
    expect(page.locator(".cell.left span")).to_have_text(["1", "0", "0"])
    expect(page.locator(".cell.right span")).to_have_text(["1"])
    expect(page.locator(".note")).to_be_visible()


def test_the_race_takes_the_problem_just_typed_and_asks_for_runners(visitor):
    page = visitor.open("Carry", runners="")
    visitor.type_problem("57*9")
    page.get_by_role("tab", name="Race").click()
    expect(page.get_by_text("Choose a runner")).to_be_visible()
    page.get_by_role("button", name="lookup").click()
    expect(page.locator(".lane .prompt")).to_have_text("57*9=")
