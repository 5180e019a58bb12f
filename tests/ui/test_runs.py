import io
import json
import zipfile

import pytest

from explorer import catalog
from explorer.figures.measured.learning import overlay, pattern_curves
from explorer.refusal import Refusal
from explorer.training.adder import AdderTask
from explorer.training.history import History, Point
from explorer.ui.backend import runs
from explorer.ui.backend.runs import new_run, runs_of, train_in_worker
from explorer.ui.widgets.downloads import zipped

TASK = AdderTask.for_width(1).with_options(steps=6, validate_every=2, layers=1)


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CARRYLAB_DATA", str(tmp_path / "data"))


def test_a_run_is_found_from_the_disk_alone_and_by_its_owner_alone():
    for seed in (7, 8):
        new_run("a", TASK.with_options(seed=seed))
    assert [(run.number, run.task().recipe.seed) for run in runs_of("a")] == [(2, 8), (1, 7)]
    assert runs_of("a")[0].history().step == 0
    assert runs_of("b") == []


def test_a_stopped_run_resumes_and_its_download_loads(tmp_path):
    run = new_run("a", TASK)
    train_in_worker(run, lambda history: history.step == 3)
    assert run.history().step == 3

    told = []
    train_in_worker(run, lambda history: told.append(history.step))
    assert told == [4, 5, 6]

    zipfile.ZipFile(io.BytesIO(zipped(run.checkpoint, run.name))).extractall(tmp_path)
    assert History.read(tmp_path / "run-1").finished
    assert catalog.load(tmp_path / "run-1").domain == TASK.domain


def test_runs_are_limited_until_one_is_deleted(monkeypatch):
    monkeypatch.setattr(runs, "RUNS_PER_VISITOR", 2)
    monkeypatch.setattr(runs, "RUNS_IN_ALL", 3)
    first, *_ = (new_run(visitor, TASK) for visitor in "aab")
    with pytest.raises(Refusal, match="delete one"):
        new_run("a", TASK)
    with pytest.raises(Refusal, match="no room"):
        new_run("c", TASK)
    first.delete()
    assert new_run("a", TASK).number == 3


@pytest.mark.parametrize(
    ("text", "cause"), [("{", "damaged"), (json.dumps({"format_version": 99}), "newer")]
)
def test_an_unreadable_run_says_why(text, cause):
    run = new_run("a", TASK)
    (run.folder / runs.RUN_FILE).write_text(text)
    with pytest.raises(Refusal, match=cause):
        run.history()


def test_every_carry_pattern_has_its_curve_under_a_short_legend():
    scores = {f"{number:06b}": number / 63 for number in range(64)}
    point = Point(40, 1.0, 0.5, 0.25, {"carry pattern": scores})
    history = History("trained-adder", {"steps": 100}, 1, 40, points=(point,))
    lines = pattern_curves(history).data
    assert sorted(line.y[0] for line in lines) == list(scores.values())
    assert sum(line.showlegend for line in lines) == 7
    assert [overlay({"a": history}, m).data[0].y for m in ("loss", "accuracy")] == [(0.5,), (0.25,)]
