"""Python integers, the interpreter and the stock model agree, node by node and exactly."""

import operator
from random import Random

import pytest

from explorer.compiler import (
    GraphBuilder,
    add_up,
    back,
    first,
    latest,
    maximum,
    relu,
    select,
    sign,
    where,
)
from explorer.compiler.check import CONTEXT
from explorer.compiler.interpret import interpret
from explorer.compiler.passes import make_plan
from explorer.compiler.sizes import measure, measure_stages
from explorer.problems.arithmetic.domains import ArithmeticDomain
from explorer.refusal import Refusal
from explorer.runtime.compiled import compile_model
from explorer.runtime.trace import record
from explorer.vocabulary import START_ID, Vocabulary

# Each token stands for one pair (x, y).
PAIRS = {f"<{x},{y}>": (x, y) for x in range(-12, 13) for y in range(4)}
VOCABULARY = Vocabulary(tuple(PAIRS))


def begin():
    g = GraphBuilder(VOCABULARY)
    x = g.token("x", lambda token: PAIRS.get(token, (0, 0))[0])
    y = g.token("y", lambda token: PAIRS.get(token, (0, 0))[1])
    return g, x, y


def random_text(random, length):
    ids = [START_ID, *(VOCABULARY.ids[token] for token in random.choices(list(PAIRS), k=length))]
    xs, ys = zip(*(PAIRS.get(VOCABULARY.tokens[i], (0, 0)) for i in ids), strict=True)
    return ids, list(xs), list(ys)


def assert_all_agree(graph, ids, truth):
    plan = make_plan(graph)
    llama = compile_model("test", plan, ArithmeticDomain()).llama
    interpreted, (residual, logits) = interpret(graph, ids), record(llama, ids)
    for node, home in plan.homes.items():
        expected = truth.get(node.name, interpreted[node.name])
        assert interpreted[node.name] == expected, node
        assert node.low <= min(expected) and max(expected) <= node.high, node
        for slot in range(home.written, min(home.last_read, len(residual))):
            assert residual[slot, :, home.column].tolist() == expected, (node, slot)
    written = [max(0, min(x, len(VOCABULARY) - 1)) for x in interpreted["next token"]]
    assert logits.argmax(-1).tolist() == written

    sizes = measure(plan)
    assert sizes.parameters == llama.num_parameters()
    assert sizes.nonzero_parameters == sum(int(p.count_nonzero()) for p in llama.parameters())
    for size in ("layers", "parameters", "nonzero_parameters", "operations", "cache_bytes"):
        assert sum(getattr(s, size) for s in measure_stages(plan).values()) == getattr(sizes, size)


def same(expression):
    return lambda g, x, y: expression(x, y), expression


