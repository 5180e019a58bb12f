"""The weights answer every problem in their domain, and `?` to every other prompt."""

import re
from random import Random

import pytest
import torch

from explorer import catalog
from explorer.compiler.interpret import complete, interpret
from explorer.problems.arithmetic.problem import Problem
from explorer.runtime.generate import generate
from explorer.runtime.intervene import with_token_edited
from explorer.runtime.trace import trace
from explorer.runtime.verify import verify
from explorer.vocabulary import END

FOUR = ("ripple", "lookahead", "scratchpad", "lookup")
ALL = (*FOUR, "reversed-adder")
TABLE = {
    "0+0": "0",
    "99+1": "100",
    "7+95": "102",
    "10-1": "9",
    "12-45": "-33",
    "45-45": "0",
    "0-99": "-99",
    "0*87": "0",
    "25*14": "350",
    "99*99": "9801",
}


def written(model, prompts):
    return generate(model.llama, model.vocabulary, prompts, model.max_new_tokens)


@pytest.mark.parametrize(
    ("name", "digits"), [*((name, 2) for name in ALL), *((name, 9) for name in FOUR[:3])]
)
def test_the_table_node_by_node(name, digits):
    model = catalog.load(name, digits)
    graph = model.plan.graph
    for typed, answer in TABLE.items():
        if not set(typed) & set(model.domain.ops):
            continue
        attempt = model.ask(typed)
        assert attempt.answer == answer
        assert attempt.written == complete(graph, attempt.question.prompt)
        assert attempt.written == attempt.question.draft.removesuffix(END)
        traced = trace(model, attempt)
        exact = interpret(graph, [graph.vocabulary.ids[token] for token in traced.tokens])
        assert {name: traced[name].tolist() for name in exact} == exact


@pytest.mark.parametrize("name", ["ripple", "lookahead"])
def test_carry_nodes_hold_the_carries_of_paper_arithmetic(name):
    model = catalog.load(name, 5)
    for problem in (Problem(99901, "+", 199), Problem(52, "-", 10031), Problem(99999, "+", 1)):
        traced = trace(model, model.ask(problem.text))
        carries = [node for node in model.plan.graph.nodes if node.role == "carry"][:5]
        found = [abs(traced[node.name][traced.prompt_length - 1]) for node in carries]
        assert found == problem.carries(5)


def skip_silent_neurons(mlp):
    """The same sums without the terms that are exactly 0, which is nearly all of a lookup's."""
    writes = mlp.down_proj.weight.any(0)
    gate, up = mlp.gate_proj.weight[writes], mlp.up_proj.weight[writes]
    down = mlp.down_proj.weight[:, writes]
    assert mlp.act_fn(torch.tensor(-128.0)) == 0

    def forward(stream):
        gates = stream @ gate.T
        awake = (gates.flatten(0, 1).amax(0) > -128).nonzero()[:, 0]
        return (mlp.act_fn(gates[..., awake]) * (stream @ up[awake].T)) @ down[:, awake].T

    mlp.forward = forward


@pytest.mark.parametrize("digits", [1, 2])
@pytest.mark.parametrize("name", ALL)
def test_every_problem(name, digits):
    model = catalog.load(name, digits)
    if (name, digits) == ("lookup", 2):
        assert verify(model, model.domain.sample(200, 0)).correct == 200
        for layer in model.llama.model.layers:
            skip_silent_neurons(layer.mlp)
    report = verify(model, model.domain.every())
    assert report.correct == report.total == len(model.domain.ops) * 100**digits


@pytest.mark.parametrize("ops", ["+", "-", "*", "+-", "+*", "-*"])
@pytest.mark.parametrize("name", FOUR)
def test_every_subset_of_operators(name, ops):
    for digits in (1,) if name == "lookup" else (1, 7):
        model = catalog.load(name, digits, ops)
        assert verify(model, model.domain.sample(60, digits)).correct == 60
        missing = [f"1{operator}1=" for operator in "+-*" if operator not in ops]
        assert set(written(model, missing)) == {"?" + END}


@pytest.mark.parametrize("name", [*FOUR[:3], "reversed-adder"])
def test_every_width(name):
    for digits in range(3, catalog.calculator(name).max_digits + 1):
        model, nines = catalog.load(name, digits), 10**digits - 1
        hardest = [
            Problem(nines, "+", 1),
            Problem(nines, "*", nines),
            Problem(1, "-", 10 ** (digits - 1)),
        ]
        questions = [model.domain.question(p) for p in hardest if p.operator in model.domain.ops]
        questions += model.domain.sample(1 + 24 // digits, digits)
        assert verify(model, questions).correct == len(questions), digits


def nearly_right_prompts(random, digits, alphabet):
    """Problems with a few tokens added, dropped or changed."""
    for _ in range(250):
        left, right = (random.choices("0129", k=random.randint(1, digits)) for _ in "lr")
        tokens = [*left, random.choice("+-*"), *right]
        for _ in range(random.randint(0, 3)):
            at = random.randint(0, len(tokens))
            tokens[at : at + random.randint(0, 1)] = random.choices(
                alphabet, k=random.randint(0, 2)
            )
        yield "".join(tokens) + "="


@pytest.mark.parametrize("name", FOUR)
def test_the_weights_refuse_whatever_is_outside_the_domain(name):
    digits = 1 if name == "lookup" else 3
    model = catalog.load(name, digits)
    alphabet = [*"0019+-*?x. /", "[0]", "[1]"]
    prompts = ["=", "+=", *nearly_right_prompts(Random(1), digits, alphabet)]
    operand = f"([0-9]{{1,{digits}}})"
    refused = 0
    for prompt, text in zip(prompts, written(model, prompts), strict=True):
        if match := re.fullmatch(f"{operand}([-+*]){operand}=", prompt.replace(" ", "")):
            result = Problem(int(match[1]), match[2], int(match[3])).result
            assert text.rpartition("=")[2] == f"{result}{END}", prompt
        else:
            assert text == "?" + END, prompt
            refused += 1
    assert 50 < refused < 220

    room = model.plan.head_design.context - model.max_new_tokens - 1
    for long in ("1" * room + "+1=", "1+" + "1" * room + "=", "1+" * room + "1="):
        assert written(model, [long[:2] + long[2 - room :]]) == ["?" + END]


def test_eager_attention_gives_the_same_answers_in_a_padded_batch():
    model = catalog.load("ripple", 12)
    model.llama.set_attn_implementation("eager")
    questions = [model.domain.read(text) for text in ("1+1", *model.domain.examples)]
    assert all(attempt.correct for attempt in model.attempt(questions))


def test_the_scratchpad_reads_its_carries_back_from_the_text():
    model = catalog.load("scratchpad", 3)
    attempt = model.ask("999+1")
    assert attempt.written == "0[1]0[1]0[1]1[0]=1000"
    assert with_token_edited(model, attempt, 1, "[0]").written == "0[0]9[0]9[0]0[0]=990"
    product = model.ask("25*14")
    assert with_token_edited(model, product, 1, "[12]").answer == "450"
