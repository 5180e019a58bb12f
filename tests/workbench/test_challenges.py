"""The challenges, their marking, and the two commands."""

import csv
import json
import re

import pytest

from explorer.challenges import Cost, challenge, challenges
from explorer.challenges.listing import CHALLENGE_FILES
from explorer.cli import main
from explorer.paths import APP
from explorer.workbench.marking import mark

ECHO = challenge("echo").reference


@pytest.fixture
def carrylab(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(CHALLENGE_FILES, "")

    def run(*arguments, status):
        with pytest.raises(SystemExit) as ending:
            main([*arguments, "--json"])
        out, err = capsys.readouterr()
        assert ending.value.code == status, err
        return err if status == 2 else json.loads(out)

    return run


@pytest.mark.parametrize("name", challenges())
def test_the_reference_passes_within_par_and_the_starter_fails(name):
    task = challenge(name)
    marks = mark(task, task.reference)
    assert marks.passed and not marks.cost.over(task.par), marks
    assert not task.par.over(task.budget)
    assert mark(task, task.starter).failure


@pytest.mark.parametrize(
    ("name", "solver", "over"),
    [("ball-tokens", "ball-layers", "9 layers"), ("ball-layers", "ball-tokens", "163 tokens")],
)
def test_a_budget_fails_a_right_solution_that_pays_the_other_way(name, solver, over):
    marks = mark(challenge(name), challenge(solver).reference)
    assert not marks.passed and re.match(f"Right on .* but {over} is over", marks.message)


def test_the_shortest_failure_is_shown_even_beyond_what_is_tried_in_full():
    parity = challenge("parity")
    forgetful = parity.reference.replace('"pairs", g', '"pairs", g.let("c", clamp(g', 1)
    forgetful = forgetful.replace("is_x), 2)", "is_x), 0, 20)), 2)")
    assert mark(parity, forgetful).failure.question.text == "x" * 21


def test_a_solution_cannot_bring_its_own_truth():
    own = 'PROGRAM = SymbolProgram("a", solve, alphabet="a", truth=lambda t: "a", examples=["a"])'
    marks = mark(challenge("echo"), challenge("echo").starter + own)
    assert marks.message == "Wrong on b: it answers a, and should answer b."


def test_challenges_lists_names_tasks_and_pars(carrylab):
    rows = carrylab("challenges", status=0)
    assert len(rows) >= 10 and (rows[0]["name"], rows[-1]["name"]) == ("echo", "adder")
    assert all(row["task"] and list(row["par"]) == list(Cost._fields) for row in rows)


def test_grade_marks_every_file_whatever_the_others_hold(carrylab, tmp_path):
    files = {
        "=1+1.py": b"while True: pass",
        "binary.py": bytes(range(256)) * 4,
        "empty.py": b"",
        "huge.py": b"#" * 100_000,
        "notepad.txt": f"# caf\xe9\n{ECHO}".replace("\n", "\r\n").encode("utf-16"),
        "right.py": ECHO.encode(),
        "writes.py": f"open('proof', 'w')\n{ECHO}".encode(),
        "wrong.py": ECHO.replace("back(1", "back(2").encode(),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    rows = carrylab("grade", "echo", ".", "missing.py", "--out", "marks.csv", status=1)
    assert [row["file"] for row in rows] == [*files, "missing.py"]
    assert [row["file"] for row in rows if row["passed"]] == ["notepad.txt", "right.py"]
    assert list(rows[5]) == ["file", "passed", "message", "layers", "parameters", "tokens"]
    assert (rows[5]["layers"], rows[5]["tokens"], rows[0]["layers"]) == (3, 2, None)
    assert "Line 1: The program is still going" in rows[0]["message"]
    assert not (tmp_path / "proof").exists()
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        sheet = list(csv.DictReader(file))
    assert sheet[0]["file"] == "'=1+1.py" and sheet[7]["message"].startswith("Wrong on a:")
    carrylab("grade", "echo", "right.py", status=0)


def test_grade_refuses_before_it_marks(carrylab, tmp_path):
    (tmp_path / "a.py").write_text("open('proof', 'w')")
    assert "no challenge called" in carrylab("grade", "a.py", "a.py", status=2)
    assert ".csv" in carrylab("grade", "echo", "a.py", "--out", "a.py", status=2)
    assert [path.name for path in tmp_path.iterdir()] == ["a.py"]


def test_a_teacher_adds_the_challenge_in_the_docs(carrylab, tmp_path):
    docs = (APP / "docs/workbench.md").read_text("utf-8")
    (source,) = [s for s in re.findall(r"```python\n(.*?)```", docs, re.S) if "CHALLENGE" in s]
    (tmp_path / "first.py").write_text(source)
    assert carrylab("challenges", "--challenge", "first.py", status=0)[-1]["name"] == "first"
    task = challenge("first")
    (tmp_path / "answer.py").write_text(task.reference)
    (row,) = carrylab("grade", "first", "answer.py", "--challenge", "first.py", status=0)
    assert row["message"].endswith("within par.")


def test_checking_fails_a_reference_that_is_over_par(carrylab, monkeypatch):
    monkeypatch.setattr(challenge("echo"), "par", Cost(1, 1, 1))
    monkeypatch.setattr("explorer.cli.homework.challenges", lambda: {"echo": challenge("echo")})
    assert "over par" in carrylab("challenges", "--check", status=1)[0]["message"]


def test_the_teacher_s_guide_has_the_real_challenges_and_pars():
    guide = (APP / "docs/teaching.md").read_text("utf-8")
    assert set(re.findall(r"challenge=([\w-]+)", guide)) <= challenges().keys()
    deep, long = challenge("ball-layers").par, challenge("ball-tokens").par
    assert f"{deep.layers} layers and {deep.tokens} tokens, or {long.layers} layers" in guide
    assert f"layers and {long.tokens}." in guide
