"""The scheduler balances, the allocator reuses, and both give the same result every time."""

import os
import subprocess
import sys

from explorer import catalog
from explorer.compiler import GraphBuilder, add_up, relu
from explorer.compiler.passes import make_plan
from explorer.vocabulary import Vocabulary


def chain(links):
    g = GraphBuilder(Vocabulary(tuple("0123456789")))
    x = value = g.token("x", lambda token: int(token) if token.isdigit() else 0)
    for link in range(links):
        value = g.let(f"link {link}", relu(9 - value))
    return g, x, value


def test_a_long_chain_needs_no_more_columns_than_a_short_one():
    short, long = (make_plan(g.finish(end, 1, 1)) for g, _, end in (chain(2), chain(40)))
    assert len(long.layers) == 41
    assert long.hidden_size == short.hidden_size


def test_work_with_slack_is_spread_over_the_layers():
    g, x, end = chain(10)
    spare = [g.let(f"spare {i}", (x + i) // 2) for i in range(20)]
    plan = make_plan(g.finish(end + add_up(spare), 1, 1))
    neurons = sum(layer.neurons for layer in plan.layers)
    assert len(plan.layers) == 11
    assert plan.mlp_width <= 2 * neurons / 10


def test_the_critical_path_of_ripple_is_its_carry_chain():
    plan = catalog.calculator("ripple").plan(6, "+-*")
    carries = [node for node in plan.critical_path if node.role == "carry"]
    assert [node.place for node in carries] == list(range(1, 12))
    assert [plan.homes[node].layer for node in carries] == list(range(4, 15))


def test_the_same_input_gives_the_same_bytes_in_any_process():
    script = """
import hashlib
from explorer import catalog
from explorer.compiler.emit import emit
for c in catalog.calculators():
    weights = emit(c.plan(1 if c.projects else 7, c.operators))
    print(hashlib.sha256(b"".join(w.tobytes() for w in weights.values())).hexdigest())
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second and len(first.split()) == len(catalog.calculators())
