import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from explorer.refusal import Refusal
from explorer.runtime import checkpoint, folders
from explorer.runtime.verify import verify
from explorer.training import learner
from explorer.training.adder import VOCABULARY, AdderTask
from explorer.training.history import STATE_FILE, History
from explorer.training.loop import train
from explorer.training.run_folder import Snapshot
from explorer.training.task import Example

OPTIONS = {"digits": 1, "layers": 1, "batch_size": 16, "steps": 12, "validate_every": 4}
TINY = AdderTask().with_options(**OPTIONS)


def outcome(folder):
    """All that a run leaves, but for its timings."""
    points = [(p.step, p.loss, p.accuracy, p.slices) for p in History.read(folder).points]
    names = sorted(path.name for path in folder.iterdir())
    return (folder / "model.safetensors").read_bytes(), points, names


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    train(TINY, folder)
    return folder


def test_a_tiny_run_learns_and_keeps_its_best_weights(tmp_path):
    task = TINY.with_options(steps=150, batch_size=48, validate_every=15, zero_weight=1.0)
    history = train(task, tmp_path)
    assert history.finished
    assert history.points[-1].loss < history.points[0].loss / 10
    model = checkpoint.load(tmp_path)
    assert model.llama.num_parameters() == history.parameters
    assert verify(model, model.domain.every()).slices["split"]["train"].accuracy > 0.95
    best = max(point.accuracy for point in history.points)
    assert verify(model, task.validation()).accuracy == best


def test_the_seed_decides_the_weights(unbroken, tmp_path):
    torch.manual_seed(123)  # the global generator must not matter
    train(TINY, tmp_path / "same")
    train(TINY.with_options(seed=1), tmp_path / "other")
    assert outcome(tmp_path / "same") == outcome(unbroken)
    assert outcome(tmp_path / "other")[0] != outcome(unbroken)[0]


@pytest.mark.parametrize("options", [{}, {"optimizer": "adamw"}, {"bfloat16": True}])
def test_a_stopped_run_resumes_to_the_same_bytes(options, tmp_path):
    task = TINY.with_options(**options)
    train(task, tmp_path / "whole")
    stopped = train(task, tmp_path / "parts", report=lambda progress: progress.history.step == 6)
    assert (stopped.step, stopped.finished) == (6, False)
    steps = []
    train(task, tmp_path / "parts", resume=True, report=lambda p: steps.append(p.history.step))
    assert steps == [7, 8, 9, 10, 11, 12]
    assert outcome(tmp_path / "parts") == outcome(tmp_path / "whole")


def test_a_killed_run_resumes_to_the_same_bytes(unbroken, tmp_path):
    script = f"""
import os, pathlib, signal, torch
from explorer.training.adder import AdderTask
from explorer.training.loop import train
torch.set_num_threads({torch.get_num_threads()})
def kill(progress):
    if progress.history.step == 7:
        os.kill(os.getpid(), signal.SIGTERM)
train(AdderTask().with_options(**{OPTIONS}), pathlib.Path({str(tmp_path)!r}), report=kill)
"""
    assert abs(subprocess.run([sys.executable, "-c", script]).returncode) == signal.SIGTERM
    assert History.read(tmp_path).step == 4
    train(TINY, tmp_path, resume=True)
    assert outcome(tmp_path) == outcome(unbroken)


@pytest.mark.parametrize("dies_at", [1, 5, 11, 14, 21, 24, 26])
def test_a_run_that_dies_while_saving_resumes(dies_at, unbroken, tmp_path, monkeypatch):
    moves, replace = [], Path.replace

    def failing_replace(source, target):
        moves.append(target)
        if len(moves) >= dies_at:  # for good, so that nothing is tidied
            raise KeyboardInterrupt
        return replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", failing_replace)
        train(TINY, tmp_path)
    if (tmp_path / STATE_FILE).exists():
        snapshot = Snapshot.read(tmp_path / STATE_FILE)
        assert snapshot.history.to_json() == (tmp_path / "history.json").read_text()
    train(TINY, tmp_path, resume=True)
    assert outcome(tmp_path) == outcome(unbroken)


def test_a_run_is_not_overwritten_or_resumed_differently(unbroken):
    before = outcome(unbroken)
    with pytest.raises(Refusal, match="--resume"):
        train(TINY, unbroken)
    with pytest.raises(Refusal, match="began with seed 0, not 1"):
        train(TINY.with_options(seed=1), unbroken, resume=True)
    assert outcome(unbroken) == before