CASES = {
    "linear": same(lambda x, y: 3 * x - 2 * y + 7),
    "negation": same(lambda x, y: 5 - -x),
    "product": same(lambda x, y: x * y),
    "product of negatives": same(lambda x, y: (x - 3) * (1 - y)),
    "square": same(lambda x, y: x * x),
    "quotient": same(lambda x, y: (x + y) // 5),
    "remainder": same(lambda x, y: (7 * x + y) % 10),
    "remainder within one step": same(lambda x, y: (y + 21) % 10),
    "curve times value": same(lambda x, y: (x // 4) * y),
    **{
        name: same(lambda x, y, name=name: getattr(operator, name)(x, y - 1))
        for name in ("lt", "le", "eq", "ne", "ge", "gt")
    },
    "comparison that ranges decide": same(lambda x, y: (y >= 0) + (y > 3) + x),
    "relu": (lambda g, x, y: relu(x - y), lambda x, y: max(x - y, 0)),
    "maximum": (lambda g, x, y: maximum(x, y), max),
    "sign": (lambda g, x, y: sign(x), lambda x, y: (x > 0) - (x < 0)),
    "sign of a natural": (lambda g, x, y: sign(y), lambda x, y: min(y, 1)),
    "select": (
        lambda g, x, y: select(x, [y, 7, -x, 0]),
        lambda x, y: [y, 7, -x, 0][max(0, min(x, 3))],
    ),
    "where": (
        lambda g, x, y: where(g.let("flag", y > 1), x // 3 + y, x * y - 4),
        lambda x, y: x // 3 + y if y > 1 else x * y - 4,
    ),
    "nested where": (
        lambda g, x, y: where(g.let("a", y > 1), where(g.let("b", x < 0), x % 4, 9), sign(x)),
        lambda x, y: (x % 4 if x < 0 else 9) if y > 1 else (x > 0) - (x < 0),
    ),
    "divide": (
        lambda g, x, y: (lambda q, r: 100 * q + r)(*g.divide("q", 9 * x + y, 7)),
        lambda x, y: 100 * ((9 * x + y) // 7) + (9 * x + y) % 7,
    ),
    "recall": (
        lambda g, x, y: g.recall(
            lambda a, b: [a * b % 7], [g.let("key", x + 12), y], [6], g.let("on", x != 5)
        )[0],
        lambda x, y: (x + 12) * y % 7 if x != 5 else 0,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_each_operation_on_every_input(name):
    in_graph, in_python = CASES[name]
    g, x, y = begin()
    graph = g.finish(g.let("result", in_graph(g, x, y)), 1, 1)
    ids = [START_ID, *(VOCABULARY.ids[token] for token in PAIRS)]
    expected = [int(in_python(x, y)) for x, y in [(0, 0), *PAIRS.values()]]
    assert_all_agree(graph, ids, {"result": expected, "next token": expected})


def looked_back(distance, values):
    return [values[max(t - distance, 0)] for t in range(len(values))]


def marked(flags, values, pick):
    """`pick` is 0 for the first marked token and -1 for the latest."""
    seen = ([p for p in range(t + 1) if flags[p]] or range(t + 1) for t in range(len(values)))
    return [values[positions[pick]] for positions in seen]


def test_heads_are_exact_across_the_whole_context():
    g, x, y = begin()
    ids, xs, ys = random_text(Random(0), CONTEXT - 1)
    rare, flags = g.let("rare", x == 12), [value == 12 for value in xs]
    # 44, 333 and 377 radians are the nearest to whole turns.
    looks = {f"{d} back": (back(d, x), looked_back(d, xs)) for d in (0, 1, 44, 333, 377, 699)}
    looks["first"] = first(rare, y), marked(flags, ys, 0)
    looks["latest"] = latest(rare, y), marked(flags, ys, -1)
    graph = g.finish(add_up(g.let(name, value) for name, (value, _) in looks.items()), 1, 1)
    assert_all_agree(graph, ids, {name: truth for name, (_, truth) in looks.items()})


def random_step(random, g, name, pool):
    """A new value, and the same thing computed on Python's integers."""
    (a, as_), (b, bs), (c, cs) = random.choices(pool, k=3)
    k = random.randint(1, 9)
    flag, flags = g.let(f"{name} flag", a > b), [i > j for i, j in zip(as_, bs, strict=True)]

    def each(function):
        return [int(function(*row)) for row in zip(as_, bs, cs, strict=True)]

    steps = [
        lambda: (k * a - b + 3, each(lambda a, b, c: k * a - b + 3)),
        lambda: (a * b, each(lambda a, b, c: a * b)),
        lambda: ((a + b) // k + c, each(lambda a, b, c: (a + b) // k + c)),
        lambda: ((a - c) % (k + 1), each(lambda a, b, c: (a - c) % (k + 1))),
        lambda: ((a == k) + maximum(b, c), each(lambda a, b, c: (a == k) + max(b, c))),
        lambda: (where(flag, c // k, a * b), each(lambda a, b, c: c // k if a > b else a * b)),
        lambda: (select(a, [b, k, c]), each(lambda a, b, c: [b, k, c][max(0, min(a, 2))])),
        lambda: (
            back(k, a) - b + 1,
            [i - j + 1 for i, j in zip(looked_back(k, as_), bs, strict=True)],
        ),
        lambda: (first(flag, c), marked(flags, cs, 0)),
        lambda: (latest(flag, c), marked(flags, cs, -1)),
    ]
    return random.choice(steps)()


@pytest.mark.parametrize("seed", range(40))
def test_random_graphs(seed):
    random, (g, x, y) = Random(seed), begin()
    ids, xs, ys = random_text(random, 30)
    pool, truth = [(x, xs), (y, ys)], {}
    for step in range(25):
        value, expected = random_step(random, g, f"n{step}", pool)
        if value.largest <= 300:
            pool.append((g.let(f"n{step}", value), expected))
            truth[f"n{step}"] = expected
    graph = g.finish(add_up(value for value, _ in pool[-8:]), 1, 1)
    assert len(truth.keys() & graph.by_name.keys()) >= 3
    assert_all_agree(graph, ids, truth)


@pytest.mark.parametrize(
    ("build", "complaint"),
    [
        (lambda g, x: g.let("huge", 10**6 * x), "‹huge› can reach 12,000,000"),
        (lambda g, x: g.let("stairs", (2000 * x) % 10), "‹stairs› adds up terms"),
        (lambda g, x: g.let("steep", sign(10**7 * x) * 1), "‹steep› reads sums"),
        (lambda g, x: g.let("far", back(CONTEXT, x)), "‹far› looks 700 back"),
        (lambda g, x: g.let("both", back(1, x) + relu(x)), "‹both› both reads"),
        (lambda g, x: g.let("x", x + 1), "Two nodes are named ‹x›"),
        (lambda g, x: relu(relu(x) - 1), "‹x›.* must be named"),
        (lambda g, x: where(x, 1, 2), "‹x› is used as a flag"),
        (lambda g, x: 1 if x > 0 else 2, "where"),
        (lambda g, x: x * 0.5, "not a whole number"),
        (lambda g, x: x // x, "fixed whole number"),
        (lambda g, x: g.let("big", 10**4 * x), "‹next token› gives logits"),
    ],
)
def test_what_cannot_be_exact_is_refused_by_name(build, complaint):
    g, x, _ = begin()
    with pytest.raises(Refusal, match=complaint):
        make_plan(g.finish(build(g, x), 1, 1))


def test_a_text_longer_than_the_context_is_refused():
    g, x, _ = begin()
    with pytest.raises(Refusal, match="701 tokens"):
        make_plan(g.finish(x, 400, 301))


def test_a_fact_outside_its_declared_range_is_refused():
    g, _, y = begin()
    graph = g.finish(g.let("fact", g.recall(lambda key: [key], [y], [2])[0]), 1, 1)
    with pytest.raises(Refusal, match="‹fact› recalls"):
        compile_model("test", make_plan(graph), ArithmeticDomain())


def test_a_long_running_sum_has_a_short_formula():
    _, x, y = begin()
    assert str(sum([x, y] * 500)).startswith("… + ")
