"""A real llama.cpp, with no flags beyond the prompt, writes what the model writes."""

import os

import pytest

from explorer import Noise, catalog
from explorer.calculators.calculator import Calculator
from explorer.calculators.reading import VOCABULARY, read_prompt
from explorer.calculators.writing import write_answer
from explorer.compiler import GraphBuilder, back
from explorer.paths import APP
from explorer.refusal import Refusal
from explorer.runtime import checkpoint
from tests.runtime.llama_cpp import PROGRAM, complete


@pytest.fixture(scope="module")
def llama_cpp():
    if not PROGRAM:
        assert not os.environ.get("CI"), "CI must run llama.cpp: see .ci/run."
        pytest.skip("llama-completion is not on PATH, so GGUF files are not run.")
    return lambda folder, prompt: complete(folder / "model.gguf", prompt)[0]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("ripple", {"digits": 7}),
        ("lookahead", {"digits": 12}),
        ("lookahead", {"digits": 6, "precision": "bfloat16"}),
        ("scratchpad", {"digits": 12}),
        ("lookup", {"digits": 1}),
        ("reversed-adder", {"digits": 7}),
        ("trained-adder", {}),
        ("trained-scratchpad", {}),
        ("sort", {"length": 40}),
        ("brackets", {"length": 300}),
        ("reverse", {"length": 40}),
    ],
)
def test_stress_samples(name, settings, llama_cpp, tmp_path):
    model = catalog.load(name, **settings)
    checkpoint.save(model, tmp_path, gguf=True)
    for attempt in model.attempt(list(model.domain.sample(6, seed=5))):
        prompt = attempt.question.prompt
        assert attempt.correct or not model.is_compiled
        assert llama_cpp(tmp_path, prompt) == prompt + attempt.written


def test_expression(llama_cpp, tmp_path):
    checkpoint.save(catalog.load("expression", 3), tmp_path, gguf=True)
    assert llama_cpp(tmp_path, "2*(3+4*5)-1/2=").endswith("=91/2")


def test_spaces_are_skipped_and_foreign_characters_are_not(llama_cpp, tmp_path):
    checkpoint.save(catalog.load("scratchpad", 2), tmp_path, gguf=True)
    assert llama_cpp(tmp_path, "12 + 9 =").endswith("=21")
    for prompt in ("1.5+2=", "2×3=", "123+1=", "[1]+1=", "1+" * 300 + "1="):
        assert llama_cpp(tmp_path, prompt).endswith("=?")


def test_the_card_gives_the_command_and_a_later_export_removes_the_file(tmp_path):
    model = catalog.load("trained-adder")
    assert "model.gguf" in checkpoint.save(model, tmp_path, gguf=True)
    assert "llama-completion -m model.gguf -p 478+365=" in (tmp_path / "README.md").read_text()
    checkpoint.save(model, tmp_path, force=True)
    assert not (tmp_path / "model.gguf").exists()


def copies_too_much(width, ops):
    g = GraphBuilder(VOCABULARY)
    prompt = read_prompt(g, width, ops)
    return write_answer(g, prompt, [g.let("d", g.let("far", back(1, 301 * prompt.digit)) // 301)])


def close_calls():
    """Keys so far from zero that float16 loses what tells them apart."""
    model = catalog.load("trained-adder")
    attention = model.llama.model.layers[1].self_attn
    attention.k_proj.weight *= 2**20
    attention.q_proj.weight /= 2**20
    return model


@pytest.mark.parametrize(
    ("model", "complaint"),
    [
        (lambda: catalog.load("word-tool"), "calls a tool"),
        (lambda: catalog.load("ripple").damaged(Noise(0.1)), "damaged on purpose"),
        (lambda: catalog.load(APP / "tests/stored/checkpoint-1"), "by its name"),
        (lambda: catalog.load("reverse", length=600), "context of llama.cpp.* has 1,024"),
        (
            lambda: catalog.choose_program(Calculator("c", copies_too_much), 10**9).load(),
            "‹far› copies 2,709",
        ),
        (close_calls, "would lose its answer to"),
    ],
)
def test_a_file_that_could_answer_wrongly_is_never_written(model, complaint, tmp_path):
    with pytest.raises(Refusal, match=complaint):
        checkpoint.save(model(), tmp_path / "out", gguf=True)
    assert not list(tmp_path.rglob("*.gguf"))
