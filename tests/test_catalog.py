import json
import re
import subprocess
import sys

import numpy as np
import pytest
import torch
from transformers import LlamaConfig, LlamaForCausalLM

from explorer import catalog, load
from explorer.refusal import Refusal
from explorer.runtime import checkpoint
from explorer.runtime.generate import generate


@pytest.mark.parametrize("name", catalog.names())
def test_every_model_answers_its_first_example(name):
    model = load(name)
    assert model.name == catalog.entry(name).name == name
    attempt = model.ask(model.domain.examples[0])
    assert attempt.answer
    assert attempt.correct or catalog.entry(name).kind == "trained"


def test_the_memory_cap_counts_four_bytes_a_parameter():
    needed = 4 * catalog.choose("ripple").parameters
    assert load("ripple", memory_cap=needed).llama.num_parameters() == needed // 4
    with pytest.raises(Refusal, match="memory cap"):
        load("ripple", memory_cap=needed - 1)


def test_plain_transformers_runs_an_exported_calculator(tmp_path):
    checkpoint.save(load("ripple"), tmp_path)
    script = """
import json, sys
from transformers import pipeline
ask = pipeline("text-generation", model=sys.argv[1])
batch = ask(["1-2=", "999 + 1=", "1234+1=", "1+<s>1="], batch_size=4)
print(json.dumps([reply[0]["generated_text"] for reply in [ask("123*456="), *batch]]))
assert "explorer" not in sys.modules
"""
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path], cwd=tmp_path)
    expected = ["123*456=56088", "1-2=-1", "999 + 1=1000", "1234+1=?", "1+<s>1=?"]
    assert json.loads(printed) == expected


@pytest.mark.parametrize("name", catalog.names())
def test_onnx_runtime_writes_the_same_tokens_from_its_two_files_alone(name, tmp_path):
    onnxruntime = pytest.importorskip("onnxruntime")
    compiled = catalog.entry(name).kind == "compiled"
    model = load(name)
    checkpoint.save(model, tmp_path, onnx=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx", options)
    ids = json.loads((tmp_path / "vocab.json").read_text())
    symbol = "|".join(map(re.escape, sorted(ids, key=len, reverse=True)))

    for example in model.domain.examples[:2]:
        prompt = model.domain.read(example).prompt
        row = [ids[token] for token in re.findall(symbol, f"<s>{prompt}")]
        (expected,) = generate(
            model.llama, model.vocabulary, [prompt], min(model.max_new_tokens, 30)
        )
        written = ""
        while len(written) < len(expected):
            (logits,) = session.run(["logits"], {"input_ids": np.array([row, row])})
            if compiled:
                assert torch.equal(
                    torch.tensor(logits), model.llama(torch.tensor([row, row])).logits
                )
            row.append(int(logits[0, -1].argmax()))
            written += next(token for token in ids if ids[token] == row[-1])
        assert written == expected


def test_the_onnx_graph_follows_a_llama_with_biases_and_shared_keys():
    onnxruntime = pytest.importorskip("onnxruntime")
    from explorer.runtime.onnx_export import OnnxLlama

    torch.manual_seed(0)
    sizes = {"vocab_size": 9, "hidden_size": 24, "intermediate_size": 8, "num_hidden_layers": 2}
    heads = {"num_attention_heads": 6, "num_key_value_heads": 2}
    llama = LlamaForCausalLM(LlamaConfig(**sizes, **heads, attention_bias=True, mlp_bias=True))
    for weight in llama.requires_grad_(False).parameters():
        weight.normal_(std=0.5)
    session = onnxruntime.InferenceSession(OnnxLlama(llama).to_proto("random").SerializeToString())
    for shape in (1, 1), (3, 40):
        ids = torch.randint(9, shape)
        (logits,) = session.run(["logits"], {"input_ids": ids.numpy()})
        np.testing.assert_allclose(logits, llama(ids).logits, atol=1e-4)
