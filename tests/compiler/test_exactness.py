"""Python integers, the interpreter and the stock model agree, node by node and exactly."""

import operator
from dataclasses import replace
from itertools import accumulate, product
from random import Random

import pytest
import torch
from onnx import helper
from onnxruntime import InferenceSession
from torch.nn.attention import SDPBackend, sdpa_kernel

from explorer.compiler import (
    GraphBuilder,
    add_up,
    back,
    clamp,
    first,
    latest,
    maximum,
    minimum,
    relu,
    select,
    sign,
    where,
)
from explorer.compiler.check import check
from explorer.compiler.interpret import complete, interpret
from explorer.compiler.passes import make_plan
from explorer.compiler.shape import CONTEXT, NARROW, WIDE
from explorer.compiler.target import BFLOAT16, FLOAT16, FLOAT32, LLAMA_CPP, TARGETS
from explorer.problems.arithmetic.domains import ArithmeticDomain
from explorer.refusal import Refusal
from explorer.runtime.compiled import compile_model
from explorer.runtime.generate import generate
from explorer.runtime.half_cache import HALF_CACHE
from explorer.runtime.onnx_export import OnnxLlama
from explorer.runtime.trace import record
from explorer.sizes import measure, measure_stages
from explorer.vocabulary import END_ID, START_ID, Vocabulary

# Each token stands for one pair (x, y).
PAIRS = {f"<{x},{y}>": (x, y) for x in range(-12, 13) for y in range(4)}
VOCABULARY = Vocabulary(tuple(PAIRS))

every_target = pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)


def begin(target=FLOAT32):
    g = GraphBuilder(VOCABULARY, target)
    x = g.token("x", lambda token: PAIRS.get(token, (0, 0))[0])
    y = g.token("y", lambda token: PAIRS.get(token, (0, 0))[1])
    return g, x, y


def random_text(random, length):
    ids = [START_ID, *(VOCABULARY.ids[token] for token in random.choices(list(PAIRS), k=length))]
    xs, ys = zip(*(PAIRS.get(VOCABULARY.tokens[i], (0, 0)) for i in ids), strict=True)
    return ids, list(xs), list(ys)


