"""`map.json`, and tracing, patching and damaging by name."""

import json

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM

from explorer import Force, Noise, SilenceStage, load
from explorer.compiler.interpret import interpret
from explorer.refusal import Refusal
from explorer.runtime.checkpoint import save
from explorer.runtime.patching import near_miss, patch_map
from explorer.runtime.trace import attention, twin_of

CARRY = "carry into the tens"


@pytest.fixture(scope="module")
def ripple():
    return load("ripple", 3)


@pytest.fixture
def folder(ripple, tmp_path):
    save(ripple, tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", ["ripple", "scratchpad", "sort", "brackets"])
def test_the_map_locates_every_value_in_plain_transformers(name, tmp_path):
    model = load(name)
    save(model, tmp_path)
    ids = model.trace(model.domain.examples[0]).ids
    plain, stream = AutoModelForCausalLM.from_pretrained(tmp_path), []
    for layer in plain.model.layers:
        for norm in (layer.input_layernorm, layer.post_attention_layernorm):
            norm.register_forward_pre_hook(lambda _, x: stream.append(x[0][0]))
    plain.model.norm.register_forward_pre_hook(lambda _, x: stream.append(x[0][0]))
    plain(torch.tensor([ids]))

    truth = interpret(model.plan.graph, ids)
    nodes = {n["name"]: n for n in json.loads((tmp_path / "map.json").read_bytes())["nodes"]}
    assert any(node["cleared"] for node in nodes.values())
    for name, values in truth.items():
        node = nodes[name]
        assert node["low"] <= min(values) <= max(values) <= node["high"]
        for slot in stream[node["written"] : node["cleared"]]:
            assert slot[:, node["column"]].tolist() == values, name


def test_a_reloaded_export_is_traced_and_damaged_by_name(ripple, folder):
    again = load(folder)
    assert again.map == ripple.map
    assert again.trace("789*456")["carry into the thousands"][-1] == 12
    for damage in Force(CARRY, 0), Force("left ones", 1), SilenceStage("carry"):
        answers = {model.damaged(damage).ask("478+365").answer for model in (ripple, again)}
        assert len(answers) == 1 and answers != {"843"}
    with pytest.raises(Refusal, match=f"is it ‹{CARRY}›"):
        again.trace("1+1")["carry into tens"]


def test_a_damaged_export_says_so_and_shows_the_damage(ripple, tmp_path):
    save(ripple.damaged(Force(CARRY, 0)), tmp_path)
    again = load(tmp_path)
    assert again.trace("478+365")[CARRY][-1] == 0
    assert "forced to 0" in repr(again)
    assert "forced to 0" in (tmp_path / "README.md").read_text(encoding="utf-8")


def test_a_map_goes_with_its_weights_alone(folder):
    weights = load_file(folder / "model.safetensors")
    save_file(weights, folder / "again", metadata={"saved by": "another"})
    (folder / "again").replace(folder / "model.safetensors")
    assert load(folder).has_map
    save_file({name: weight + 0.001 for name, weight in weights.items()}, folder / "tuned")
    (folder / "tuned").replace(folder / "model.safetensors")
    assert not load(folder).has_map
    save(load("trained-adder"), folder, force=True)
    assert not (folder / "map.json").exists()


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda stored: stored.update(format_version=2), "upgrade"),
        (lambda stored: stored["nodes"][3].pop("cleared"), "no valid cleared"),
        (lambda stored: stored["nodes"][3].update(column=999), "does not fit"),
        (lambda stored: stored.update(heads=[3]), "one of its heads"),
    ],
)
def test_a_bad_map_is_refused(folder, edit, cause):
    stored = json.loads((folder / "map.json").read_bytes())
    edit(stored)
    (folder / "map.json").write_text(json.dumps(stored))
    with pytest.raises(Refusal, match=cause):
        load(folder)


def test_a_patched_model_writes_what_the_donors_value_implies(ripple):
    traced, donor = ripple.trace("478+365"), ripple.trace("111+111")
    assert traced.patch(donor, CARRY).answer == "833"
    assert traced.patch(donor, "left hundreds", "right hundreds").answer == "343"
    assert traced.patch(donor, slot=0, token=3).answer == str(471 + 365)
    assert donor.patch(ripple.trace("999+999"), slot=0).answer == "1998"  # it grows longer
    for bad in ({}, {"slot": 99}, {"slot": 0, "token": -1}):
        with pytest.raises(Refusal):
            traced.patch(donor, **bad)
    with pytest.raises(Refusal, match="line up"):
        traced.patch(ripple.trace("1+1"), CARRY)


def test_the_map_of_patches_agrees_with_patching_one_place(ripple):
    traced = ripple.trace("478+365")
    donor = near_miss(traced)
    chosen, its_trace = patch_map(traced, donor), ripple.trace(donor.text)
    changes = (chosen != [ripple.vocabulary.ids[token] for token in traced.written]).any(-1)
    assert changes[0, 7] and not changes[0, :7].any()
    for slot, token in [(0, 7), (1, 7), (0, 2), (1, 8), (2, 8), (9, 4)]:
        patched = traced.patch(its_trace, slot=slot, token=token)
        assert (patched.answer != traced.answer) == changes[slot, token]


@pytest.mark.parametrize("name", ["ripple", "sort", "trained-adder"])
def test_attention_is_that_of_the_stock_model(name):
    model = load(name)
    traced, twin = model.trace(model.domain.examples[0]), twin_of(model.llama)
    twin.set_attn_implementation("eager")
    stock = twin(torch.tensor([traced.ids]), output_attentions=True).attentions
    for layer, weights in enumerate(stock, 1):
        ours = attention(traced, layer, range(2, len(traced.tokens)))
        assert np.allclose(ours, weights[0, :, 2:], atol=1e-5)


@pytest.mark.parametrize("damage", [(), (Force(CARRY, 0),), (Noise(0.001),)])
def test_a_trace_holds_what_the_model_writes_token_by_token(ripple, damage):
    model = ripple.damaged(*damage)
    traced = model.trace("478+365")
    assert [traced.attempt] == model.token_by_token([traced.attempt.question])


def test_reprs_are_short():
    model = load("scratchpad", 12)
    for thing in (
        model,
        model.plan,
        model.plan.graph,
        model.map,
        model.trace("9" * 12 + "*" + "8" * 12),
    ):
        assert len(repr(thing)) < 130
