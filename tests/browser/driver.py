"""Starts the real app on loopback and drives it with Chromium. Benchmarks use it too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil
from playwright.sync_api import expect, sync_playwright

from explorer.paths import APP

PAGES = [script.stem.partition("_")[2] for script in sorted((APP / "pages").glob("*.py"))]
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
PATIENCE_MS = 90_000
SETTLED = """() => !wire.held && !wire.awaiting
    && document.querySelector("[data-test-script-state=notRunning]")"""
expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def serve(*arguments, carrylab=(sys.executable, "-m", "explorer"), data=None, port=0):
    """Yields (address, process) as soon as the server accepts connections."""
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        process = psutil.Popen(
            [*carrylab, "app", "--port", str(port), *arguments],
            cwd=folder,
            env=os.environ
            | {
                "CARRYLAB_DATA": str(data or Path(folder, "data")),
                "STREAMLIT_SERVER_HEADLESS": "true",
            },
            stdout=subprocess.DEVNULL,
        )
        try:
            _wait_for(port, process)
            yield f"http://127.0.0.1:{port}", process
        finally:
            with suppress(psutil.NoSuchProcess):
                for each in [process, *process.children(recursive=True)]:
                    each.kill()
            process.wait()


def _wait_for(port, process):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while time.monotonic() < deadline and process.poll() is None:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
            return
        time.sleep(0.05)
    raise RuntimeError("The app did not start.")


@contextmanager
def chromium():
    flags = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        yield browser
        browser.close()


class Visitor:
    """One browser tab. `faults` collects console errors and requests that leave the app.

    Find widgets by role: one that has been replaced stays in the page, hidden, until the run ends.
    """

    def __init__(self, browser, address, **options):
        self.address, self.faults = address, []
        self.context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}} | options)
        self.context.add_init_script(path=Path(__file__).with_name("wire.js"))
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._note_message)
        self.page.on("request", self._note_request)

    def open(self, page="", **query):
        self.page.goto(f"{self.address}/{page}?{urlencode(query)}")
        expect(self.page.get_by_role("heading", level=1).first).to_be_visible()
        self.settle()
        return self.page

    def go_to(self, name):
        self.page.locator(".st-key-page-links").get_by_role("link", name=name, exact=True).click()
        expect(self.page).to_have_title("Carry Lab" if name == "Home" else f"{name} · Carry Lab")
        self.settle()

    def type_problem(self, text):
        box = self.page.get_by_role("textbox", name="Problem", exact=True)
        box.fill(text)
        box.press("Enter")

    def write_program(self, text):
        self.page.get_by_role("textbox", name="Program").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text)

    def delay_frames(self, seconds):
        """From now until the next reload, as a slow network would: half on each way."""
        self.page.evaluate("milliseconds => { wire.delay = milliseconds }", 500 * seconds)

    def expect_link(self, **values):
        """Wait until the address holds these values, and none of those that are None."""
        self.page.wait_for_function(
            """values => Object.entries(values).every(
                ([name, value]) => new URLSearchParams(location.search).get(name) === value)""",
            arg=values,
        )

    def wait_for_training(self, past):
        """The worker yields to everything else, so this lasts for as long as its job is live."""
        expect(self.page.locator(".st-key-train-cancel:visible").first).to_be_visible()
        self.page.wait_for_function(
            """past => {
                const figures = document.querySelector(".st-key-train-figures")?.textContent;
                const step = figures?.match(/At step ([0-9,]+)/)?.[1].replaceAll(",", "");
                return step > past || !document.querySelector(".st-key-train-cancel");
            }""",
            arg=past,
            timeout=0,
        )

    def settle(self):
        """Wait until the script has run to its end, and without an exception."""
        self.page.wait_for_function(SETTLED)
        assert not self.page.get_by_test_id("stException").all_inner_texts()

    def _note_message(self, message):
        # On a deep link, Streamlit first looks for its server under the page's path.
        probing = "/_stcore/" in message.location.get("url", "") and "404" in message.text
        if message.type == "error" and not probing:
            self.faults.append(f"{message.text} {message.location}")

    def _note_request(self, request):
        url = urlsplit(request.url)
        if url.scheme in ("http", "https") and not request.url.startswith(self.address):
            self.faults.append(f"left the app: {request.url}")
