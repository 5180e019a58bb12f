from urllib.parse import urlsplit

from playwright.sync_api import expect

from explorer.challenges import challenge, challenges
from explorer.workbench.marking import mark
from explorer.workbench.program import Text
from explorer.workbench.sharing import pack
from tests.browser.driver import Visitor, serve

WRONG = "def solve(g, prompt):\n    return prompt.answer(back(2, prompt.token))"
RIGHT = WRONG.replace("back(2", "back(1")
MARKUP = "<img src=x onerror=alert(1)> **b** </script>"
OWN = f"""\
def mine(g, prompt):
    with g.stage("{MARKUP}"):
        return prompt.answer(g.let("{MARKUP}", back(1, prompt.token)))
PROGRAM = SymbolProgram("mine", mine, alphabet="ab", truth=lambda t: t[-1], examples=["aab"])"""


def editor(page):
    return page.get_by_role("textbox", name="Program")


def press(page, name):
    page.get_by_role("button", name=name).locator("visible=true").first.click()


def row(page, name):
    return page.locator(".values tr", has=page.get_by_text(name, exact=True)).locator("td")


def test_a_wrong_solution_is_mended_and_the_work_outlasts_the_server(browser, tmp_path):
    with serve(data=tmp_path) as (address, _):
        visitor = Visitor(browser, address)
        page = visitor.open("Workbench", challenge="echo")
        visitor.write_program(WRONG)
        press(page, "Check")
        expect(page.get_by_text("Wrong on a: it answers")).to_be_visible()
        expect(page.get_by_role("textbox", name="Problem", exact=True)).to_have_value("a")
        visitor.write_program(RIGHT)
        page.keyboard.press("ControlOrMeta+Enter")
        expect(page.get_by_text("Solved. Right on all 3,905 problems")).to_be_visible()
        press(page, "Next: double")
        expect(editor(page)).to_contain_text("always writes one symbol")
        assert visitor.faults == []
    visitor.write_program("typed_while_the_server_was_down")

    with serve(data=tmp_path, port=urlsplit(address).port):
        expect(page.get_by_test_id("stAlertContentError")).to_contain_text("typed_while")
        cookies = visitor.context.cookies()
        visitor.context.close()  # so that nothing but the cookie is left of the browser
        visitor, stranger = Visitor(browser, address), Visitor(browser, address)
        visitor.context.add_cookies(cookies)
        for who, text, label in (visitor, "back(1", "1. echo ✓"), (stranger, "always", "1. echo"):
            page = who.open("Workbench", challenge="echo")
            expect(editor(page)).to_contain_text(text)
            expect(page.get_by_role("combobox")).to_have_value(label)
            who.context.close()


def test_a_mistake_is_marked_at_its_line_and_the_old_result_stays(visitor):
    page = visitor.open("Workbench")
    expect(row(page, "lead so far")).to_have_text(["0", "1", "0", "1", "2", "1", "1", "2"])
    visitor.delay_frames(0.3)
    visitor.write_program("x = 1\nwhile x:\n")
    page.keyboard.type("  pass", delay=120)  # while replies to older texts arrive
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("still going after")
    expect(page.locator(".cm-line")).to_have_text(["x = 1", "while x:", "  pass"])
    expect(page.locator(".cm-line.mistake")).to_have_text("while x:")
    expect(page.get_by_text("Old: the last version")).to_be_visible()
    expect(row(page, "lead so far")).to_have_count(8)

    press(page, "Restore")
    press(page, "Start again")
    page.keyboard.press("Escape")
    expect(editor(page)).to_contain_text("def majority")
    expect(page.locator(".cm-line.mistake")).to_have_count(0)
    expect(page.get_by_text("Old: the last version")).to_have_count(0)
    editor(page).press("ControlOrMeta+z")
    expect(editor(page)).to_contain_text("while x:")


def test_a_link_shares_a_program_and_never_overwrites_a_draft(visitor, tmp_path):
    page = visitor.open("Workbench", challenge="echo")
    visitor.write_program(f"# mine\n{WRONG}")
    expect(row(page, "writes")).to_contain_text(["b"])
    press(page, "Share")
    expect(page.get_by_text(pack(Text(f"# mine\n{WRONG}", "echo")))).to_be_visible()

    visitor.open("Workbench", code=pack(Text(WRONG, "echo")))
    visitor.write_program(RIGHT)
    visitor.expect_link(code=pack(Text(RIGHT, "echo")))
    page.reload()
    expect(editor(page)).to_contain_text("back(1")
    press(page, "Download")
    with page.expect_download() as download:
        press(page, "The program")
    assert mark(challenge("echo"), download.value.path().read_text("utf-8")).passed
    expect(page.get_by_role("button", name="Keep as my draft")).to_have_count(0)

    visitor.open("Workbench", challenge="echo")
    expect(editor(page)).to_contain_text("# mine")
    visitor.open("Workbench", code=pack(Text(RIGHT, "twins")))
    press(page, "Keep as my draft")
    visitor.expect_link(code=None, challenge="twins")
    page.reload()
    expect(editor(page)).to_contain_text("back(1")


def test_a_program_opens_on_the_other_pages_with_its_names_as_text(visitor, browser, address):
    page = visitor.open("Workbench")
    visitor.write_program(OWN)
    expect(row(page, MARKUP)).to_have_count(6)
    names = page.locator(".st-key-open-on a").all_inner_texts()
    page.locator(".st-key-open-on").get_by_role("link", name="Graph").click()
    expect(page.get_by_text("def mine(g, prompt):")).to_be_attached()
    for name in names:
        visitor.go_to(name.strip())
        visitor.expect_link(model="mine", program=pack(Text(OWN)), problem="aab")
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
        expect(page.locator("img[src='x']")).to_have_count(0)

    other = Visitor(browser, address)
    expect(other.open("Run", model="mine").get_by_text("names the model")).to_be_visible()
    other.open("Run", program=pack(Text("import os")))
    expect(other.page.get_by_text("Line 1: Nothing can be imported")).to_be_visible()
    other.page.goto(page.url)
    expect(other.page.get_by_role("radio", name="mine")).to_be_checked()
    other.context.close()


def test_no_reference_solution_reaches_the_browser(visitor):
    frames = []
    visitor.page.on("websocket", lambda socket: socket.on("framereceived", frames.append))
    for name in ("ball-tokens", "adder"):
        visitor.open("Workbench", challenge=name)
        press(visitor.page, "Check")
        expect(visitor.page.get_by_text("Wrong on")).to_be_visible()
    visitor.open("Workbench", view="Reference")
    expect(visitor.page.get_by_role("heading", name="Reading other tokens")).to_be_visible()
    sent = b"".join(frames).decode(errors="replace").replace("\\", "")
    lines = {line.strip() for task in challenges().values() for line in task.reference.split("\n")}
    assert "always writes one symbol" in sent
    assert [line for line in lines if len(line) > 30 and line in sent] == []
