"""Time compiling and answering in each format, and answering in llama.cpp, on one thread.

python -m benchmarks.runtimes
"""

import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import torch

from explorer import load
from explorer.compiler.target import TARGETS
from explorer.runtime.gguf_export import write_gguf
from tests.runtime.llama_cpp import PROGRAM, serving

COMPILED = [(name, digits) for name in ("ripple", "lookahead", "scratchpad") for digits in (3, 12)]
TRAINED = [("trained-adder", None), ("trained-scratchpad", None)]
REPEATS = 3


def timed(work, *arguments, **named):
    """(its result, the median of its times)."""
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        result = work(*arguments, **named)
        times.append(time.perf_counter() - started)
    return result, f"{1000 * median(times):,.0f} ms"


def main():
    if not PROGRAM:
        sys.exit("llama-server is not on PATH; see docs/precision.md.")
    torch.set_num_threads(1)
    answers = [f"Answer, {name}" for name in TARGETS]
    headings = ["Model", "Digits", *(f"Compile, {name}" for name in TARGETS), *answers, "llama.cpp"]
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for name, digits in COMPILED + TRAINED:
        compiling, answering = [""] * 3, [""] * 3
        for place, precision in enumerate(TARGETS if digits else [None]):
            model, seconds = timed(load, name, digits, precision=precision)
            question = model.domain.read(model.domain.examples[0])
            (attempt,), answering[place] = timed(model.token_by_token, [question])
            compiling[place] = seconds if digits else ""
        with TemporaryDirectory() as folder:
            write_gguf(load(name, digits), Path(folder, "model.gguf"))
            with serving(Path(folder, "model.gguf")) as complete:
                runs = [complete(question.prompt, cache_prompt=False) for _ in range(REPEATS)]
        assert {text for text, _ in runs} == {attempt.written}
        theirs = f"{1000 * median(seconds for _, seconds in runs):,.1f} ms"
        print(f"| {' | '.join([f'`{name}`', str(digits or ''), *compiling, *answering, theirs])} |")


if __name__ == "__main__":
    main()
