"""Time every command as a whole process, on small and large inputs.

    python -m benchmarks.commands

A cold run follows dropping the libraries and the project from the system's file cache (Linux).
"""

import os
import random
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from benchmarks.speed import row, seconds
from explorer.paths import APP

LONG_STORY = "Ida has 480 figs. " + "The sun is out. " * 15 + "She eats 95. How many are left?"
NAMED = {"LONG": "*".join(str(random.randrange(10**31, 10**32)) for _ in "lr"), "STORY": LONG_STORY}
REFUSED = ["run ripple 1+2+3", "compile lookup --digits 3", "train word-tool --out o --steps 0"]
COMMANDS = [
    "--help",
    "list",
    *REFUSED,
    "scaling",
    "compile ripple",
    "compile ripple --digits 32",
    "run ripple 123*456",
    "run ripple LONG --digits 32",
    "run trained-adder 347+928",
    "run trained-scratchpad 3/4+5/6",
    "run word-tool STORY",
    "verify lookahead --samples 100",
    "verify lookahead --digits 12 --samples 10000",
    "verify ripple --file rows.csv",
    "verify word-tool --samples 2000",
    "export ripple --out o --force",
    "export ripple --digits 32 --out o --force",
    "export ripple --onnx --out o --force",
    "export ripple --digits 12 --onnx --out o --force",
    "train trained-adder --out run --force",
]
ROWS = 100_000


def drop_file_cache():
    for folder in (Path(sysconfig.get_path("purelib")), APP / "explorer", APP / "assets"):
        for path in filter(Path.is_file, folder.rglob("*")):
            with path.open("rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def time_python(arguments, folder, statuses=(0,)):
    """Cold, then the median of the warm runs."""

    def run():
        done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True)
        assert done.returncode in statuses, done.stderr

    drop_file_cache()
    cold = seconds(run)
    return cold, seconds(run, 3 if cold < 2 else 1)


def main():
    with tempfile.TemporaryDirectory() as folder:
        products = (f"{random.randrange(1000)} × {random.randrange(1000)}" for _ in range(ROWS))
        Path(folder, "rows.csv").write_text("\n".join(["problem", *products]), encoding="utf-8")
        _, python = time_python(["-c", "pass"], folder)
        cold, llama = time_python(["-c", "from transformers import LlamaForCausalLM"], folder)
        print(f"Starting Python: {python:.3f} s. Importing Llama: {llama:.1f} s, cold {cold:.1f}.")
        for command in COMMANDS:
            arguments = [NAMED.get(word, word) for word in shlex.split(command)]
            statuses = (2,) if command in REFUSED else (0, 1) if "verify word" in command else (0,)
            cold, warm = time_python(["-m", "explorer", *arguments], folder, statuses)
            row(f"`{command}`", f"{cold:.2f} s", f"{warm:.2f} s", f"{warm / llama:.2f}×")


if __name__ == "__main__":
    main()