def test_a_folder_in_training_takes_no_other_writer(unbroken, tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "LOCK_SECONDS", 0)
    model, refusals = checkpoint.load(unbroken), []
    writers = [
        lambda: train(TINY, tmp_path, resume=True),
        lambda: train(TINY, tmp_path, force=True),
        lambda: checkpoint.save(model, tmp_path, force=True),
    ]

    def intrude(progress):
        for write in writers:
            with pytest.raises(Refusal, match="Another training") as refusal:
                write()
            refusals.append(refusal)

    train(TINY, tmp_path, report=intrude)
    assert len(refusals) == len(writers) * OPTIONS["steps"]
    assert outcome(tmp_path) == outcome(unbroken)


def test_a_run_trains_where_compiling_fails_and_resumes_without_it(
    unbroken, tmp_path, monkeypatch, caplog
):
    def without_a_compiler(*_):
        raise RuntimeError("No working C++ compiler found")

    monkeypatch.setattr(torch, "compile", lambda *_, **__: without_a_compiler)
    train(TINY.with_options(compile=True), tmp_path, report=lambda p: p.history.step == 6)
    assert "C++ compiler" in caplog.text
    assert train(TINY, tmp_path, resume=True).recipe["compile"] is False
    assert outcome(tmp_path) == outcome(unbroken)


def test_a_gpu_is_used_only_when_it_is_named(unbroken, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("cuda"))
    monkeypatch.setattr(torch.accelerator, "device_count", lambda: 1)
    assert learner.find_device("CUDA:0") == torch.device("cuda:0")
    with pytest.raises(Refusal, match="choose cpu, cuda, cuda:0"):
        train(TINY, tmp_path, device="cuda:1")
    assert learner.Learner(TINY).llama.device.type == "cpu"


def test_a_run_that_is_out_of_memory_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(learner.Learner, "learn", lambda *_: torch.empty(2**60))
    with pytest.raises(Refusal, match="out of memory"):
        train(TINY, tmp_path)


def test_other_peoples_files_are_never_lost(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    for options in ({}, {"resume": True}, {"force": True}):
        with pytest.raises(Refusal):
            train(TINY, tmp_path, **options)
    (tmp_path / "README.md").rename(tmp_path / "notes.md")
    assert train(TINY, tmp_path, force=True).finished
    assert (tmp_path / "notes.md").read_text() == "mine"


def test_damaged_and_newer_runs_are_refused(unbroken, tmp_path):
    (tmp_path / STATE_FILE).write_bytes((unbroken / STATE_FILE).read_bytes()[:-9])
    with pytest.raises(Refusal, match="damaged"):
        train(TINY, tmp_path, resume=True)
    newer = json.loads((unbroken / "history.json").read_text()) | {"format_version": 2}
    (tmp_path / "history.json").write_text(json.dumps(newer))
    with pytest.raises(Refusal, match="newer"):
        History.read(tmp_path)


def test_a_run_that_diverges_says_so(tmp_path):
    with pytest.raises(Refusal, match="lower learning rate"):
        train(TINY.with_options(learning_rate=1e30), tmp_path)


@pytest.mark.parametrize(("bfloat16", "tolerance"), [(False, 1e-5), (True, 1e-2)])
def test_the_loss_is_the_stock_models_on_the_marked_tokens(bfloat16, tolerance):
    task = TINY.with_options(bfloat16=bfloat16, layers=2)
    examples = [
        Example.of(VOCABULARY, ("12+7=" * n, False), ("91" * n, True), ("+", False), ("5", 0.3))
        for n in (1, 30, 2, 9, 1, 31)
    ]
    assert len(list(learner.similar_lengths(examples))) > 1
    stock, total = learner.random_model(task).llama, 0.0
    for ids, learnt in examples:
        tokens = torch.tensor(ids)
        logits = stock(input_ids=tokens[None, :-1]).logits[0]
        each = torch.nn.functional.cross_entropy(logits, tokens[1:], reduction="none")
        total += (each @ torch.tensor(learnt[1:])).item()
    loss = learner.Learner(task).learn(examples, 1e-3)
    assert loss == pytest.approx(total / sum(sum(e.learnt) for e in examples), rel=tolerance)


@pytest.mark.parametrize(
    "options",
    [
        {"steps": 0},
        {"steps": 10**400},
        {"batch_size": 10**9},
        {"layers": 10**6},
        {"seed": -1},
        {"hidden_size": 50},
        {"learning_rate": float("nan")},
        {"optimizer": "sgd"},
        {"colour": "red"},
        {"digits": 0},
        {"digits": -400},
        {"digits": 7},
        {"digits": 1, "examples": 61},
        {"zero_weight": 0.0},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(Refusal):
        AdderTask().with_options(**options)
