"""Time every view of every page in Chromium, the first time on a server and the second.

python -m benchmarks.views
"""

from benchmarks.pages import fresh_visitor, time_baseline, timed
from tests.browser.driver import PAGES, chromium

SETTINGS = {
    "small": {"model": "lookahead", "digits": 4, "problem": "8176*903"},
    "large": {"model": "ripple", "digits": 29, "problem": f"{3**60}*{7**34}"},
}
TYPED = {
    "Scratchpad": ("School problem", ["58+67", "987*654"]),
    "Word_problems": (
        "Word problem",
        [
            "Ida has 48 figs and eats 9. How many are left?",
            "Ida has 4801 figs. " + "The sun is out. " * 15 + "She eats 95, buys 312 more and "
            "sells 1007. How many figs are left?",
        ],
    ),
}


def time_views(page):
    """Each tab but the first, and then the first again, so that it too is timed."""
    tabs = page.get_by_role("tab")
    names = tabs.all_inner_texts()
    return {
        name: timed(page, tabs.filter(has_text=name).first.click) for name in names[1:] + names[:1]
    }


def time_typing(page, label, text):
    box = page.get_by_label(label, exact=True)
    box.fill(text)
    return timed(page, lambda: box.press("Enter"))


def main():
    with chromium() as browser:
        print(f"Baseline, a change that alters nothing: {time_baseline(browser):.2f} s")
        for size, settings in SETTINGS.items():
            with fresh_visitor(browser) as visitor:
                page = visitor.open(**settings)
                menu = page.locator(".st-key-page-links")
                for visit in ("first", "second"):
                    for name in PAGES:
                        link = menu.get_by_role("link", name=name.replace("_", " "), exact=True)
                        times = {"link": timed(page, link.click)} | time_views(page)
                        cells = (f"{view} {taken:.2f}" for view, taken in times.items())
                        print(f"{size}, {visit}, {name}:", ", ".join(cells), flush=True)
        with fresh_visitor(browser) as visitor:
            for name, (label, texts) in TYPED.items():
                page = visitor.open(name)
                print(f"Typing on {name}:", *(f"{time_typing(page, label, t):.2f}" for t in texts))


if __name__ == "__main__":
    main()