def assert_all_agree(graph, ids, truth, attention="sdpa"):
    plan = make_plan(graph)
    llama = compile_model("test", plan, ArithmeticDomain()).llama
    llama.set_attn_implementation(attention)
    assert llama.dtype == getattr(torch, graph.target.dtype)
    interpreted, (residual, logits) = interpret(graph, ids), record(llama, ids)
    for node, home in plan.homes.items():
        if node.is_fraction:
            continue
        expected = truth.get(node.name, interpreted[node.name])
        assert interpreted[node.name] == expected, node
        assert node.low <= min(expected) and max(expected) <= node.high, node
        for slot in range(home.written, home.cleared or len(residual)):
            assert residual[slot, :, home.column].tolist() == expected, (node, slot)
    written = [max(END_ID, min(x, len(VOCABULARY) - 1)) for x in interpreted["next token"]]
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
    "minimum": (lambda g, x, y: minimum(x, y), min),
    "clamp": (lambda g, x, y: clamp(x + y, -3, 7), lambda x, y: max(-3, min(x + y, 7))),
    "clamp from outside": (lambda g, x, y: clamp(y, 5, 7) + x, lambda x, y: 5 + x),
    "remainder by rounding": same(lambda x, y: (80_001 * x + y) % 7),
    "quotient by rounding": same(lambda x, y: (9_999 * x + y) // 1000),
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


TOO_LARGE = {
    FLOAT32: [],
    FLOAT16: ["remainder by rounding", "quotient by rounding"],
    BFLOAT16: [
        "remainder by rounding",
        "quotient by rounding",
        "square",
        "select",
        "divide",
        "recall",
    ],
}


@every_target
@pytest.mark.parametrize("name", CASES)
def test_each_operation_on_every_input(name, target):
    in_graph, in_python = CASES[name]
    g, x, y = begin(target)
    graph = g.finish(g.let("result", in_graph(g, x, y)), 1, 1)
    if name in TOO_LARGE[target]:
        with pytest.raises(Refusal, match=f"‹.*›.* {target.name}"):
            make_plan(graph)
        return
    ids = [START_ID, *(VOCABULARY.ids[token] for token in PAIRS)]
    expected = [int(in_python(x, y)) for x, y in [(0, 0), *PAIRS.values()]]
    assert_all_agree(graph, ids, {"result": expected, "next token": expected})


def looked_back(distance, values):
    return [values[max(t - distance, 0)] for t in range(len(values))]


def marked(flags, values, pick):
    """`pick` is 0 for the first marked token and -1 for the latest."""
    seen = ([p for p in range(t + 1) if flags[p]] or range(t + 1) for t in range(len(values)))
    return [values[positions[pick]] for positions in seen]


@every_target
@pytest.mark.parametrize("attention", ["eager", "sdpa"])
def test_heads_are_exact_across_the_whole_context(target, attention):
    g, x, y = begin(target)
    ids, xs, ys = random_text(Random(0), target.heads[0].context - 1)
    rare, flags = g.let("rare", x == 12), [value == 12 for value in xs]
    # 44, 333 and 377 radians are the nearest to whole turns.
    looks = {f"{d} back": (back(d, x), looked_back(d, xs)) for d in (0, 1, 44, 333, 377, 699)}
    never = g.token("never", lambda token: token == "<unk>")
    looks["none yet"] = latest(never, x) - first(never, y), xs
    looks["first"] = first(rare, y), marked(flags, ys, 0)
    looks["latest"] = latest(rare, y), marked(flags, ys, -1)
    graph = g.finish(add_up(g.let(name, value) for name, (value, _) in looks.items()), 1, 1)
    assert_all_agree(graph, ids, {name: truth for name, (_, truth) in looks.items()}, attention)


def clamped(values, low, high):
    return [max(low, min(value, high)) for value in values]


def summed(values):
    return list(accumulate(values[1:], initial=0))


def at(positions, values):
    return [values[max(0, min(position, t))] for t, position in enumerate(positions)]


def fetched(queries, keys, values, otherwise, among=None):
    found = []
    for t, query in enumerate(queries):
        matches = (p for p in range(t, 0, -1) if keys[p] == query and (not among or among[p]))
        found.append(next((values[p] for p in matches), otherwise))
    return found


@pytest.fixture(scope="module")
def addressed():
    """Every kind of look over a full context, on long runs as well as on noise."""
    random, (g, x, y) = Random(0), begin()
    ids, xs, ys = random_text(random, CONTEXT - 1)
    ts, position = range(CONTEXT), g.position
    scattered = g.let("scattered", g.let("spread", position * (x + 14)) % 4099)
    scattereds = [t * (i + 14) % 4099 for t, i in enumerate(xs)]
    rare, flags = g.let("rare", x == 12), [i == 12 for i in xs]
    pairs = list(zip(xs, ys, strict=True))
    truth = {
        "position": list(ts),
        g.count("all", 1): list(ts),
        g.count("most", y > 0): summed([i > 0 for i in ys]),
        g.total("wandering", sign(x)): summed([(i > 0) - (i < 0) for i in xs]),
        g.total("large", 40 * x + 500 + y): summed([40 * i + 500 + j for i, j in pairs]),
        g.at("anywhere", scattered, position): at(scattereds, ts),
        g.at("near", position - y, position): at([t - j for t, j in enumerate(ys)], ts),
        g.at("outside", 9000 * x, position): at([9000 * i for i in xs], ts),
        g.fetch("widest key", 3 * x, 3 * x, position, -1, rare): fetched(xs, xs, ts, -1, flags),
        g.fetch("pair", (y, y), (x, y), position, -1): fetched([(j, j) for j in ys], pairs, ts, -1),
        g.fetch("split key", position, scattered, position): fetched(ts, scattereds, ts, 0),
        g.let("first", first(rare, position)): marked(flags, ts, 0),
        g.let("latest", latest(rare, position)): marked(flags, ts, -1),
    }
    for distance in (1, 377, 699):
        truth[g.let(f"{distance} back", back(distance, position))] = looked_back(distance, ts)
    everything = add_up(value for value in truth if not isinstance(value, str))
    truth = {str(value).strip("‹›"): expected for value, expected in truth.items()}
    return g.finish(everything > 0, 1, 1), ids, truth


def test_addressing_is_exact_across_the_whole_context(addressed):
    assert addressed[0].head_design == WIDE
    assert_all_agree(*addressed)


@pytest.mark.parametrize("kernel", ["eager", "sdpa in plain steps", "onnx"])
def test_addressing_is_exact_however_attention_is_run(addressed, kernel):
    graph, ids, _ = addressed
    plan = make_plan(graph)
    llama = compile_model("test", plan, ArithmeticDomain()).llama
    llama.set_attn_implementation("sdpa" if "sdpa" in kernel else "eager")
    stream, tokens = Stream(llama), torch.tensor([ids])
    if kernel == "onnx":
        residual = onnx_stream(llama, tokens)
    else:
        with torch.no_grad(), sdpa_kernel(SDPBackend.MATH):
            residual = stream(tokens)
    for name, expected in interpret(graph, ids).items():
        home = plan.homes[graph.by_name[name]]
        assert residual[home.written, :, home.column].tolist() == expected, name


def onnx_stream(llama, tokens):
    """The same, from the graph that `export` writes. Each slot's end is squared by a norm."""
    exported = OnnxLlama(llama).to_proto("test")
    pairs = [node.input for node in exported.graph.node if node.op_type == "Mul"]
    slots = [left for left, right in pairs if left == right]
    exported.graph.output.extend(map(helper.make_empty_tensor_value_info, slots))
    session = InferenceSession(exported.SerializeToString())
    return torch.cat([*map(torch.tensor, session.run(slots, {"input_ids": tokens.numpy()}))])


class Stream(torch.nn.Module):
    """A Llama that gives its residual stream after every slot."""

    def __init__(self, llama):
        super().__init__()
        self.llama, self.slots = llama, []
        for name, module in llama.named_modules():
            if name.endswith("norm"):
                module.register_forward_pre_hook(lambda _, inputs: self.slots.append(inputs[0][0]))

    def forward(self, tokens):
        self.slots.clear()
        mask = torch.full((CONTEXT, CONTEXT), -torch.inf).triu(1)[None, None]
        self.llama(tokens, attention_mask=mask, use_cache=False, logits_to_keep=1)
        return torch.stack(self.slots)


def test_only_a_graph_that_needs_wide_heads_has_them():
    g, x, _ = begin()
    assert g.position.high == CONTEXT - 1
    assert g.finish(back(1, x), 400, 300).head_design == NARROW
    g, x, _ = begin()
    assert g.finish(back(1, x), 400, 301).head_design == WIDE


def random_step(random, g, name, pool, addressing):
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
    if addressing:
        steps += 2 * [
            lambda: (clamp(g.position + a, 0, 99), clamped(map(sum, enumerate(as_)), 0, 99)),
            lambda: (clamp(g.count(f"{name} count", flag), 0, 9), clamped(summed(flags), 0, 9)),
            lambda: (g.total(f"{name} sum", a) % 9, [i % 9 for i in summed(as_)]),
            lambda: (g.at(f"{name} at", a + k, b), at([i + k for i in as_], bs)),
            lambda: (g.fetch(f"{name} got", a, b, c, k), fetched(as_, bs, cs, k)),
            lambda: (g.fetch(f"{name} got", a, a, c, among=flag), fetched(as_, as_, cs, 0, flags)),
        ]
    return random.choice(steps)()


@pytest.mark.parametrize("seed", range(60))
def test_random_graphs(seed):
    random, (g, x, y) = Random(seed), begin()
    ids, xs, ys = random_text(random, 30)
    pool, truth = [(x, xs), (y, ys)], {}
    for step in range(25):
        value, expected = random_step(random, g, f"n{step}", pool, addressing=seed % 2)
        if value.largest <= 300:
            pool.append((g.let(f"n{step}", value), expected))
            truth[f"n{step}"] = expected
    graph = g.finish(add_up(value for value, _ in pool[-8:]), 1, 1)
    assert len(truth.keys() & graph.by_name.keys()) >= 3
    assert_all_agree(graph, ids, truth)


@pytest.mark.parametrize(
    ("target", "seed"),
    [*product([FLOAT16, BFLOAT16], range(30)), *product([LLAMA_CPP], range(1, 12, 2))],
    ids=lambda each: getattr(each, "name", each),
)
def test_random_graphs_in_16_bits(seed, target):
    """Values are drawn up to the limit and beyond, and whatever the check lets by is kept."""
    random, (g, x, y) = Random(seed), begin(target)
    ids, xs, ys = random_text(random, 60)
    blank = begin(target)[0].finish(0, 1, 1)
    pool, truth, refused = [(x, xs), (y, ys)], {}, 0
    for step in range(30):
        try:
            value, expected = random_step(random, g, f"n{step}", pool, addressing=seed % 2)
            times = random.choice(
                [1, 1, -1, max(1, target.largest_copied // max(value.largest, 1))]
            )
            value, expected = g.let(f"n{step}", times * value), [times * i for i in expected]
            check(replace(blank, nodes=nodes_behind(value)))
        except Refusal:
            refused += 1
            continue
        pool.append((value, expected))
        truth[f"n{step}"] = expected
    signs = [g.let(f"sign {i}", clamp(value, 0, 1)) for i, (value, _) in enumerate(pool)]
    graph = g.finish(add_up(signs), 1, 1)
    assert refused and len(truth.keys() & graph.by_name.keys()) >= 5
    assert_all_agree(graph, ids, truth, attention_for(target, random.choice(["eager", "sdpa"])))


def attention_for(target, usual):
    return HALF_CACHE if target == LLAMA_CPP else usual


@pytest.mark.parametrize("target", [FLOAT16, BFLOAT16, LLAMA_CPP], ids=lambda target: target.name)
def test_addressing_with_coarse_heads_is_exact_across_the_whole_context(target):
    g, x, y = begin(target)
    ids, xs, ys = random_text(Random(0), target.context - 1)
    ts, position, pairs = range(target.context), g.position, list(zip(xs, ys, strict=True))
    truth = {position: list(ts), g.count("most", y > 0): summed([i > 0 for i in ys])}
    if target == LLAMA_CPP:
        widest = [31 * ((i > 0) - (i < 0)) for i in xs]
        key = g.let("far apart", 31 * sign(x))
        truth |= {
            g.total("sum", x): summed(xs),
            g.at("anywhere", 80 * x + y, position): at([80 * i + j for i, j in pairs], ts),
            g.fetch("pair", (y, y), (x, y), position): fetched([(j, j) for j in ys], pairs, ts, 0),
            g.fetch("widest", -key, key, position, -1): fetched(
                [-i for i in widest], widest, ts, -1
            ),
        }
    graph = g.finish(add_up(g.let(f"sign of {v}", clamp(v, 0, 1)) for v in truth), 1, 1)
    truth = {str(value).strip("‹›"): expected for value, expected in truth.items()}
    assert_all_agree(graph, ids, truth, attention_for(target, "eager"))


def nodes_behind(value):
    found = list(value.nodes)
    for node in found:
        found += [source for source in node.inputs if source not in found]
    return tuple(found)


@pytest.mark.parametrize(
    ("build", "complaint"),
    [
        (lambda g, x: g.let("huge", 10**6 * x), "‹huge› can reach 12,000,000"),
        (lambda g, x: g.let("stairs", (160 * x) % 1 + (160 * x) % 2), "‹stairs› adds up terms"),
        (lambda g, x: g.let("half", 300_000 * x // 2), "‹half› rounds"),
        (lambda g, x: g.total("sum", 100 * x), "‹sum› can reach"),
        (lambda g, x: g.fetch("found", [x] * 7, [x] * 7, x), "‹found› fetches by a key"),
        (lambda g, x: g.fetch("found", [x, x], x, x), "‹found› need the same number"),
        (lambda g, x: g.fetch("found", x, x, x, otherwise=x), "‹found› needs a fixed"),
        (lambda g, x: g.count("many", x), "‹x› is used as a flag"),
        (lambda g, x: back(1.5, x), "whole number of tokens to ‹x›"),
        (lambda g, x: back(x, x), "write g.at"),
        (lambda g, x: g.token("twice", lambda token: 2 * x), "‹twice› gives 2·‹x›"),
        (lambda g, x: g.token("digit", int), "‹digit› has no value for the token <pad>"),
        (lambda g, x: g.recall(lambda k: [k], [g.let("k", x + 12)], [0]), "‹k› gives .1. for"),
        (lambda g, x: g.recall(lambda k: k, [g.let("k", x + 12)], [24]), "a fact is a list"),
        (lambda g, x: g.recall(lambda k: [0.5], [g.let("k", x + 12)], [24]), "whole numbers"),
        (lambda g, x: g.recall(lambda k: [k], [g.let("k", x + 12)], [24, 1]), "one field for each"),
        (lambda g, x: g.let("mixed", x + begin()[2]), "‹y› of another graph"),
        (lambda g, x: x == "a", r"write g.id\('a'\)"),
        (lambda g, x: g.id("z"), "'z' is not a token"),
        (lambda g, x: g.let(x + 1, x), "the name comes first"),
        (lambda g, x: [1, 2][x], r"select\(i, options\)"),
        (lambda g, x: x / 2, "write // instead"),
        (lambda g, x: (x > 0) & (x < 5), r"write a \* b"),
        (lambda g, x: max(x, 3), r"maximum\(a, b\)"),
        (lambda g, x: g.let("steep", sign(10**7 * x) * 1), "‹steep› reads sums"),
        (lambda g, x: g.let("far", back(700, x)), "‹far› looks 700 back"),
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
    with pytest.raises(Refusal, match="4,097 tokens"):
        make_plan(g.finish(x, 4000, 97))


def test_facts_are_those_of_the_moment_when_recall_was_called():
    g, x, y = begin()
    key = g.let("key", x + 12)
    digits = []
    for i in range(2):
        digits += g.recall(lambda a, b: [(a + b) // 10**i % 10], [key, y], [9])  # noqa: B023
    ids, xs, ys = random_text(Random(0), 50)
    graph = g.finish(g.let("sum", digits[0] + 10 * digits[1]), 1, 1)
    assert_all_agree(graph, ids, {"sum": [i + 12 + j for i, j in zip(xs, ys, strict=True)]})


@pytest.mark.parametrize("unwritable", [-7, 0, 1])
def test_an_id_below_the_end_token_ends_the_text(unwritable):
    g, x, _ = begin()
    graph = g.finish(where(g.let("is three", x == 3), unwritable, 11), 2, 5)
    model = compile_model("test", make_plan(graph), ArithmeticDomain())
    assert complete(graph, "<3,0>") == ""
    assert generate(model.llama, VOCABULARY, ["<3,0>"], 5) == ["</s>"]


def test_a_long_running_sum_has_a_short_formula():
    _, x, y = begin()
    assert str(sum([x, y] * 500)).startswith("… + ")
