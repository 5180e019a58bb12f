"""Hold a real llama.cpp's answers against ours, on stress samples from each kind of GGUF file.

python -m benchmarks.gguf_exactness
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from explorer import load
from explorer.compiler.target import LLAMA_CPP
from explorer.runtime.gguf_export import write_gguf
from tests.runtime.llama_cpp import PROGRAM, serving

CASES = [  # name, settings, problems
    *((name, {"digits": 12}, 40) for name in ("ripple", "lookahead", "scratchpad")),
    *((name, {"digits": 32}, 8) for name in ("ripple", "lookahead", "reversed-adder")),
    ("scratchpad", {"digits": 64}, 8),
    ("lookup", {}, 20),
    *((name, {"length": 1000}, 8) for name in ("parity", "brackets", "recall")),
    *((name, {"length": 500}, 5) for name in ("reverse", "sort")),
    *((name, {"length": 64}, 10) for name in ("cups-layers", "cups-tokens")),
    ("expression", {}, 12),
    *((name, {}, 100) for name in ("trained-adder", "trained-scratchpad")),
    ("word-direct", {}, 40),
]


def main():
    if not PROGRAM:
        sys.exit("llama-server is not on PATH; see docs/precision.md.")
    torch.set_num_threads(1)
    failed = False
    for name, settings, count in CASES:
        model, same = load(name, **settings), 0
        attempts = model.attempt(list(model.domain.sample(count, seed=7)))
        with TemporaryDirectory() as folder:
            write_gguf(model, Path(folder, "model.gguf"))
            with serving(Path(folder, "model.gguf")) as complete:
                for question, ours, _ in attempts:
                    theirs, _ = complete(question.prompt)
                    fits = len(model.vocabulary.encode(question.prompt + ours)) < LLAMA_CPP.context
                    same += theirs == ours if fits else theirs.endswith("?")
        print(f"{name} {settings}: {same} of {count} the same", flush=True)
        failed |= same < count
    sys.exit(failed)


if __name__ == "__main__":
    main()
