"""The programs over symbols: right on every input, refusing the rest, and small."""

import pickle
from functools import cache

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from explorer import catalog, load
from explorer.compiler.interpret import interpret
from explorer.refusal import Refusal
from explorer.runtime import checkpoint
from explorer.runtime.generate import generate
from explorer.runtime.trace import trace
from explorer.runtime.verify import verify

LISTED = {
    "parity": 10,
    "reverse": 3,
    "sort": 3,
    "brackets": 4,
    "recall": 2,
    "cups-layers": 4,
    "cups-tokens": 4,
}
each_program = pytest.mark.parametrize("name", LISTED)
model_of = cache(lambda name, length=32: load(name, length=length))


@pytest.mark.parametrize(
    ("name", "typed", "written"),
    [
        ("parity", "1011=", "1"),
        ("parity", " 1 0 0 1 = ?", "0"),
        ("reverse", "0123=", "3210"),
        ("reverse", "０,1,2", "210"),
        ("sort", "3141=", "1134"),
        ("brackets", "([]{<>})=", "1"),
        ("brackets", "([)]=", "0"),
        ("brackets", ")(", "0"),
        ("recall", "a3b7c1b=", "7"),
        ("recall", "A1 A2 A", "2"),
        ("cups-layers", "12 35", "BAEDC"),
        ("cups-layers", "12 23", "BCADE"),
        ("cups-tokens", "12 23", "ABCDE,BACDE=BCADE"),
    ],
)
def test_known_answers(name, typed, written):
    attempt = model_of(name).ask(typed)
    assert attempt.written == written and attempt.correct


@each_program
def test_every_string_up_to_a_length(name):
    model = model_of(name, LISTED[name])
    report = verify(model, model.domain.every())
    assert report.correct == report.total == model.domain.size


@each_program
@pytest.mark.parametrize("length", [2, 7, 33])
def test_stress_samples(name, length):
    model = model_of(name, length)
    assert verify(model, model.domain.sample(100, seed=length)).correct == 100


@each_program
def test_the_greatest_length(name):
    model = model_of(name, catalog.program(name).size.largest)
    question = model.domain.read(model.domain.longest)
    assert len(question.text) >= model.domain.length - 1
    assert verify(model, [question]).correct == 1


@each_program
@pytest.mark.parametrize(("attention", "length"), [("eager", 24), ("sdpa", 512)])
def test_plain_transformers_in_a_left_padded_batch(name, attention, length, tmp_path):
    model = model_of(name, length)
    checkpoint.save(model, tmp_path)
    llama = AutoModelForCausalLM.from_pretrained(tmp_path, attn_implementation=attention)
    tokenizer = AutoTokenizer.from_pretrained(tmp_path)
    questions = [*model.domain.sample(4, seed=1), model.domain.read(model.domain.longest)]
    batch = tokenizer([q.prompt for q in questions], padding=True, return_tensors="pt")
    with torch.no_grad():
        written = llama.generate(**batch, max_new_tokens=40)[:, batch["input_ids"].shape[1] :]
    for question, ids in zip(questions, written.tolist(), strict=True):
        expected = model.vocabulary.encode(question.draft)[:40]
        assert ids[: len(expected)] == expected


@each_program
@pytest.mark.parametrize("length", [8, 700])
def test_the_weights_answer_a_bad_prompt_with_a_question_mark(name, length):
    model = model_of(name, length)
    good = model.domain.examples[0]
    bad = [*model.domain.bad_prompts, good, f"?{good}=", f"{good[0] * (length + 50)}="]
    bad += [] if name == "cups-tokens" else [f"{good}={good}=", "=="]
    bad += {"recall": ["a1b="], "brackets": ["(1)="]}.get(name, [])
    bad += ["123=", "1A="] if "cups" in name else []
    assert set(generate(model.llama, model.vocabulary, bad, 3)) == {"?</s>"}


@each_program
def test_every_node_is_the_interpreters(name):
    model = model_of(name)
    traced = trace(model, model.ask(model.domain.longest))
    ids = [model.vocabulary.ids[token] for token in traced.tokens]
    for node, values in interpret(model.plan.graph, ids).items():
        assert traced[node].tolist() == values, node


@pytest.mark.parametrize(
    ("name", "most"), [("reverse", 50_000), ("sort", 50_000), ("brackets", 100_000)]
)
def test_sizes(name, most):
    short, long = (catalog.program(name).sizes(length).parameters for length in (32, 512))
    assert short <= most and long <= 2 * short


def test_cups_pay_with_a_layer_for_each_doubling_or_else_with_tokens():
    lengths = [16, 32, 64, 128, 256, 512]
    by_layers = [catalog.program("cups-layers").sizes(length) for length in lengths]
    by_tokens = [catalog.program("cups-tokens").sizes(length) for length in lengths]
    assert [sizes.layers for sizes in by_layers] == [6, 7, 8, 9, 10, 11]
    assert {sizes.max_new_tokens for sizes in by_layers} == {6}
    assert {sizes.layers for sizes in by_tokens} == {6}
    assert [sizes.max_new_tokens for sizes in by_tokens] == [3 * n + 6 for n in lengths]


def test_cups_tokens_follows_an_edited_row():
    model = model_of("cups-tokens")
    (written,) = generate(model.llama, model.vocabulary, ["12 35=ABCDE,EEEAB="], 9)
    assert written == "EEBAE</s>"


@pytest.mark.parametrize(
    ("name", "typed", "cause"),
    [
        ("parity", "102", "does not read '2'"),
        ("parity", "1" * 33, "33 symbols and this model takes 32"),
        ("parity", " = ", "empty"),
        ("sort", "3,14,1", "does not read ','"),
        ("recall", "a1b", "has not come before"),
        ("cups-layers", "123", "only one place"),
        ("reverse", "1" * 100_000, "100,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_typed_problem_outside_the_domain_is_refused(name, typed, cause):
    with pytest.raises(Refusal, match=cause):
        model_of(name).domain.read(typed)


def test_samples_of_brackets_are_often_nested_and_often_not():
    answers = [q.expected for q in model_of("brackets").domain.sample(300, seed=0)]
    assert 75 < answers.count("1") < 225


@each_program
def test_a_domain_travels_to_a_worker_with_its_truth(name):
    domain = model_of(name).domain
    assert list(pickle.loads(pickle.dumps(domain)).sample(5, 0)) == list(domain.sample(5, 0))
