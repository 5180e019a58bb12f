"""Remake the README's pictures from the running app.

python -m docs.screenshots
"""

import io
from pathlib import Path

from PIL import Image

from tests.browser.driver import Visitor, chromium, serve

FOLDER = Path(__file__).parent / "images"
STILLS = {
    "inside": ("Inside", {"why": 8, "node": "carry into the hundreds"}, ".neurons"),
    "graph": ("Graph", {}, "canvas"),
    "allocation": ("Allocation", {}, ".js-plotly-plot"),
    "race": ("Carry", {"view": "Race"}, ".lane"),
    "scaling": ("Scaling", {}, ".js-plotly-plot"),
}
FRAMES_IN_A_HOP = 7
# Stops the page's animations at a fraction of their length, so that frames are evenly spaced.
FREEZE = """(player, fraction) => {
  for (const animation of player.getAnimations({ subtree: true })) {
    animation.pause();
    animation.currentTime = fraction * animation.effect.getTiming().duration;
  }
}"""


def picture(png):
    return Image.open(io.BytesIO(png)).convert("RGB")


def film_carry(visitor):
    page = visitor.open("Carry", problem="789*456")
    page.get_by_role("button", name="Restart").click()
    player, forward = page.locator(".player"), page.get_by_role("button", name="Step forward")
    frames, durations = [], []
    for _ in range(int(page.locator(".scrub").get_attribute("max"))):
        forward.click()
        count = FRAMES_IN_A_HOP if player.locator(".carry .new").count() else 1
        for frame in range(1, count + 1):
            player.evaluate(FREEZE, frame / count)
            frames.append(picture(player.screenshot()))
            durations.append(90 if frame < count else 1100)
    frames[0].save(FOLDER / "carry.gif", append_images=frames[1:], duration=durations, loop=0)


def main():
    FOLDER.mkdir(exist_ok=True)
    with serve() as (address, _), chromium() as browser:
        film_carry(Visitor(browser, address))
        visitor = Visitor(browser, address, reduced_motion="reduce")
        for name, (page, query, drawn) in STILLS.items():
            visitor.open(page, **query).locator(drawn).first.wait_for()
            visitor.page.wait_for_timeout(2000)
            picture(visitor.page.screenshot()).save(FOLDER / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
