"""Folders in `stored/` were written by released versions. They must open as they are, for good."""

import shutil
from pathlib import Path

import pytest

from explorer import load
from explorer.cli import main
from explorer.refusal import Refusal
from explorer.training.history import History

STORED = Path(__file__).parent / "stored"


def test_a_checkpoint_of_format_1_answers():
    assert load(STORED / "checkpoint-1").ask("9+8").written == "7[1]1[0]=17"


def test_a_checkpoint_of_format_2_keeps_its_precision():
    model = load(STORED / "checkpoint-2")
    assert (str(model.llama.dtype), model.ask("9+8").answer) == ("torch.bfloat16", "17")


def test_a_checkpoint_from_before_the_map_says_why_its_values_have_no_names():
    with pytest.raises(Refusal, match=r"no map\.json"):
        load(STORED / "checkpoint-1").trace("9+8")["carry into the tens"]


def test_a_map_of_format_1_names_the_values():
    assert load(STORED / "map-1").trace("9+8")["carry into the tens"][-1] == 1


def test_a_run_of_format_1_keeps_its_history_and_resumes(tmp_path):
    run = shutil.copytree(STORED / "run-1", tmp_path / "run")
    before = History.read(run)
    assert (before.step, before.finished) == (4, False)
    with pytest.raises(SystemExit, match="0"):
        main(["train", "trained-adder", "--out", str(run), "--resume"])
    after = History.read(run)
    assert (after.step, after.finished) == (8, True)
    assert list(after.points[: len(before.points)]) == list(before.points)
    assert load(run).domain.digits == 1


def test_a_word_run_from_before_the_marks_is_read_and_resumed_without_them(tmp_path):
    run = shutil.copytree(STORED / "word-run-1", tmp_path / "run")
    story, prompt = "Al has 2 hats. How many hats?", "<question>AlHas 2Hats.HowManyHats?"
    assert load(run).ask(story).question.prompt == prompt
    with pytest.raises(SystemExit, match="0"):
        main(["train", "word-tool", "--out", str(run), "--resume"])
    assert History.read(run).finished
    assert load(run).ask(story).question.prompt == prompt


def test_a_word_run_with_outlines_of_version_1_is_read_and_resumed(tmp_path):
    run = shutil.copytree(STORED / "word-plan-run-1", tmp_path / "run")
    story = (
        "Mr. Al's 2 boxes hold 1,500 toy cars. Al sold 25% of them. How many toy cars were sold?"
    )
    prompt = load(run).ask(story).question.prompt
    assert (
        prompt
        == "@1 's n2 box hold n1 #1 . @1 #2 sell n3 % of them . how many #1 were #2 sell ? <step>"
    )
    with pytest.raises(SystemExit, match="0"):
        main(["train", "word-tool", "--out", str(run), "--resume"])
    assert History.read(run).finished
    assert load(run).vocabulary == load(STORED / "word-plan-run-1").vocabulary
