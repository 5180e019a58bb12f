"""Drafts and solved challenges, as they are stored."""

import shutil
from pathlib import Path

import pytest

from explorer.challenges import Cost, challenge
from explorer.refusal import Refusal
from explorer.ui.backend.homework import Draft, Solved, read_homework, save_draft, save_solved
from explorer.workbench.marking import mark

STORED = Path(__file__).parents[1] / "stored/homework-1"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CARRYLAB_DATA", str(tmp_path))
    return shutil.copytree(STORED, tmp_path / "homework")


def test_format_1_opens_and_its_solution_still_passes():
    homework = read_homework("visitor")
    assert homework.drafts[""] == Draft("# ½ done\ndef mine(g, prompt):\n", 1_800_000_000_000)
    assert homework.solved["echo"].cost == Cost(3, 2254, 2)
    assert mark(challenge("echo"), homework.solved["echo"].text).passed
    assert read_homework("another").drafts == {}


def test_the_latest_draft_and_the_cheapest_solution_are_kept():
    for draft in Draft("first", 5), Draft("latest \ud800", 9), Draft("from a stale tab", 7):
        save_draft("visitor", "adder", draft)
    for layers in 9, 7, 8:
        save_solved("visitor", "adder", Solved(f"{layers} layers", Cost(layers, 1, 1)))
    homework = read_homework("visitor")
    assert homework.drafts["adder"].text == "latest \ud800"
    assert homework.solved["adder"].text == "7 layers" and "echo" in homework.solved


def test_a_newer_format_is_left_alone_and_a_damaged_file_is_set_aside(folder):
    for text, reason in ('{"format_version": 2}', "newer"), ('{"format_ver', "set aside"):
        (folder / "visitor.json").write_text(text)
        with pytest.raises(Refusal, match=reason):
            save_draft("visitor", "echo", Draft("new", 1))
        assert [file.read_text() for file in folder.iterdir()] == [text]
    assert read_homework("visitor").drafts == {}


def test_a_failure_to_save_is_told_and_loses_nothing(folder):
    (folder / "visitor.new").mkdir()
    with pytest.raises(Refusal, match="could not be saved"):
        save_draft("visitor", "adder", Draft("new", 1))
    assert "echo" in read_homework("visitor").solved
