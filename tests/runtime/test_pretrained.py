"""`verify hf:…`, on tiny local models. Nothing here uses the network."""

import json
import string

import pytest
import torch
from huggingface_hub.errors import LocalEntryNotFoundError
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers
from transformers import GPT2Config, GPT2LMHeadModel, GPT2Model, PreTrainedTokenizerFast

from explorer.cli import main
from explorer.problems.arithmetic.domains import ArithmeticDomain
from explorer.problems.prompts import FOR_SUMS
from explorer.runtime import pretrained

TOKENS = ["<end>", *string.printable]
NEXT = {"=": "4", ":": "4", ">": "4", "4": "2", "2": "\n", "\n": "7", "7": "<end>"}
CHAT = "{% for m in messages %}[{{ m.role }}]{{ m.content }}{% endfor %}>"


def save_parrot(folder, chat=None):
    """A GPT-2 whose next token depends on the last alone: it says 42, and 7 on the next line."""
    size = len(TOKENS)
    config = GPT2Config(
        vocab_size=size, n_embd=size, n_layer=1, n_head=1, tie_word_embeddings=False
    )
    config.bos_token_id = config.eos_token_id = 0
    network = GPT2LMHeadModel(config).requires_grad_(False)
    for weight in network.parameters():
        weight.zero_()
    network.transformer.wte.weight.copy_(torch.eye(size))
    network.transformer.ln_f.weight.fill_(1)
    for last, then in NEXT.items():
        network.lm_head.weight[TOKENS.index(then), TOKENS.index(last)] = 0.01
    network.generation_config.update(do_sample=True, repetition_penalty=1e4)
    network.save_pretrained(folder)
    backend = Tokenizer(models.BPE({token: i for i, token in enumerate(TOKENS)}, []))
    backend.pre_tokenizer = pre_tokenizers.Split(Regex(r"[\s\S]"), "isolated")
    backend.decoder = decoders.Fuse()
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend, eos_token="<end>")
    tokenizer.chat_template = chat
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture
def parrot(tmp_path):
    return save_parrot(tmp_path / "parrot")


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as ended:
        main(["verify", *map(str, arguments)])
    return ended.value.code, *capsys.readouterr()


def test_a_folder_is_scored_greedily_with_a_stated_prompt(parrot, tmp_path, capsys):
    (tmp_path / "sums.txt").write_text("6*7\n100-58\n40+3\n")
    status, out, _ = run(
        capsys, f"hf:{parrot}", "--file", tmp_path / "sums.txt", "--json", "--out", tmp_path / "out"
    )
    results = json.loads(out)
    assert (status, results["total"], results["correct"]) == (1, 3, 2)
    assert results["slices"]["operator"]["+"] == {"total": 1, "correct": 0}
    assert "PROBLEM" in results["prompt"]
    assert "40 + 3" in (tmp_path / "out" / "failures.csv").read_text()


def test_a_chat_template_is_used_and_the_reply_may_have_many_lines(tmp_path):
    model = pretrained.load("chat", save_parrot(tmp_path, CHAT))
    (attempt,) = model.attempt(FOR_SUMS["questions"], [ArithmeticDomain().read("3+4")])
    assert attempt.question.prompt.startswith("[user]What is 472 + 86?[assistant]558[user]")
    assert attempt.question.prompt.endswith("[user]What is 3 + 4?>")
    assert (attempt.written, attempt.correct) == ("42\n7", True)


def test_word_problems_are_put_as_they_were_typed(parrot, tmp_path, capsys):
    (file := tmp_path / "stories.csv").write_text(
        "question,answer\nAl has 40 figs and 2 more.,42\n"
    )
    status, out, _ = run(capsys, f"hf:{parrot}", "--problems", "word-tool", "--file", file)
    assert status == 0
    assert "1 of 1 right" in out


@pytest.mark.parametrize(
    ("reply", "answer"),
    [("3 - 5 = -2", "-2"), ("It is 1,234.", "1234"), ("12-5", "5"), ("−3.5 or so", "-3.5")],
)
def test_the_answer_is_the_last_number(reply, answer):
    assert FOR_SUMS["question"].answer_in(reply) == answer


def test_a_reply_that_was_begun_is_read_at_its_first_number(tmp_path):
    model = pretrained.load("chat", save_parrot(tmp_path, CHAT))
    (attempt,) = model.attempt(FOR_SUMS["begun"], [ArithmeticDomain().read("6*7")])
    assert attempt.question.prompt == "[user]What is 6 * 7?>6 * 7 ="
    assert (attempt.written, attempt.correct) == ("42\n7", True)


def test_code_in_a_folder_is_never_run(parrot, capsys):
    (parrot / "own.py").write_text(f"open({str(parrot / 'ran')!r}, 'w')")
    own = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    (parrot / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": own}))
    status, _, message = run(capsys, f"hf:{parrot}", "--samples", 1)
    assert status == 2
    assert "code of its own" in message
    assert not (parrot / "ran").exists()


def test_pickled_weights_are_refused(parrot, capsys):
    (parrot / "model.safetensors").rename(parrot / "pytorch_model.bin")
    assert "safetensors" in run(capsys, f"hf:{parrot}", "--samples", 1)[2]


def test_a_model_whose_head_would_be_random_is_refused(parrot, capsys):
    GPT2Model.from_pretrained(parrot).save_pretrained(parrot)
    assert "not a whole causal" in run(capsys, f"hf:{parrot}", "--samples", 1)[2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["hf:some/model"], "could not be fetched"),
        (["hf:some/model", "--prompt", "rude"], "no prompt"),
        (["hf:some/model", "--problems", "reverse"], "not numbers"),
        (["hf:some/model", "--tool", "ripple"], "runs alone"),
        (["ripple", "--prompt", "question"], "leave them out"),
    ],
)
def test_refusals(arguments, cause, capsys, monkeypatch):
    def offline(*_, **__):
        raise LocalEntryNotFoundError("no connection")

    monkeypatch.setattr("huggingface_hub.snapshot_download", offline)
    status, _, message = run(capsys, *arguments, "--samples", 1)
    assert (status, message.count("\n")) == (2, 1)
    assert cause in message
