import csv
import json
import subprocess
import sys
from dataclasses import asdict

import pytest

from explorer import catalog
from explorer.cli import main


def scaling(*arguments):
    with pytest.raises(SystemExit) as ending:
        main(["scaling", "--digits", "12", "--ops", "+", *map(str, arguments)])
    return ending.value.code


def test_a_row_for_each_calculator_and_width(capsys):
    assert scaling("--json") == 0
    rows = {(row["calculator"], row["digits"]): row for row in json.loads(capsys.readouterr().out)}
    assert list(rows) == [
        (c.name, digits) for c in catalog.calculators() for digits in range(1, 13)
    ]
    assert asdict(catalog.calculator("lookup").sizes(12, "+")).items() <= rows["lookup", 12].items()
    assert [key for key in rows if rows[key]["projected"]] == [("lookup", d) for d in range(3, 13)]


def test_stages_add_up_exactly_in_the_file(tmp_path):
    file = tmp_path / "new" / "scaling.csv"
    assert scaling("--by-stage", "--out", file) == 0
    rows = csv.DictReader(file.read_text(encoding="utf-8-sig").splitlines())
    total, *stages = (row for row in rows if (row["calculator"], row["digits"]) == ("lookup", "12"))
    assert total["stage"] == "total" and int(total["parameters"]) > 2**64
    for key in "layers", "parameters", "nonzero_parameters", "operations", "cache_bytes":
        assert sum(int(stage[key]) for stage in stages) == int(total[key])


def test_a_file_is_only_replaced_by_force(tmp_path, capsys):
    file = tmp_path / "marks.csv"
    file.write_text("mine")
    assert scaling("--out", file) == 2
    assert "--force" in capsys.readouterr().err and file.read_text() == "mine"
    assert scaling("--out", tmp_path, "--force") == scaling("--out", file / "below.csv") == 2
    assert scaling("--out", file, "--force") == 0
    assert "ripple" in file.read_text(encoding="utf-8") and list(tmp_path.iterdir()) == [file]


def test_a_width_that_is_refused_leaves_a_gap(tmp_path, capsys, monkeypatch):
    (tmp_path / "narrow.py").write_text(
        "from explorer.calculators.ripple import Calculator, ripple\n"
        "CALCULATOR = Calculator('narrow', lambda n, ops: ripple(range(11)[n], ops))"
    )
    monkeypatch.setenv(catalog.PROGRAM_FILES, str(tmp_path / "narrow.py"))
    assert scaling("--json") == 0
    out, err = capsys.readouterr()
    assert [r["digits"] for r in json.loads(out) if r["calculator"] == "narrow"] == [*range(1, 11)]
    assert "narrow at 11, 12 digits" in err and "line 2" in err


@pytest.mark.parametrize("bad", [("--digits", 10**6), ("--digits", 0), ("--ops", "/")])
def test_bad_options_are_refused_in_a_line(bad, capsys):
    assert scaling(*bad) == 2
    assert capsys.readouterr().err.count("\n") == 1


def test_it_needs_no_torch():
    command = [sys.executable, "-X", "importtime", "-m", "explorer", "scaling", "--digits", "3"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "PROJECTED" in done.stdout
    assert "torch" not in [line.rpartition("|")[2].strip() for line in done.stderr.splitlines()]


def sized(capsys, *arguments):
    with pytest.raises(SystemExit) as ending:
        main(["scaling", "--json", *map(str, arguments)])
    out, err = capsys.readouterr()
    return json.loads(out) if ending.value.code == 0 else err


def test_programs_are_sized_by_doubling_their_length(capsys):
    rows = sized(capsys, "--length", 20)
    assert {"parity", "sort", "cups-layers"} <= {row["program"] for row in rows}
    cups = [row for row in rows if row["program"] == "cups-tokens"]
    assert [row["length"] for row in cups] == [2, 4, 8, 16, 20]
    assert cups[-1] == {"program": "cups-tokens", "length": 20} | asdict(
        catalog.program("cups-tokens").sizes(20)
    )


def test_models_can_be_named_and_a_setting_that_none_takes_is_refused(capsys):
    rows = sized(capsys, "sort", "ripple", "--length", 2, "--digits", 1)
    assert [row.get("program") or row["calculator"] for row in rows] == ["sort", "sort", "ripple"]
    assert "no --digits for sort" in sized(capsys, "sort", "--digits", 3)
    assert "not a compiled model" in sized(capsys, "trained-adder")
    assert "takes such settings" in sized(capsys, "recall", "--length", 1)
