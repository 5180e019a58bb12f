"""Time compiling, answering, planning and verifying, beside plain baselines.

python -m benchmarks.speed
"""

import random
import resource
import statistics
import subprocess
import sys
import time

import torch
from transformers import LlamaForCausalLM

from explorer import catalog

MODELS = {
    "ripple": (3, 6, 12, 32),
    "lookahead": (3, 12, 32),
    "scratchpad": (3, 12, 32, 64),
    "lookup": (2,),
    "reversed-adder": (3,),
}
GENERATED = 20_000  # problems that the baseline for verifying answers with model.generate


def seconds(action, repeats=1):
    """The median of several runs."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def stock_generate(model, prompts):
    ids = torch.tensor([model.vocabulary.encode_prompt(prompt) for prompt in prompts])
    return model.llama.generate(ids, do_sample=False, max_new_tokens=model.max_new_tokens)


def time_model(name, digits):
    """Baselines: initialising a random Llama of the same shape, and `model.generate`."""
    compiling = seconds(lambda: catalog.load(name, digits), 5)
    model = catalog.load(name, digits)
    initialising = seconds(lambda: LlamaForCausalLM(model.llama.config), 3)

    def problem():
        left, right = (random.randrange(10 ** (digits - 1), 10**digits) for _ in "lr")
        return f"{left}{model.domain.ops[-1]}{right}"

    repeats = 15 if digits <= 12 else 3
    answering = seconds(lambda: model.token_by_token([model.domain.read(problem())]), repeats)
    asking = seconds(lambda: model.ask(problem()), repeats)
    generating = seconds(lambda: stock_generate(model, [problem() + "="]), repeats)
    sizes = catalog.calculator(name).sizes(digits, model.domain.ops)
    counts = sizes.layers, sizes.hidden_size, sizes.mlp_width, sizes.parameters
    row(
        f"`{name}`",
        digits,
        *(f"{count:,}" for count in (*counts, sizes.nonzero_parameters, sizes.max_new_tokens)),
        f"{compiling * 1000:,.0f} ms ({compiling / initialising:.1f}×)",
        f"{answering * 1000:,.0f} ms ({answering / generating:.1f}×)",
        f"{asking * 1000:,.0f} ms ({asking / generating:.2f}×)",
    )


def time_program(name, length):
    compiling = seconds(lambda: catalog.load(name, length=length), 5)
    model = catalog.load(name, length=length)
    initialising = seconds(lambda: LlamaForCausalLM(model.llama.config), 3)
    question = model.domain.read(model.domain.longest)
    answering = seconds(lambda: model.token_by_token([question]), 3)
    asking = seconds(lambda: model.ask(question.text), 3)
    generating = seconds(lambda: stock_generate(model, [question.prompt]), 3)
    sizes = catalog.program(name).sizes(length)
    counts = length, sizes.layers, sizes.hidden_size, sizes.heads, sizes.parameters
    row(
        f"`{name}`",
        *(f"{count:,}" for count in (*counts, sizes.max_new_tokens)),
        f"{compiling * 1000:,.0f} ms ({compiling / initialising:.1f}×)",
        f"{answering * 1000:,.0f} ms ({answering / generating:.1f}×)",
        f"{asking * 1000:,.0f} ms ({asking / generating:.2f}×)",
    )


def time_verifying():
    arguments = ["-m", "explorer", "verify", "ripple", "--ops", "+", "--exhaustive"]
    taken = seconds(
        lambda: subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
    )
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6
    torch.set_num_threads(2)
    model = catalog.load("ripple", 3, "+")
    batch = [f"{random.randrange(100, 1000)}+{random.randrange(100, 1000)}=" for _ in range(1000)]
    generating = seconds(lambda: stock_generate(model, batch), GENERATED // 1000) * 1000
    print(
        f"\nVerifying 1,000,000 sums: {taken:.0f} s and {peak:.2f} GB. By model.generate in "
        f"batches of 1,000, scaled from {GENERATED:,}: {generating:.0f} s "
        f"({taken / generating:.2f}×)."
    )


def main():
    torch.set_num_threads(1)
    row(
        "Calculator",
        "Digits",
        "Layers",
        "Hidden",
        "MLP",
        "Parameters",
        "Non-zero",
        "Tokens",
        "Compile and load",
        "Token by token",
        "`ask`",
    )
    for name, widths in MODELS.items():
        for digits in widths:
            time_model(name, digits)

    print()
    sizes = "Length", "Layers", "Hidden", "Heads", "Parameters", "Tokens"
    row("Program", *sizes, "Compile and load", "Token by token", "`ask`")
    for program in catalog.programs():
        for length in (32, 512) if program.size.name == "length" else ():
            time_program(program.name, length)

    calculators = catalog.calculators()
    planning = seconds(lambda: [c.sizes(n, c.operators) for c in calculators for n in range(1, 33)])
    print(f"\nAll plans to 32 digits: {planning:.1f} s.")

    time_verifying()


if __name__ == "__main__":
    main()
