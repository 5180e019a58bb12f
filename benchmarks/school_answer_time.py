"""How long `trained-scratchpad` takes to answer, by family, token by token on one thread.

python benchmarks/school_answer_time.py
"""

import time
from collections import defaultdict
from statistics import median

import torch

from explorer import catalog

PROBLEMS = 160

torch.set_num_threads(1)
model = catalog.load("trained-scratchpad")
model.ask(model.domain.examples[0])  # the first call pays for setting up
rows = defaultdict(list)
for question in model.domain.sample(PROBLEMS, seed=0):
    cpu, wall = time.process_time(), time.perf_counter()
    tokens = len(model.vocabulary.encode(model.token_by_token([question])[0].written)) + 1
    for name in (dict(question.slices)["family"], "all"):
        rows[name].append((tokens, time.process_time() - cpu, time.perf_counter() - wall))

print(f"{'medians':18}{'tokens':>8}{'CPU s':>8}{'wall s':>8}{'most CPU s':>12}")
for name, measured in sorted(rows.items()):
    tokens, cpu, wall = map(median, zip(*measured, strict=True))
    print(f"{name:18}{tokens:8.0f}{cpu:8.3f}{wall:8.3f}{max(row[1] for row in measured):12.3f}")
