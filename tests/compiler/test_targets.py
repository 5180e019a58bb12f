"""What 16 bits allow, what they refuse, and the proof that their heads find one token."""

from dataclasses import replace

import pytest
import torch
from transformers import LlamaConfig
from transformers.models.llama.modeling_llama import LlamaRotaryEmbedding, apply_rotary_pos_emb

from explorer.compiler import GraphBuilder, back, first, relu, sign
from explorer.compiler.heads import query_and_key
from explorer.compiler.interpret import interpret
from explorer.compiler.passes import make_plan
from explorer.compiler.shape import FURTHEST_BACK
from explorer.compiler.target import BFLOAT16, FLOAT16, LLAMA_CPP, compiling_for
from explorer.compiler.units import Back, Marked
from explorer.problems.arithmetic.domains import ArithmeticDomain
from explorer.refusal import Refusal
from explorer.runtime.compiled import compile_model
from explorer.runtime.trace import record
from explorer.vocabulary import START_ID, Vocabulary

VOCABULARY = Vocabulary(tuple("0123456789"))
both = pytest.mark.parametrize("target", [FLOAT16, BFLOAT16], ids=lambda target: target.name)
every_coarse_target = pytest.mark.parametrize(
    "target", [FLOAT16, BFLOAT16, LLAMA_CPP], ids=["float16", "bfloat16", "llama.cpp"]
)


def begin(target):
    with compiling_for(target):
        g = GraphBuilder(VOCABULARY)
    return g, g.token("x", lambda token: int(token) if token.isdigit() else 0)


class Scores:
    """Of every token for every token, rounded at each step as `transformers` rounds them."""

    def __init__(self, target):
        g, x = begin(target)
        self.mark = g.let("mark", x > 0)
        self.graph, self.dtype = g.finish(self.mark, 1, 1), getattr(torch, target.dtype)
        design = self.graph.head_design
        rope = {"rope_type": "default", "rope_theta": design.rope_theta}
        rotary = LlamaRotaryEmbedding(LlamaConfig(head_dim=design.width, rope_parameters=rope))
        self.places = torch.arange(design.context)
        self.turns = rotary(torch.zeros(1, dtype=self.dtype), self.places[None])
        self.distances = self.places[:, None] - self.places

    def of(self, look, marked=0):
        """As the fused kernels keep them, in float32, and as eager attention rounds them."""
        stream = {self.graph.one: torch.ones(len(self.places)), self.graph.start: self.places == 0}
        stream |= dict.fromkeys(self.mark.nodes, marked * stream[self.graph.one])

        def project(rows):
            zero = torch.zeros(len(self.places))
            parts = [
                sum((w * stream.get(node, 0) for node, w in row.items()), zero) for row in rows
            ]
            return torch.stack(parts, -1).to(self.dtype)[None, None]

        query, key = apply_rotary_pos_emb(
            *map(project, query_and_key(look, self.graph)), *self.turns
        )
        if self.graph.target == LLAMA_CPP:
            query, key = query.half(), key.half()
        products = query[0, 0].float() @ key[0, 0].float().T
        both = torch.stack([products / 4, (products.to(self.dtype) / 4).float()])
        assert both.isfinite().all()
        return both


@every_coarse_target
def test_every_distance_wins_by_the_gain_at_every_position(target):
    scores = Scores(target)
    future = torch.where(scores.distances < 0, -torch.inf, 0)
    # llama.cpp turns in float32, so these few meet every difference of angles that it can.
    for distance in (
        (0, 402, target.context - 1) if target == LLAMA_CPP else range(FURTHEST_BACK + 1)
    ):
        seen = scores.of(Back(distance)) + future
        wanted = (scores.places - distance).clamp(min=0).expand(2, -1)[..., None]
        lead = seen.gather(-1, wanted)[..., 0] - seen.scatter(-1, wanted, -torch.inf).amax(-1)
        assert lead.min() >= target.gain, distance


@every_coarse_target
@pytest.mark.parametrize("latest", [False, True])
def test_marks_and_distances_score_in_whole_leads(target, latest):
    scores, context = Scores(target), target.context
    for marked in (0, 1):
        found = scores.of(Marked(scores.mark, latest), marked) / target.gain
        exact = (
            context * marked - scores.distances
            if latest
            else context * (marked - 1) + scores.distances
        )
        assert ((found - exact).tril().abs() < 0.01).all()


@both
def test_large_values_of_either_sign_take_turns_in_the_same_columns(target):
    g, x = begin(target)
    times, value = target.largest // 9, x
    for link in range(12):
        big = g.let(f"big {link}", (-1) ** link * times * value)
        moved = g.let(f"moved {link}", back(link % 2, big))
        value = g.let(f"link {link}", (-1) ** link * moved // times)
    plan = make_plan(g.finish(value, 1, 1))
    ids = [START_ID, *VOCABULARY.encode("9081726354")]
    residual, _ = record(compile_model("test", plan, ArithmeticDomain()).llama, ids)
    assert len({home.column for home in plan.homes.values()}) < len(plan.homes) / 2
    for name, values in interpret(plan.graph, ids).items():
        home = plan.homes[plan.graph.by_name[name]]
        assert residual[home.written, :, home.column].tolist() == values, name


@pytest.mark.parametrize(
    ("target", "build", "complaint"),
    [
        (BFLOAT16, lambda g, x: g.let("big", 29 * x), "‹big› can reach 261, but bfloat16 .* 256"),
        (FLOAT16, lambda g, x: g.let("big", 228 * x), "‹big› can reach 2,052, but float16"),
        (BFLOAT16, lambda g, x: g.let("step", sign(29 * x)), "‹step› has a neuron that gives 262"),
        (FLOAT16, lambda g, x: g.let("off", relu(1 - 300 * x)), "‹off› has a gate as low as minus"),
        (BFLOAT16, lambda g, x: g.let("off", relu(1 - 301 * x)), "‹off› needs a weight of 301"),
        (BFLOAT16, lambda g, x: g.total("sum", x % 3), "‹sum› can reach 510"),
        (LLAMA_CPP, lambda g, x: g.fetch("wide", [7 * x] * 5, [7 * x] * 5, x), "‹wide› .* key"),
        (
            FLOAT16,
            lambda g, x: g.fetch("found", x, x, x),
            "‹found› finds a token by its key",
        ),
        (LLAMA_CPP, lambda g, x: g.let("far", first(g.let("f", x > 0), 228 * x)), "copies 2,052"),
    ],
)
def test_what_does_not_fit_is_refused_by_name(target, build, complaint):
    g, x = begin(target)
    with pytest.raises(Refusal, match=complaint):
        make_plan(g.finish(build(g, x), 1, 1))


def test_the_context_and_the_logits_are_bounded_too():
    g, x = begin(BFLOAT16)
    graph = g.finish(x, 200, 56)
    make_plan(graph)
    with pytest.raises(Refusal, match="257 tokens, and the context of bfloat16 has 256"):
        make_plan(replace(graph, max_new_tokens=57))
    g = GraphBuilder(Vocabulary(tuple(f"<{i}>" for i in range(1500))), FLOAT16)
    with pytest.raises(Refusal, match="‹next token› gives logits"):
        make_plan(g.finish(g.token("x", lambda token: 100 * len(token)), 1, 1))
