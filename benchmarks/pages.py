"""Time the app in Chromium: from a cold start, and from a changed setting to the finished picture.

python -m benchmarks.pages
"""

import statistics
import subprocess
import sys
import time
from contextlib import contextmanager

from tests.browser.driver import Visitor, chromium, serve

CALCULATORS = ("ripple", "lookahead", "scratchpad")
WIDTHS = (6, 12, 32)
VIEWS = {name: {} for name in ("", "Inside", "Carry", "Graph", "Allocation", "Run")}
VIEWS["Scaling"] = {"view": "By stage"}
# Resolves once the script has started and ended, and the browser has then stayed idle for six
# frames in a row with no placeholder left. Gives the milliseconds to the first of those frames.
UNTIL_DRAWN = """async () => {
  const started = performance.now(), app = document.querySelector("[data-testid=stApp]");
  const running = () => app.dataset.testScriptState !== "notRunning";
  await new Promise((done, fail) => {
    // A quick script ends before the page ever shows it as running, so listen to the socket.
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (request) {
      WebSocket.prototype.send = send;
      this.addEventListener("message", done, { once: true });
      this.send(request);
    };
    setTimeout(fail, 30000, new Error("The page's script never started."));
  });
  for (let calm = 0, since, before = performance.now(); ; ) {
    await new Promise(requestAnimationFrame);
    const now = performance.now();
    const waiting = running() || app.querySelector("[data-testid=stSkeleton]");
    calm = waiting || now - before > 40 ? 0 : calm + 1;
    if (calm === 1) since = now;
    if (calm === 6) return since - started;
    before = now;
  }
}"""


def timed(page, action):
    page.evaluate(f"() => {{ window.drawn = ({UNTIL_DRAWN})(); }}")
    action()
    return page.evaluate("window.drawn") / 1000


def time_cold_start(browser):
    started = time.perf_counter()
    with serve() as (address, _):
        visitor = Visitor(browser, address)
        visitor.page.goto(address)
        visitor.page.locator(".verdict.right").wait_for()
        taken = time.perf_counter() - started
        visitor.context.close()
    return taken


def time_widening(visitor, name, model, digits, **query):
    page = visitor.open(name, model=model, digits=digits - 1, **query)
    slider = page.get_by_role("slider", name="Width in digits")
    page.wait_for_timeout(500)
    return timed(page, lambda: slider.press("ArrowRight"))


def time_training(visitor):
    page = visitor.open("Train")
    started = time.perf_counter()
    page.locator(".st-key-train-start button").click()
    page.locator(".st-key-train-cancel").wait_for()
    figures = page.locator(".st-key-train-figures")
    figures.get_by_text("not past 99%").wait_for()
    figures.get_by_text("Passed 99%").wait_for()
    return time.perf_counter() - started


@contextmanager
def fresh_visitor(browser):
    """On a new server, so that no model is in its cache."""
    with serve() as (address, _):
        visitor = Visitor(browser, address, reduced_motion="reduce")
        visitor.open()
        yield visitor
        visitor.context.close()


def time_baseline(browser):
    """A move of the slider that alters nothing: the curves do not depend on the width."""
    with fresh_visitor(browser) as visitor:
        return statistics.median(time_widening(visitor, "Scaling", "ripple", 4) for _ in range(3))


def main():
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", "from transformers import LlamaForCausalLM"], check=True)
    importing = time.perf_counter() - started
    with chromium() as browser:
        cold = statistics.median(time_cold_start(browser) for _ in range(3))
        print(
            f"Server start to first answer: {cold:.1f} s ({cold / importing:.1f}× importing Llama)"
        )
        plain = time_baseline(browser)
        print(f"Baseline, a change that alters nothing on the page: {plain:.2f} s")
        for name, query in VIEWS.items():
            with fresh_visitor(browser) as visitor:
                slowest = [
                    max(time_widening(visitor, name, model, n, **query) for model in CALCULATORS)
                    for n in WIDTHS
                ]
            print(f"| {name or 'Home'} |", *(f"{t:.2f} s ({t / plain:.0f}×) |" for t in slowest))
        with fresh_visitor(browser) as visitor:
            print(f"From the click on Train to 99%: {time_training(visitor):.0f} s")


if __name__ == "__main__":
    main()
