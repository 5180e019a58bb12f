import csv
import zipfile
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.driver import Visitor, serve


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    return download.value.path()


def test_follow_the_tokens_break_a_copy_and_download_the_intact_model(visitor):
    page = visitor.open("Run", problem="478+365")
    expect(page.locator(".logits .chosen code")).to_have_text("8")
    expect(page.locator(".attention .job").nth(1)).to_contain_text("from 1 back")
    page.locator(".st-key-written").get_by_role("radio").nth(1).click()
    expect(page.locator(".logits .chosen code")).to_have_text("4")

    page.get_by_role("tab", name="Break it").click()
    expect(page.locator(".digits .differs")).to_have_text("43")  # a 3 under the true 4
    expect(page.locator(".player .tape")).to_contain_text("478+365=833")
    page.get_by_role("button", name="Score it on").click()
    expect(page.get_by_text("Intact: 200 of 200 right")).to_be_visible()
    expect(page.get_by_text("Damaged:")).not_to_contain_text("200 of 200")

    page.get_by_role("tab", name="Download").click()
    expect(page.get_by_text("478+365=843")).to_be_visible()
    archive = zipfile.ZipFile(downloaded(page, "Download the checkpoint"))
    assert "ripple-3/model.safetensors" in archive.namelist()


def test_a_file_is_checked_while_another_visitors_million_runs(visitor, browser, address):
    page = visitor.open("Run", view="Verify", ops="+")
    page.get_by_role("radio", name="Every problem").click()
    expect(page.get_by_text("All 1,000,000 of them.")).to_be_visible()
    page.locator(".st-key-verify-start button").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    visitor.go_to("Carry")

    other = Visitor(browser, address)
    theirs = other.open("Run", view="Verify")
    expect(theirs.get_by_role("button", name="Cancel")).to_have_count(0)
    theirs.get_by_role("radio", name="A file").click()
    sums = {"name": "*sums*.txt", "mimeType": "text/plain", "buffer": b"1+2\n3*4=13\n1234+1\n"}
    theirs.locator("input[type=file]").set_input_files(sums)
    theirs.locator(".st-key-verify-start button").click()
    expect(theirs.locator(".st-key-verify-sum")).to_contain_text("2 of 2")
    expect(theirs.get_by_text("on *sums*.txt")).to_be_visible()
    assert b"1234+1" in downloaded(theirs, "Download all these rows").read_bytes()
    theirs.locator("input[type=file]").set_input_files(sums | {"buffer": b"\n"})
    expect(theirs.locator(".st-key-verify-sum")).to_have_count(0)
    other.context.close()
    assert other.faults == []

    visitor.go_to("Run")
    page.get_by_role("tab", name="Verify").click()
    expect(page.get_by_text("of 1,000,000 problems,")).to_be_visible()
    page.get_by_test_id("stSidebar").get_by_text("lookup", exact=True).click()
    visitor.expect_link(model="lookup", digits="2")
    page.get_by_role("slider", name="Width in digits").press("ArrowRight")
    expect(page.get_by_role("alert")).to_contain_text("projected")  # and yet it can be cancelled
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled after")).to_be_visible()


def test_a_count_out_of_range_runs_nothing_and_a_broken_model_has_failures(visitor):
    page = visitor.open("Run", view="Verify", digits=2, ops="+", broken="true")
    count, start = page.get_by_label("Problems"), page.locator(".st-key-verify-start button")
    for refused in 0, 5_000_000:
        count.fill(str(refused))
        start.click()
        expect(page.get_by_role("alert")).to_contain_text(f"not {refused:,}")
        visitor.settle()
        expect(page.get_by_text("on a sample of")).to_have_count(0)

    count.fill("40")
    start.click()
    expect(page.get_by_text("on a sample of 40")).to_be_visible()
    failures = csv.DictReader(
        downloaded(page, "Download the failures").read_text(encoding="utf-8-sig").splitlines()
    )
    assert {int(row["expected"]) - int(row["model_answer"]) for row in failures} == {10}


def test_a_restart_keeps_the_view_and_tells_of_the_job_that_it_dropped(browser, tmp_path):
    with serve(data=tmp_path) as (address, _):
        visitor = Visitor(browser, address)
        page = visitor.open("Run", view="Verify", count=1_000_000, via="link-1")
        page.get_by_role("slider", name="Width in digits").press("ArrowRight")
        visitor.expect_link(digits="4")
        page.locator(".st-key-verify-start button").click()
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    with serve(data=tmp_path, port=urlsplit(address).port):
        expect(page.get_by_text("The server was restarted")).to_be_visible()
        expect(page.get_by_role("slider", name="Width in digits")).to_have_value("4")
        visitor.context.close()
