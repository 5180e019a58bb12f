"""From an edit to the new result in a real browser, for every reference solution.

python -m benchmarks.workbench

Each is asked its longest problem. The time includes the pause that the editor waits for.
"""

import statistics
import sys

from explorer.challenges import challenges
from tests.browser.driver import Visitor, chromium, serve

EDITS = 3
LONGEST_SECONDS = 0.5
# The page lists a value that the answer does not need, under everything else that it draws.
WATCH = """name => {
    let typed;
    addEventListener("beforeinput", () => { typed = performance.now() }, { capture: true });
    globalThis.drawn = new Promise((done) => {
        const look = () => document.querySelector(".st-key-result")?.textContent.includes(name)
            ? done((performance.now() - typed) / 1000) : requestAnimationFrame(look);
        look();
    });
}"""


def seconds_for_edit(visitor, task, name):
    visitor.page.evaluate(WATCH, name)
    head, body = task.reference.split("\n", 1)
    visitor.write_program(f'{head}\n    g.let("{name}", prompt.token + 1)\n{body}')
    seconds = visitor.page.evaluate("drawn")
    visitor.settle()
    return seconds


def main():
    slowest = 0
    with serve() as (address, _), chromium() as browser:
        visitor = Visitor(browser, address)
        for task in challenges().values():
            visitor.open("Workbench", challenge=task.name, input=task.domain().longest)
            times = [seconds_for_edit(visitor, task, f"edit {n}") for n in range(EDITS)]
            print(f"{task.name}: median {statistics.median(times):.2f} s, most {max(times):.2f} s")
            slowest = max(slowest, *times)
    print(f"Slowest of all: {slowest:.2f} s")
    sys.exit(slowest > LONGEST_SECONDS)


if __name__ == "__main__":
    main()
