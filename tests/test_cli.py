import json
import os
import socket
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from explorer import catalog
from explorer.cli import main, models
from explorer.figures.kinds import KINDS

OWN_CALCULATOR = """
from dataclasses import replace
from explorer.calculators.ripple import CALCULATOR as RIPPLE
CALCULATOR = replace(RIPPLE, name="mine", default_digits=1)
"""


@pytest.fixture
def carrylab(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(catalog.PROGRAM_FILES, "")

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as ending:
            main(arguments)
        out, err = capsys.readouterr()
        assert ending.value.code == status, err
        if status == 2:
            assert (out, err.count("\n")) == ("", 1)
            return err
        return json.loads(out) if "--json" in arguments else out

    return run


def test_list(carrylab):
    kinds = {row["name"]: row["kind"] for row in carrylab("list", "--json")}
    assert list(kinds) == catalog.names()
    assert (kinds["ripple"], kinds["trained-adder"]) == ("compiled", "trained")
    assert "layers" in carrylab("list")


def test_compile_counts_what_the_plan_says(carrylab):
    printed = carrylab("compile", "ripple", "--digits", "2", "--ops", "-+", "--json")
    sizes = catalog.calculator("ripple").sizes(2, "+-")
    for key in "layers", "hidden_size", "parameters", "nonzero_parameters", "max_new_tokens":
        assert printed[key] == getattr(sizes, key)
    assert printed["compile_seconds"] > 0


def test_run(carrylab):
    result = carrylab("run", "ripple", "123 × 456", "--json")
    assert (result["answer"], result["expected"], result["correct"]) == ("56088", "56088", True)
    assert result["transcript"] == "123*456=56088"


def test_an_exported_folder_is_a_model(carrylab, tmp_path):
    files = carrylab("export", "ripple", "--digits", "1", "--out", "out", "--json")["files"]
    assert files == sorted(path.name for path in (tmp_path / "out").iterdir())
    report = carrylab("verify", "out", "--exhaustive", "--out", "report", "--json")
    assert (report["total"], report["correct"], report["skipped"]) == (300, 300, 0)
    assert report == json.loads((tmp_path / "report" / "results.json").read_text())
    assert "--force" in carrylab("export", "ripple", "--out", "out", status=2)
    assert "--digits" in carrylab("run", "out", "1+1", "--digits", "2", status=2)


def test_an_export_holds_its_folder_before_the_slow_imports(carrylab, monkeypatch):
    second, export = [], ("export", "ripple", "--digits", "1", "--out", "out", "--force")
    monkeypatch.setattr(
        models, "import_runtime", lambda: second.append(carrylab(*export, status=2))
    )
    carrylab(*export)
    assert len(second) == 1 and "Another training or export" in second[0]


def test_a_files_mistakes_are_not_the_models(carrylab, tmp_path):
    (tmp_path / "quiz.txt").write_text("1+1=3\n1234+1\n")
    printed = carrylab("verify", "ripple", "--file", "quiz.txt")
    assert all(part in printed for part in ("true answer is 2", "line 2", "1 of 1 right"))


def test_a_barely_trained_model_fails_verification(carrylab):
    options = "--digits", "1", "--examples", "50", "--steps", "2", "--hidden-size=16"
    trained = carrylab("train", "trained-adder", "--out", "run", *options, "--json")
    assert trained["steps"] == 2
    assert carrylab("train", "trained-adder", "--out", "run", "--resume", "--json")["steps"] == 2
    assert "Wrong answers" in carrylab("verify", "run", "--exhaustive", status=1)


def test_a_calculator_of_ones_own(carrylab, tmp_path):
    (tmp_path / "mine.py").write_text(OWN_CALCULATOR)
    assert carrylab("run", "mine", "7*8", "--calculator", "mine.py", "--json")["answer"] == "56"
    assert os.environ[catalog.PROGRAM_FILES] == str(tmp_path / "mine.py")
    for name, source, cause in [
        ("broken.py", "\n1 / 0", "line 2"),
        ("empty.py", "", "CALCULATOR"),
        ("twin.py", OWN_CALCULATOR, "already"),
    ]:
        (tmp_path / name).write_text(source)
        assert cause in carrylab("list", "--calculator", name, status=2)


REFUSED = [
    (["run", "ripple", "-5 + 3"], "negative"),
    (["run", "ripple", "1234+1"], "width of 4"),
    (["run", "ripple", "1+1", "--tool", "ripple"], "calls no tool"),
    (["run", "ripple"], "PROBLEM"),
    (["run", "riple", "1+1"], "ripple"),
    (["run", ".", "1+1"], "carrylab.json"),
    (["compile", "ripple", "--digits", "many"], "--digits"),
    (["compile", "ripple", "--digits", "1000000"], "1 to 32"),
    (["compile", "ripple", "--ops", "/"], "operators"),
    (["compile", "lookup", "--digits", "3"], "parameters"),
    (["compile", "trained-adder"], "not a compiled model"),
    (["verify", "ripple"], "--exhaustive"),
    (["verify", "ripple", "--exhaustive", "--digits", "4"], "300,000,000"),
    (["verify", "ripple", "--file", "missing.csv"], "missing.csv"),
    (["train", "ripple", "--out", "run"], "not a trained model"),
    (["train", "trained-adder", "--out", "run", "--colour", "red"], "--layers"),
    (["train", "trained-adder", "--out", "run", "--steps", "few"], "--steps"),
    (["train", "trained-adder", "--out", "run", "--hidden-size", "80000"], "memory cap"),
    (["train", "trained-adder", "--out", "run", "--batch-size", "1000000000"], "at most"),
    (["train", "trained-scratchpad", "--out", "run", "--validation-size", "99999"], "10,000"),
    (["app", "--host", "https://"], "host's name"),
    (["export", "ripple", "--out", __file__], "not a folder"),
    (["frobnicate"], "--help"),
]


@pytest.mark.parametrize(("arguments", "cause"), REFUSED)
def test_bad_input_gets_one_line(carrylab, arguments, cause):
    assert cause in carrylab(*arguments, status=2)


def test_a_port_in_use_is_refused(carrylab):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in carrylab("app", "--port", str(taken.getsockname()[1]), status=2)


def test_help_lists_and_refusals_need_no_torch(tmp_path):
    commands = [["--help"], ["list"], *(arguments for arguments, _ in REFUSED)]
    script = f"""
import contextlib, sys
from explorer.cli import main
from explorer.figures.kinds import KINDS
for arguments in {commands!r}:
    with contextlib.suppress(SystemExit):
        main(arguments)
    assert "torch" not in sys.modules, arguments
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_resuming_never_replaces_a_finished_model(carrylab):
    carrylab("export", "trained-adder", "--out", "out")
    arguments = "train", "trained-adder", "--out", "out", "--resume", "--force"
    assert "cannot be resumed" in carrylab(*arguments, status=2)


def test_every_command_takes_a_precision(carrylab):
    narrow = "--digits", "2", "--precision", "bfloat16", "--json"
    row = carrylab("scaling", "ripple", *narrow)[-1]
    assert (row["precision"], row["weight_bytes"]) == ("bfloat16", 2 * row["parameters"])
    assert carrylab("compile", "ripple", *narrow)["parameters"] == row["parameters"]
    assert carrylab("verify", "ripple", "--samples", "9", *narrow)["correct"] == 9
    assert "model.gguf" in carrylab("export", "ripple", "--out", "out", "--gguf", *narrow)["files"]
    assert carrylab("run", "out", "99*99", *narrow)["answer"] == "9801"
    for command in ("scaling", "compile"):
        assert "float16 bfloat16" in carrylab(command, "ripple", "--precision", "int8", status=2)


@pytest.mark.parametrize("kind", KINDS)
def test_every_figure_is_written_and_needs_nothing_else(carrylab, tmp_path, kind):
    for name in ["a.html", "a.svg"][: 1 + KINDS[kind].has_svg]:
        result = carrylab("figure", kind, "ripple", "78+65", "--digits=2", "--out", name, "--json")
        assert (result["file"], result["answer"]) == (name, "143")
        text = (tmp_path / name).read_text(encoding="utf-8")
        if name == "a.svg":
            assert "ripple" in "".join(ElementTree.fromstring(text).itertext())
        else:
            assert not BeautifulSoup(text, "html.parser").select("[src], link")


def test_the_paper_as_svg_holds_the_models_carries_and_digits(carrylab, tmp_path):
    carrylab("figure", "carry", "ripple", "789*456", "--out", "a.svg")
    shown = " ".join("".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext()).split())
    assert "carry 5 9 12 7 3" in shown and "digit 4 8 7 9 5 3" in shown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("inside ripple 1+1 --out a.png", ".html or .svg"),
        ("portrait ripple 1+1 --out a.html", "choose one of inside"),
        ("allocation ripple 1+1 --out a.svg", "only as HTML"),
        ("graph trained-adder 1+1 --out a.svg", "compiled model"),
        ("carry sort 31 --out a.svg", "not a calculator"),
        ("carry ripple 1+1 --why 1 --out a.svg", "no use for --why"),
        ("inside ripple 1+1 --why 3 --out a.svg", "wrote 2 tokens"),
        ("inside ripple 1+1 --node tens --out a.svg", "no node called"),
        ("patching ripple 1+1 --donor 11+1 --out a.svg", "line up"),
        ("weights ripple 1+1 --layer 99 --out a.html", "--layer from 1"),
    ],
)
def test_a_figure_that_cannot_be_drawn_is_refused(carrylab, tmp_path, arguments, cause):
    assert cause in carrylab("figure", *arguments.split(), status=2)
    assert not list(tmp_path.iterdir())
