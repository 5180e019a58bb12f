"""A real llama.cpp, with no flags beyond the prompt, writes what the model writes."""

import os
import re
import shlex
import subprocess

import pytest

from explorer import Noise, catalog
from explorer.calculators.calculator import Calculator
from explorer.calculators.reading import VOCABULARY, read_prompt
from explorer.calculators.writing import write_answer
from explorer.compiler import GraphBuilder, back
from explorer.paths import APP
from explorer.refusal import Refusal
from explorer.runtime import checkpoint
from tests.runtime.llama_cpp import ONE_THREAD, PATIENCE, PROGRAM, serving


@pytest.fixture
def llama_cpp(tmp_path):
    """Exports a model into `tmp_path`, and gives what llama.cpp writes after each prompt."""
    if not PROGRAM:
        assert not os.environ.get("CI"), "CI must run llama.cpp: see .ci/run."
        pytest.skip("llama-server is not on PATH, so GGUF files are not run.")

    def written(model, prompts):
        checkpoint.save(model, tmp_path, gguf=True)
        with serving(tmp_path / "model.gguf") as complete:
            return [complete(prompt)[0] for prompt in prompts]

    return written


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
def test_stress_samples(name, settings, llama_cpp):
    model = catalog.load(name, **settings)
    attempts = model.attempt(list(model.domain.sample(10, seed=5)))
    assert all(attempt.correct for attempt in attempts) or not model.is_compiled
    theirs = llama_cpp(model, [attempt.question.prompt for attempt in attempts])
    assert theirs == [attempt.written for attempt in attempts]


def test_expression(llama_cpp):
    assert llama_cpp(catalog.load("expression", 3), ["2*(3+4*5)-1/2="])[0].endswith("=91/2")


def test_spaces_are_skipped_and_foreign_characters_are_not(llama_cpp):
    bad = "1.5+2=", "2×3=", "123+1=", "[1]+1=", "1+" * 300 + "1="
    spaced, *refused = llama_cpp(catalog.load("scratchpad", 2), ["12 + 9 =", *bad])
    assert spaced.endswith("=21") and refused == ["?"] * len(bad)


def test_the_cards_command_answers_and_stops(llama_cpp, tmp_path):
    assert llama_cpp(catalog.load("trained-adder"), ["478+365="]) == ["3480"]
    card = (tmp_path / "README.md").read_text("utf-8")
    command = shlex.split(re.search(r"```sh\n(.*)", card)[1])
    run = {"cwd": tmp_path, "env": ONE_THREAD, "input": "", "capture_output": True, "text": True}
    printed = (subprocess.run(command, timeout=PATIENCE, **run).stdout for _ in range(30))
    assert any(text.strip() == "478+365=3480 [end of text]" for text in printed)


def test_a_later_export_removes_the_file(tmp_path):
    model = catalog.load("ripple", 1)
    assert "model.gguf" in checkpoint.save(model, tmp_path, gguf=True)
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
