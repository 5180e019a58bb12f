"""Verify every problem at 3 digits, and carry-stressing samples at greater widths.

python -m benchmarks.exactness [NAME ...]
"""

import sys

from explorer import load
from explorer.runtime.verify import verify

SAMPLES = {6: 10_000, 12: 2_000, 32: 200, 64: 30}
WIDEST = {"ripple": 32, "lookahead": 32, "scratchpad": 64, "reversed-adder": 32}


def main():
    wrong = 0
    for name in sys.argv[1:] or WIDEST:
        for digits in (3, *(width for width in SAMPLES if width <= WIDEST[name])):
            model = load(name, digits)
            domain = model.domain
            report = verify(
                model, domain.sample(SAMPLES[digits], 1) if digits > 3 else domain.every()
            )
            print(f"{name}, {digits} digits: {report.correct:,} of {report.total:,}", flush=True)
            wrong += report.wrong
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
