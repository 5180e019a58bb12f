"""Check `expression`, through its real weights, on 100,000 seeded expressions and on every
expression of up to three one-digit operands. It takes about 25 minutes of one core.

One pass over a draft shows that greedy decoding writes it, and its answer is compared with
`fractions.Fraction`. Progress is kept in the folder, a file for each family, so a run can be
resumed or shared out. With no family named, it does them all.

    python benchmarks/expression_exactness.py FOLDER [FAMILY ...]
"""

import hashlib
import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

import torch

from explorer import load
from explorer.problems.domain import Question
from explorer.problems.expression.domain import ExpressionDomain
from explorer.problems.expression.numbers import Cause
from explorer.problems.expression.sampling import FAMILIES, one_digit_expressions
from explorer.problems.expression.truth import true_answer
from explorer.problems.expression.working import work_out
from explorer.runtime.drafts import MARGIN, leads
from explorer.runtime.model import Model
from explorer.vocabulary import END, END_ID

DIGITS, SEED, CHUNK = 12, 0, 1000
DOMAIN = ExpressionDomain(DIGITS)
BATCH_TOKENS = 1000
ONE_DIGIT = "one-digit operands"
# Different expressions of each family. Those with long workings are fewer, to save time.
MIX = {
    "whole numbers": 10_000,
    "fractions": 12_000,
    "decimals": 15_000,
    "long carries": 53_000,
    "hard quotients": 9_000,
    "long Euclid": 500,
    "powers": 500,
}


def expressions() -> Iterator[tuple[str, str]]:
    seen: set[str] = set()
    for family, count in MIX.items():
        random, wanted = Random(f"{family} {SEED}"), len(seen) + count
        while len(seen) < wanted:
            if (text := FAMILIES[family](random, DIGITS)) not in seen:
                seen.add(text)
                yield family, text
    yield from ((ONE_DIGIT, text) for text in one_digit_expressions())


@torch.inference_mode()
def follow(model: Model, questions: list[Question]) -> list[bool]:
    """Few of these texts have one shape, so those of like length are filled out at the end."""
    prompts = [model.vocabulary.encode_prompt(question.prompt) for question in questions]
    rows = [
        p + model.vocabulary.encode(q.draft or END) for p, q in zip(prompts, questions, strict=True)
    ]
    waiting = sorted(range(len(rows)), key=lambda i: len(rows[i]), reverse=True)
    follows = [False] * len(rows)
    while waiting:
        length = len(rows[waiting[0]])
        size = max(1, BATCH_TOKENS // length)
        batch, waiting = waiting[:size], waiting[size:]
        ids = torch.tensor([rows[i] + [END_ID] * (length - len(rows[i])) for i in batch])
        lead = leads(model.llama, model.llama(ids[:, :-1], use_cache=False).logits, ids[:, 1:])
        for i, its in zip(batch, lead, strict=True):
            follows[i] = bool((its[len(prompts[i]) - 1 : len(rows[i]) - 1] > MARGIN).all())
    return follows


def outcome(question: Question, follows: bool) -> str:
    working = work_out(question.text, DIGITS)
    if not follows or DOMAIN.answer(working.text) != question.expected:
        print("Wrong:", question.text)
        return "wrong"
    if working.cause is Cause.ZERO_DIVISOR:
        try:
            true_answer(question.text)
        except ZeroDivisionError:
            return f"? ({working.cause})"
        return "wrong"
    return f"? ({working.cause})" if working.cause else "right"


def check(model: Model, family: str, file: Path) -> int:
    """Go on from where the file left off, and give how many were wrong."""
    weights = b"".join(weight.numpy().tobytes() for weight in model.llama.parameters())
    fresh = {"weights": hashlib.sha256(weights).hexdigest(), "done": 0, "tokens": 0, "seconds": 0}
    state = json.loads(file.read_text()) if file.exists() else fresh | {"outcomes": {}}
    if state["weights"] != fresh["weights"]:
        sys.exit(f"{file} is for other weights; name a new folder.")
    outcomes = Counter(state["outcomes"])
    waiting = islice((text for its, text in expressions() if its == family), state["done"], None)
    while chunk := list(islice(waiting, CHUNK)):
        started = time.process_time()
        questions = list(map(DOMAIN.question, chunk))
        outcomes.update(map(outcome, questions, follow(model, questions)))
        state["done"] += len(chunk)
        state["tokens"] += sum(len(model.vocabulary.encode(q.draft or END)) for q in questions)
        state["seconds"] += time.process_time() - started
        file.write_text(json.dumps(state | {"outcomes": outcomes}, indent=1))
    print(f"{family}: {state['done']:,} expressions, {state['tokens']:,} tokens:", dict(outcomes))
    return outcomes["wrong"]


def main(folder: Path, families: list[str]) -> None:
    torch.set_num_threads(1)
    folder.mkdir(exist_ok=True)
    model, families = load("expression", DIGITS), families or [*MIX, ONE_DIGIT]
    sys.exit(sum(check(model, family, folder / f"{family}.json") for family in families) > 0)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
