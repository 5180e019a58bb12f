"""The calculators in 16 bits. `benchmarks/precision.py` does the same at every width."""

import re
import runpy

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from explorer import Force, Noise, SilenceStage, catalog
from explorer.compiler.interpret import interpret
from explorer.paths import APP
from explorer.refusal import Refusal
from explorer.runtime import checkpoint
from explorer.runtime.generate import generate
from explorer.runtime.trace import trace
from explorer.runtime.verify import verify
from explorer.vocabulary import END

THREE = "ripple", "lookahead", "scratchpad"
both = pytest.mark.parametrize("precision", ["float16", "bfloat16"])


def assert_equals_the_interpreter(model, typed):
    traced = trace(model, model.ask(typed))
    assert traced.attempt.correct
    exact = interpret(model.plan.graph, traced.ids)
    assert {name: traced[name].tolist() for name in exact} == exact


@both
@pytest.mark.parametrize("name", THREE)
def test_every_width_compiles_within_six_times_the_parameters(name, precision):
    calculator = catalog.calculator(name)
    for digits in range(1, 13):
        sizes = calculator.sizes(digits, precision=precision)
        assert sizes.parameters <= 6 * calculator.sizes(digits).parameters, digits
        assert sizes.weight_bytes == 2 * sizes.parameters


@both
@pytest.mark.parametrize(("digits", "attention"), [(5, "eager"), (12, "sdpa")])
@pytest.mark.parametrize("name", THREE)
def test_node_by_node(name, digits, attention, precision):
    model, nines = catalog.load(name, digits, precision=precision), "9" * digits
    model.llama.set_attn_implementation(attention)
    for typed in (f"{nines}*{nines}", f"{nines}+1", f"1{nines[1:]}-{nines}"):
        assert_equals_the_interpreter(model, typed)
    assert verify(model, model.domain.sample(12, digits)).correct == 12


@both
@pytest.mark.parametrize("attention", ["eager", "sdpa"])
@pytest.mark.parametrize("name", THREE)
def test_plain_transformers_answers_a_padded_batch(name, attention, precision, tmp_path):
    model = catalog.load(name, 4, precision=precision)
    checkpoint.save(model, tmp_path)
    llama = AutoModelForCausalLM.from_pretrained(tmp_path, attn_implementation=attention)
    assert llama.dtype == getattr(torch, precision)
    questions, bad = list(model.domain.sample(12, 0)), model.domain.bad_prompts
    tokenizer = AutoTokenizer.from_pretrained(tmp_path)
    given = tokenizer([*(q.prompt for q in questions), *bad], padding=True, return_tensors="pt")
    written = llama.generate(**given)[:, given.input_ids.shape[1] :]
    expected = [*(q.draft.removesuffix(END) for q in questions), *"?" * len(bad)]
    assert tokenizer.batch_decode(written, skip_special_tokens=True) == expected


@both
def test_a_bad_prompt_that_fills_the_context_gets_a_question_mark(precision):
    model = catalog.load("scratchpad", 3, precision=precision)
    room = model.llama.config.max_position_embeddings - model.max_new_tokens - 4
    prompts = ["1" * room + "+1=", "1+" + "1" * room + "=", "1+" * (room // 2) + "1="]
    assert generate(model.llama, model.vocabulary, prompts, 2) == ["?" + END] * 3


@both
def test_a_folder_keeps_its_precision(precision, tmp_path):
    model = catalog.load("ripple", 5, precision=precision)
    checkpoint.save(model, tmp_path)
    again = catalog.load(tmp_path, precision=precision)
    assert again.precision == precision and again.llama.dtype == model.llama.dtype
    assert again.trace("99999*99999")["carry into the 10⁵s"][-1] == 44
    assert f"exact in {precision}" in (tmp_path / "README.md").read_text("utf-8")
    with pytest.raises(Refusal, match="--precision cannot change"):
        catalog.load(tmp_path, precision="float32")


def test_weights_for_bfloat16_are_exact_in_float32_as_their_card_says():
    model = catalog.load("scratchpad", 7, precision="bfloat16")
    model.llama.float()
    assert_equals_the_interpreter(model, "9999999*9999998")


@both
def test_damage_does_in_16_bits_what_it_does_in_32(precision):
    narrow, wide = (catalog.load("ripple", 5, precision=each) for each in (precision, None))
    for damage in (Force("carry into the thousands", 7), SilenceStage("compare")):
        for typed in ("98765*43219", "12-345"):
            assert (
                narrow.damaged(damage).ask(typed).answer == wide.damaged(damage).ask(typed).answer
            )


@both
def test_noise_and_patching_work_in_16_bits(precision):
    model = catalog.load("ripple", 2, precision=precision)
    assert not model.damaged(Noise(0.5)).ask("78*45").correct
    patched = model.trace("78+45").patch(model.trace("71+45"), "carry into the tens")
    assert patched.attempt.answer == "113"


@both
def test_the_tutorials_calculator_needs_no_change(precision, tmp_path):
    text = (APP / "docs/calculators.md").read_text("utf-8")
    code = next(c for c in re.findall(r"```python\n(.*?)```", text, re.S) if "CALCULATOR =" in c)
    (tmp_path / "pairs.py").write_text(code)
    pairs = runpy.run_path(str(tmp_path / "pairs.py"))["CALCULATOR"]
    model = catalog.choose_program(pairs, catalog.MEMORY_CAP, digits=8, precision=precision).load()
    assert model.llama.dtype == getattr(torch, precision)
    assert_equals_the_interpreter(model, "99999999+1")


@pytest.mark.parametrize(
    ("name", "precision"), [("parity", "bfloat16"), ("sort", "float16"), ("cups-layers", "float16")]
)
def test_programs_that_only_count_fit_too(name, precision):
    model = catalog.load(name, length=100, precision=precision)
    assert_equals_the_interpreter(model, model.domain.longest)
    assert verify(model, model.domain.sample(10, 0)).correct == 10


@pytest.mark.parametrize(
    ("name", "settings", "complaint"),
    [
        ("ripple", {"digits": 32}, "‹.*›.* but bfloat16 keeps it exact only to 256"),
        ("reverse", {}, "‹symbol at the pointer› finds a token by its key or position"),
        ("trained-adder", {}, "already made"),
    ],
)
def test_what_does_not_fit_is_refused(name, settings, complaint):
    with pytest.raises(Refusal, match=complaint):
        catalog.load(name, **settings, precision="bfloat16")
