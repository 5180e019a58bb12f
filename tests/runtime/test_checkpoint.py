import json
import random
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from transformers import AutoTokenizer

from explorer import catalog
from explorer.calculators.calculator import Calculator
from explorer.calculators.reading import VOCABULARY, read_prompt
from explorer.calculators.writing import write_answer
from explorer.compiler import GraphBuilder, constant
from explorer.refusal import Refusal
from explorer.runtime import checkpoint
from explorer.vocabulary import END_ID, PAD_ID, START_ID, Vocabulary


@pytest.fixture(scope="module")
def original(learner, tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkpoint")
    checkpoint.save(learner, folder)
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "model")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_loaded_model_is_the_same_model_and_saves_the_same_bytes(learner, original, tmp_path):
    loaded = checkpoint.load(original)
    questions = list(learner.domain.every())
    assert (loaded.name, loaded.domain) == (learner.name, learner.domain)
    assert loaded.attempt(questions) == learner.attempt(questions)
    checkpoint.save(loaded, tmp_path)
    assert contents(tmp_path) == contents(original)


def test_float16_weights_load_as_float32(learner, original, tmp_path):
    checkpoint.save(learner, tmp_path, float16=True)
    sizes = [len(contents(folder)["model.safetensors"]) for folder in (tmp_path, original)]
    assert sizes[0] < 0.6 * sizes[1]
    head = checkpoint.load(tmp_path).llama.lm_head.weight
    assert head.dtype == torch.float32
    assert torch.equal(head, learner.llama.lm_head.weight.half().float())


@pytest.mark.parametrize("symbols", [("1", "+", "<"), ("1", " ", "\n", "<", "<call>", "[c*]", "é")])
def test_the_tokenizer_splits_as_the_vocabulary_does(symbols, tmp_path):
    vocabulary = Vocabulary(symbols)
    checkpoint.tokenizer(vocabulary).save_pretrained(tmp_path)
    tokenizer = AutoTokenizer.from_pretrained(tmp_path)
    pieces = [*symbols, *"x \t\r\n\x1c\x85\u00a0\u200b\u3000😀", "<cal"]
    choices = random.Random(0).choices
    for text in ("".join(choices(pieces, k=8)) for _ in range(200)):
        assert tokenizer(text).input_ids == vocabulary.encode_prompt(text)
    assert tokenizer.decode(vocabulary.encode("".join(symbols))) == "".join(symbols)
    assert not {PAD_ID, START_ID, END_ID} & set(tokenizer("<s>1</s><pad>").input_ids[1:])
    assert tokenizer(["1", "11"], padding=True).input_ids[0] == [PAD_ID, START_ID, 4]


def test_the_card_promises_a_question_mark_only_if_the_weights_give_it(original, tmp_path):
    def unchecked(width, ops):
        g = GraphBuilder(VOCABULARY)
        prompt = replace(read_prompt(g, width, ops), invalid=constant(0))
        return write_answer(g, prompt, prompt.left)

    own = catalog.choose_program(
        Calculator("own", unchecked), catalog.MEMORY_CAP, digits=1, ops="+"
    )
    checkpoint.save(own.load(), tmp_path / "own")
    checkpoint.save(catalog.load("ripple", 2, "-*"), tmp_path / "ripple")
    checkpoint.save(checkpoint.load(tmp_path / "ripple"), tmp_path / "again")
    folders = original, tmp_path / "own", tmp_path / "ripple", tmp_path / "again"
    promises = [b"is answered `?`" in contents(folder)["README.md"] for folder in folders]
    assert promises == [False, False, True, True]


def cut(path):
    path.write_bytes(path.read_bytes()[:-20])


def change(**changes):
    return lambda path: path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("carrylab.json", Path.unlink, "no carrylab.json"),
        ("carrylab.json", cut, "cut short"),
        ("carrylab.json", change(format_version=3), "upgrade"),
        ("carrylab.json", change(max_new_tokens="3"), "max_new_tokens"),
        ("carrylab.json", change(max_new_tokens=10**12), "context"),
        ("carrylab.json", change(symbols=["1"]), "not the Llama"),
        ("carrylab.json", change(domain={"kind": "chess"}), "unknown kind"),
        ("carrylab.json", change(domain={"kind": "arithmetic", "digits": "1"}), "digits"),
        ("carrylab.json", change(domain={"kind": "arithmetic", "digits": 10**9}), "not valid"),
        ("config.json", change(num_hidden_layers=10**9), "does not match"),
        ("config.json", change(tie_word_embeddings=False), "lm_head"),
        ("config.json", change(hidden_act="none"), "rejects"),
        ("model.safetensors", Path.unlink, "no model.safetensors"),
        ("model.safetensors", cut, "cut short"),
    ],
)
def test_a_damaged_folder_is_refused(folder, name, damage, cause):
    damage(folder / name)
    with pytest.raises(Refusal, match=cause):
        checkpoint.load(folder)


def test_force_replaces_a_checkpoint_and_nothing_else(learner, folder):
    (folder / "notes.txt").write_text("mine")
    (folder / "model.onnx").write_text("the old weights")
    with pytest.raises(Refusal, match="--force"):
        checkpoint.save(learner, folder)
    files = checkpoint.save(learner, folder, force=True)
    assert set(contents(folder)) == {*files, "notes.txt"}


def test_force_spares_a_file_of_the_users_with_one_of_our_names(learner, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(Refusal, match="would be lost"):
        checkpoint.save(learner, tmp_path, force=True)
    assert contents(tmp_path) == {"README.md": b"mine"}
