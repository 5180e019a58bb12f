"""The picture of the whole machine shows what the model does. Its own scripts are run here."""

import json
from dataclasses import replace
from random import Random
from xml.etree import ElementTree

import numpy as np
import pytest
import torch
from bs4 import BeautifulSoup

from explorer import Force, Noise, SilenceHead, figure, load
from explorer.compiler import GraphBuilder, add_up, back
from explorer.compiler.passes import make_plan
from explorer.figures.inside.machine import machine_data, scripts_on
from explorer.problems.arithmetic.domains import ArithmeticDomain
from explorer.problems.domain import Attempt, Question
from explorer.runtime.checkpoint import save
from explorer.runtime.compiled import compile_model
from explorer.runtime.trace import Trace, record, twin_of
from tests.compiler.test_exactness import VOCABULARY, begin, random_step, random_text

MODELS = {
    **{name: (name, {}) for name in ("ripple", "lookahead", "scratchpad", "reversed-adder")},
    "lookup": ("lookup", {"digits": 1}),
    "bfloat16": ("ripple", {"digits": 2, "precision": "bfloat16"}),
    **{
        name: (name, {"length": 10})
        for name in (
            "parity",
            "reverse",
            "sort",
            "brackets",
            "recall",
            "cups-layers",
            "cups-tokens",
        )
    },
}


def trace_of_graph(graph, ids):
    model = compile_model("random", make_plan(graph), ArithmeticDomain())
    tokens = tuple(graph.vocabulary.tokens[token] for token in ids)
    attempt = Attempt(Question("text", "text", None), "", "")
    return Trace(model, attempt, tokens, len(ids) - 2, *record(model.llama, ids))


def random_program(seed):
    random, (g, x, y) = Random(seed), begin()
    ids, xs, ys = random_text(random, 12)
    pool = [(x, xs), (y, ys)]
    for step in range(20):
        value, expected = random_step(random, g, f"n{step}", pool, addressing=seed % 2)
        if value.largest <= 300:
            pool.append((g.let(f"n{step}", value), expected))
    return trace_of_graph(g.finish(add_up(v for v, _ in pool[-4:]) % 50 + 4, 1, 1), ids)


@pytest.fixture(scope="module", params=[*MODELS, *range(6)])
def drawn(request):
    """A trace of a random problem or a random program, and a way to question its picture."""
    if request.param in MODELS:
        name, settings = MODELS[request.param]
        model = load(name, **settings)
        traced = model.trace(max((q.text for q in model.domain.sample(5, seed=1)), key=len))
    else:
        traced = random_program(request.param)
    with scripts_on(machine_data(traced)) as scripts:
        yield traced, lambda code: json.loads(scripts.eval(f"JSON.stringify({code})"))


def ask(traced, code):
    with scripts_on(machine_data(traced)) as scripts:
        return json.loads(scripts.eval(f"JSON.stringify({code})"))


SUMS = """machine.nodes.filter((node) => node.slot).map((node) =>
  [node.name, range(0, machine.length).map((token) => sumOf(machine, node, token).sum)])"""


def test_each_sum_is_the_real_activation(drawn):
    traced, run = drawn
    for name, sums in run(SUMS):
        node = traced.model.plan.graph.by_name[name]
        shown = np.round(sums) if node.is_rounded else sums
        assert np.allclose(shown, traced[name], atol=1e-5, rtol=0), name


def test_the_numbers_on_the_panel_add_up_by_hand(drawn):
    traced, run = drawn
    token, graph = len(traced.tokens) - 1, traced.model.plan.graph
    whole = [node for node in graph.nodes if node.kind == "mlp" and not node.is_rounded]
    for node in Random(0).sample(whole, min(len(whole), 8)):
        html = run(
            f"joined(valuePanel(machine, machine.nodes[{graph.nodes.index(node)}], {token}))"
        )
        panel = BeautifulSoup(html.replace("−", "-"), "html.parser")
        for row in panel.select(".neurons tbody tr"):
            _, gate, up, down, adds = row.select("td")
            assert float(gate.b.text) * float(up.text) * float(down.text) == float(adds.text)
        assert sum(float(adds.text) for adds in panel.select(".adds")) == traced[node.name][token]


def stock_attention(traced):
    twin = twin_of(traced.model.llama)
    twin.set_attn_implementation("eager")
    weights = twin(torch.tensor([traced.ids]), output_attentions=True).attentions
    return torch.stack(weights)[:, 0].float().numpy()


LOOKS = """machine.heads.flatMap((head) => range(0, machine.length).map((token) =>
  [head.layer, head.head, token, machine.looks(head, token),
   machine.hasNames && scoresAt(machine, head, token)]))"""


def assert_looks_are_real(traced, looks, tolerance):
    real = stock_attention(traced)
    for layer, head, token, runs, scores in looks:
        weights, shown = real[layer - 1, head, token, : token + 1], np.zeros(token + 1)
        for run in runs:
            shown[run["first"] : run["last"] + 1] = run["share"]
        assert np.allclose(shown, weights, atol=tolerance, rtol=0)
        if scores:
            assert np.allclose(torch.tensor(scores, dtype=float).softmax(0), weights, atol=1e-4)


def test_each_arrow_and_each_score_is_the_heads_real_attention(drawn):
    traced, run = drawn
    assert_looks_are_real(traced, run(LOOKS), 1e-6)
    real, token = stock_attention(traced), len(traced.tokens) - 1
    for arrow in run(f"sceneOf(machine, {{why: {token}}}, 640, 440).arrows"):
        row = real[arrow["head"]["layer"] - 1, arrow["head"]["head"], arrow["token"]]
        assert np.allclose(row[arrow["first"] : arrow["last"] + 1], arrow["share"], atol=1e-6)


