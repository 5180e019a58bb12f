"""Time the app in Chromium: from a cold start, and from a changed setting to the finished picture.

python -m benchmarks.pages
"""

import statistics
import time

from tests.browser.driver import PAGES, Visitor, chromium, serve

CALCULATORS = ("ripple", "lookahead", "scratchpad")
WIDTHS = (6, 12, 32)
# Resolves once the script has started and ended, and the browser has then stayed idle for six
# frames in a row with no placeholder left. Gives the milliseconds to the first of those frames.
UNTIL_DRAWN = """async () => {
  const started = performance.now(), app = document.querySelector("[data-testid=stApp]");
  const running = () => app.dataset.testScriptState !== "notRunning";
  await new Promise((done) => new MutationObserver(done).observe(app, { attributes: true }));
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


def time_widening(visitor, name, model, digits):
    page = visitor.open(name, model=model, digits=digits - 1)
    slider = page.get_by_role("slider", name="Width in digits")
    page.wait_for_timeout(500)
    return timed(page, lambda: slider.press("ArrowRight"))


def main():
    with chromium() as browser:
        starts = [time_cold_start(browser) for _ in range(3)]
        print(f"From server start to the first answer: {statistics.median(starts):.1f} s")
        for name in ("", "Carry", "Graph", "Allocation", "Run", "Scaling"):
            with serve() as (address, _):  # a new server, so that no model is in its cache
                visitor = Visitor(browser, address, reduced_motion="reduce")
                visitor.open(name)
                visitor.page.wait_for_timeout(5000)  # for the imports in the background
                slowest = [
                    max(time_widening(visitor, name, model, digits) for model in CALCULATORS)
                    for digits in WIDTHS
                ]
                visitor.context.close()
            print(f"| {name or 'Home'} |", *(f"{taken:.2f} s |" for taken in slowest), flush=True)
        with serve() as (address, _):
            visitor = Visitor(browser, address, reduced_motion="reduce")
            page = visitor.open()
            links = page.locator(".st-key-page-links a")
            for visit in ("First", "Second"):
                times = [timed(page, links.nth(i + 1).click) for i in range(len(PAGES))]
                print(
                    f"{visit} visit:",
                    *(f"{n} {t:.2f} s," for n, t in zip(PAGES, times, strict=True)),
                )


if __name__ == "__main__":
    main()
