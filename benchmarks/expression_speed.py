"""Time `expression`: compiling it, asking it, and from a problem typed on a page to its picture.

python -m benchmarks.expression_speed
"""

import statistics
from random import Random

import torch

from benchmarks.pages import fresh_visitor, time_baseline
from benchmarks.speed import row, seconds, stock_generate
from benchmarks.views import time_typing
from explorer import catalog
from tests.browser.driver import chromium

SEVEN_OPERATORS = {
    "whole numbers": "(({}+{}*{})-({}*-{}))*({}-{})+{}",
    "fractions": "({}/{}+{}/{})*({}-{}/{})+{}",
}
WIDEST = {"ripple": 32, "lookahead": 32, "scratchpad": 64}
REPEATS = 3


def fill(shape, random):
    return shape.format(*random.sample(range(2, 20), 8))


def time_model(digits):
    compiling = seconds(lambda: catalog.load("expression", digits), 5)
    model, random = catalog.load("expression", digits), Random(0)
    for kind, shape in SEVEN_OPERATORS.items():
        question = model.domain.read(fill(shape, random))
        asking = seconds(lambda question=question: model.ask(question.text), REPEATS)
        generating = seconds(lambda question=question: stock_generate(model, [question.prompt]))
        row(
            digits,
            model.llama.config.num_hidden_layers,
            f"{model.llama.num_parameters():,}",
            f"{compiling * 1000:,.0f} ms",
            kind,
            len(model.vocabulary.encode(question.draft)),
            f"{generating * 1000:,.0f} ms",
            f"{asking * 1000:,.0f} ms ({generating / asking:.0f}×)",
        )


def time_page(visitor, label, draw, **settings):
    """Each problem is new, so that no answer is cached. The first only warms the page."""
    page = visitor.open("Carry", **settings)
    times = [time_typing(page, "Problem", draw()) for _ in range(REPEATS + 1)][1:]
    print(f"{label}: {statistics.median(times):.2f} s", flush=True)


def main():
    torch.set_num_threads(1)
    catalog.load("expression", 1)  # so that imports are not timed
    row("Digits", "Layers", "Parameters", "Compile", "Problem", "Tokens", "`generate`", "`ask`")
    for digits in (12, 24):
        time_model(digits)

    random = Random(1)
    with chromium() as browser:
        print(f"Baseline, a change that alters nothing: {time_baseline(browser):.2f} s")
        with fresh_visitor(browser) as visitor:
            for kind, shape in SEVEN_OPERATORS.items():
                label = f"expression, seven operators on {kind}"
                time_page(visitor, label, lambda s=shape: fill(s, random), model="expression")
            for name, digits in WIDEST.items():

                def product(digits=digits):
                    return "*".join(
                        str(random.randrange(10 ** (digits - 1), 10**digits)) for _ in "lr"
                    )

                time_page(visitor, f"{name}, {digits} digits", product, model=name, digits=digits)


if __name__ == "__main__":
    main()