def test_a_trained_models_arrows_are_its_attention():
    traced = load("trained-adder").trace("478+365")
    assert_looks_are_real(traced, ask(traced, LOOKS), 0.01)


def lit_for(token):
    return f"""[...sceneOf(machine, {{why: {token}}}, 640, 440).why.lit.values()]
      .map(({{node, token, flows}}) => [node.name, token, flows])"""


def with_the_unlit_scrambled(traced, lit, seed):
    """The model itself works out again each value that flows, from the few that are held."""
    names, random = traced.model.map, torch.Generator().manual_seed(seed)

    def edit(slot, stream):
        for node in names.nodes:
            if node.written == slot and node.name not in (names.one, names.start):
                values = torch.randint(node.low, node.high + 1, stream.shape[1:2], generator=random)
                values = values.to(stream.dtype)
                for token, flows in ((t, f) for name, t, f in lit if name == node.name):
                    kept = stream[0, token, node.column] if flows else traced[node.name][token]
                    values[token] = float(kept)
                stream[0, :, node.column] = values

    residual, logits = record(traced.model.llama, traced.ids, edit)
    return replace(traced, residual=residual, logits=logits)


def test_while_the_lit_values_hold_the_rest_can_be_anything(drawn):
    traced, run = drawn
    for token in Random(0).choices(traced.writing_positions, k=3):
        lit = run(lit_for(token))
        assert len(lit) < 0.8 * len(traced.model.map.nodes) * (token + 1)
        for seed in range(2):
            after = with_the_unlit_scrambled(traced, lit, seed)
            assert after.logits[token].argmax() == traced.logits[token].argmax()
            assert all(after[name][at] == traced[name][at] for name, at, _ in lit)


def test_only_the_digits_that_matter_are_lit_and_each_of_them_does():
    traced = load("ripple", 3, "+").trace("472+365")  # 7 + 6 carries, whatever 2 + 5 does
    for token, digits in {8: {1, 2, 5, 6}, 9: {2, 3, 6, 7}, 10: {3, 7}}.items():
        lit = ask(traced, lit_for(token))
        assert {at for name, at, _ in lit if name == "digit on this token"} == digits
        for digit in digits:
            fewer = [each for each in lit if each[:2] != ["digit on this token", digit]]
            scrambled = (with_the_unlit_scrambled(traced, fewer, seed) for seed in range(30))
            assert any(s.logits[token].argmax() != traced.logits[token].argmax() for s in scrambled)


VIEWS = """[340, 640].flatMap((width) => {
  const why = machine.firstWriter;
  const steps = [...whyOf(machine, why, machine.nodes[machine.output]).slots, machine.top + 1];
  const picks = [{}, {head: 0}, {slot: 2}, {why: machine.length - 1}];
  return [...picks, ...steps.map((step) => ({why, step}))]
    .map((chosen) => sceneOf(machine, chosen, width, 440))
    .map((scene) => joined([pictureOf, panelOf, sentenceOf].map((part) => part(machine, scene))));
})"""


def test_every_view_can_be_drawn_on_a_projector_and_a_phone(drawn):
    for html in drawn[1](VIEWS):
        assert not any(word in html for word in ("undefined", "NaN", "Infinity", "[object"))


def test_twelve_digits_fit_a_projector_with_every_digit_in_sight():
    traced = load("ripple", 12).trace("987654321098*123456789011")
    layouts = "[null, 26, 40].map((why) => sceneOf(machine, {why}, 626, 440).layout)"
    whole, first, later = ask(
        traced, f"{layouts}.map(({{width, columns}}) => ({{width, columns}}))"
    )
    assert whole["width"] == first["width"] == later["width"] == 626
    assert not any(column["folded"] for column in first["columns"] if column["first"] < 27)


@pytest.mark.parametrize(
    "damage", [Force("carry into the tens", 0), SilenceHead(2, 0), Noise(1e-4)]
)
def test_damage_shows_in_the_sums_even_after_an_export(damage, tmp_path):
    intact = load("ripple", 2, "+")
    save(intact.damaged(damage), tmp_path)
    traced, before = load(tmp_path).trace("78+65"), intact.trace("78+65")
    sums = dict(ask(traced, SUMS))
    assert all(np.allclose(sums[name], traced[name], atol=1e-2, rtol=1e-4) for name in sums)
    assert sums["carry into the tens"][6] != before["carry into the tens"][6]


def test_a_long_text_is_folded_and_its_data_stays_small():
    traced = load("reverse", length=500).trace("0123456789" * 50)
    columns = "sceneOf(machine, {why: 800}, 640, 440).layout.columns.filter((c) => !c.folded)"
    shown = {column["first"] for column in ask(traced, columns)}
    assert {201, 800} <= shown and len(shown) < 30
    assert len(figure("inside", traced)) < 200_000


def test_names_stay_text_in_every_file():
    name = '</script><b x="1">&amp;\x01'
    g = GraphBuilder(VOCABULARY)
    x = g.token("x", lambda token: len(token))
    with g.stage(name):
        graph = g.finish(g.let(f"{name} 2", g.let(name, back(1, x)) * x), 1, 1)
    traced = trace_of_graph(graph, [1, 4, 5, 6])
    for kind, options in {"inside": {"why": 1}, "graph": {"expand": True}}.items():
        picture = ElementTree.fromstring(figure(kind, traced, svg=True, **options))
        assert name[:-1] in "".join(picture.itertext())
    for kind in ("inside", "graph", "allocation", "next-token"):
        assert '<b x="1">' not in figure(kind, traced)
