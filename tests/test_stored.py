"""Folders in `stored/` were written by released versions. They must open as they are, for good."""

import shutil
from pathlib import Path

import pytest

from explorer import load
from explorer.cli import main
from explorer.training.history import History

STORED = Path(__file__).parent / "stored"


def test_a_checkpoint_of_format_1_answers():
    assert load(STORED / "checkpoint-1").ask("9+8").written == "7[1]1[0]=17"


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
