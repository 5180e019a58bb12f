"""Check the calculators in 16 bits at every width to 12, as plain `transformers` loads them.

python -m benchmarks.precision [NAME ...]
"""

import sys
from dataclasses import replace
from itertools import product
from tempfile import TemporaryDirectory

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.utils.logging import disable_progress_bar

from explorer import load
from explorer.compiler.interpret import interpret
from explorer.runtime import checkpoint
from explorer.runtime.trace import trace
from explorer.runtime.verify import verify
from explorer.vocabulary import END

NAMES = "ripple", "lookahead", "scratchpad"
VERIFIED, GENERATED, TRACED = 250, 20, 4  # problems, for each width and kind of attention


def mistakes(model, tokenizer, digits, attention):
    """(wrong answers, wrong nodes, problems tried)."""
    domain, nines = model.domain, "9" * digits
    seed = attention == "eager"
    report = verify(model, domain.every() if digits <= 2 else domain.sample(VERIFIED, seed))

    questions, bad = list(domain.sample(GENERATED, 2 + seed)), domain.bad_prompts
    given = tokenizer([*(q.prompt for q in questions), *bad], padding=True, return_tensors="pt")
    written = model.llama.generate(**given)[:, given.input_ids.shape[1] :]
    texts = tokenizer.batch_decode(written, skip_special_tokens=True)
    expected = [*(q.draft.removesuffix(END) for q in questions), *"?" * len(bad)]
    wrong = report.wrong + sum(a != b for a, b in zip(texts, expected, strict=True))

    nodes = 0
    for question in [domain.read(f"{nines}*{nines}"), *questions[:TRACED]]:
        traced = trace(model, model.wrote(question, question.draft))
        exact = interpret(model.plan.graph, traced.ids)
        nodes += sum(traced[name].tolist() != values for name, values in exact.items())
    return wrong, nodes, report.total + len(texts)


def main():
    torch.set_num_threads(1)
    disable_progress_bar()
    failed = False
    for name, precision in product(sys.argv[1:] or NAMES, ("float16", "bfloat16")):
        found = []
        for digits, attention in product(range(1, 13), ("eager", "sdpa")):
            model = load(name, digits, precision=precision)
            with TemporaryDirectory() as folder:
                checkpoint.save(model, folder)
                llama = AutoModelForCausalLM.from_pretrained(folder, attn_implementation=attention)
                assert llama.dtype == getattr(torch, precision)
                tokenizer = AutoTokenizer.from_pretrained(folder)
                found.append(mistakes(replace(model, llama=llama), tokenizer, digits, attention))
        wrong, nodes, tried = map(sum, zip(*found, strict=True))
        print(f"{name}, {precision}: {wrong} of {tried:,} wrong, {nodes} wrong nodes", flush=True)
        failed |= bool(wrong or nodes)
    sys.exit(failed)


if __name__ == "__main__":
    main()
