import json
import subprocess
import sys

import numpy as np
import pytest
import torch

from explorer import catalog, load
from explorer.refusal import Refusal
from explorer.runtime import checkpoint


@pytest.mark.parametrize("name", catalog.names())
def test_every_model_answers_its_first_example(name):
    model = load(name)
    assert model.name == catalog.entry(name).name == name
    attempt = model.ask(model.domain.examples[0])
    assert attempt.answer
    assert attempt.correct or catalog.kind(name) == "trained"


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


def test_onnx_runtime_gives_a_calculators_exact_logits(tmp_path):
    onnxruntime = pytest.importorskip("onnxruntime")
    model = load("reversed-adder")
    checkpoint.save(model, tmp_path, onnx=True)
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    ids = json.loads((tmp_path / "vocab.json").read_text())
    for texts in [""], ["999+001=000", "123+456=975", "000+000=000"]:
        rows = np.array([[ids[token] for token in ("<s>", *text)] for text in texts])
        (logits,) = session.run(["logits"], {"input_ids": rows})
        assert torch.equal(torch.from_numpy(logits), model.llama(torch.from_numpy(rows)).logits)
