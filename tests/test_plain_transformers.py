"""Every model's folder answers alike in Carry Lab and in the pipelines of transformers 5 and 4."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from explorer import catalog, load
from explorer.runtime import checkpoint
from explorer.runtime.generate import generate
from explorer.vocabulary import END

MOST_TOKENS = 300  # longer answers are cut here; transformers 4 would by itself stop at 256
ASK = """
import json, sys, torch, transformers
torch.multinomial = lambda *_, **__: sys.exit(f"The pipeline samples from {name}.")
answers = {}
for name, (folder, prompts, most) in json.load(sys.stdin).items():
    as_its_card_says = {"dtype": name} if name.endswith("float16") else {}
    ask = transformers.pipeline("text-generation", model=folder, device="cpu", **as_its_card_says)
    options = {"max_new_tokens": most} if most else {}
    replies = [ask(prompts[0], **options), *ask(prompts[1:], batch_size=len(prompts), **options)]
    answers[name] = [reply[0]["generated_text"] for reply in replies]
assert "explorer" not in sys.modules
print(json.dumps([transformers.__version__, answers]))
"""
OLD_EXPORT = str(Path(__file__).parent / "stored" / "checkpoint-1")  # which exporting again mends


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """By name: the folder, the prompts, any limit on the tokens, and what Carry Lab writes."""
    found = {}
    shipped = [entry.name for entry in catalog.entries() if entry.kind == "trained"]
    for name in [*catalog.names(), OLD_EXPORT, "float16", "bfloat16"]:
        model = load("ripple", 5, precision=name) if name.endswith("float16") else load(name)
        if name in shipped:
            folder = catalog.shipped_folder(name)
        else:
            checkpoint.save(model, folder := tmp_path_factory.mktemp("export"))
        domain = model.domain
        questions = [*map(domain.read, domain.examples[:2]), *domain.sample(4, seed=0)]
        prompts = [question.prompt for question in questions]
        most = min(model.max_new_tokens, MOST_TOKENS)
        written = generate(model.llama, model.vocabulary, prompts, most)
        expected = [p + text.removesuffix(END) for p, text in zip(prompts, written, strict=True)]
        is_cut = most < model.max_new_tokens and not all(text.endswith(END) for text in written)
        found[name] = str(folder), prompts, most if is_cut else None, expected
    return found


@pytest.fixture(scope="module", params=["5", "4.57"])
def answers(request, cases, tmp_path_factory):
    path = ""
    if request.param == "4.57" and not (path := os.environ.get("TRANSFORMERS_4", "")):
        assert not os.environ.get("CI"), "CI must try transformers 4: run make test."
        pytest.skip("TRANSFORMERS_4 names no folder with transformers 4.57; make test installs it.")
    printed = subprocess.check_output(
        [sys.executable, "-c", ASK],
        input=json.dumps({name: case[:3] for name, case in cases.items()}).encode(),
        cwd=tmp_path_factory.mktemp("elsewhere"),
        env=os.environ | {"PYTHONPATH": path and str(Path(path).resolve()), "HF_HUB_OFFLINE": "1"},
    )
    version, found = json.loads(printed)
    assert version.startswith(f"{request.param}.")
    return found


def test_the_pipeline_writes_what_carry_lab_writes(answers, cases):
    for name, (*_, expected) in cases.items():
        assert answers[name] == expected, name
