"""Runs a real llama.cpp, with no flags beyond the prompt. Benchmarks use it too."""

import os
import re
import shutil
import subprocess

PROGRAM = shutil.which("llama-completion")
TRIES = 30


def complete(file, prompt):
    """(the prompt and what is written after it, seconds spent in the model)."""
    for _ in range(TRIES):  # it may exit before its logging thread has printed everything
        done = subprocess.run(
            [PROGRAM, "-m", file, "-p", prompt],
            env=os.environ | {"LLAMA_ARG_THREADS": "1"},  # two crawl on a busy machine
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=300,
            check=True,
        )
        if len(times := re.findall(r"eval time = +([\d.]+) ms", done.stderr)) == 2:
            text, ended, _ = done.stdout.partition(" [end of text]")
            assert ended, f"It never wrote the end token: {text[:200]}"
            return text, sum(map(float, times)) / 1000
    raise RuntimeError(f"llama.cpp never finished its output: {done.stderr[-500:]}")
