"""Keys, problems and files as people have typed and saved them, put to the real models."""

import csv
import json
from functools import cache
from pathlib import Path

import pytest

from explorer import catalog
from explorer.cli import main
from explorer.problems.files import ProblemFile
from explorer.refusal import Refusal
from explorer.runtime.report import spreadsheet_csv
from explorer.runtime.verify import verify

INPUTS = Path(__file__).parent / "inputs"
load = cache(catalog.load)


def table(name):
    with (INPUTS / name).open(encoding="utf-8", newline="") as file:
        return [row[:-1] for row in csv.reader(file, delimiter="\t")][1:]


@pytest.mark.parametrize(("name", "problem", "key", "result"), table("answer_keys.tsv"))
def test_keys(name, problem, key, result):
    model, sheet = load(name), spreadsheet_csv(("question", "answer"), [(problem, key)])
    report = verify(model, ProblemFile(sheet, "sheet.csv", model.domain))
    assert (report.total, report.file.keys) == (1, 1)
    disagreements = report.wrong if name == "word-tool" else len(report.file_errors)
    assert disagreements == (result == "differs")
    if name == "word-tool" and result == "agrees":
        assert report.findings["mean absolute error"] == 0


@pytest.mark.parametrize(
    ("name", "typed", "result"),
    [("trained-scratchpad", *row) for row in table("school_problems.tsv")]
    + [("ripple", *row) for row in table("typed_problems.tsv")],
)
def test_typed_problems(name, typed, result):
    domain = catalog.settings_for(name, digits=4).domain
    if result == "refused":
        with pytest.raises(Refusal):
            domain.read(typed)
    else:
        assert domain.read(typed).expected == result
        assert [q.expected for q in ProblemFile(typed.encode(), "a.txt", domain)] == [result]


def run(capsys, model, name, *options):
    with pytest.raises(SystemExit) as stopped:
        main(["verify", model, "--file", str(INPUTS / "files" / name), *options])
    printed = capsys.readouterr()
    return stopped.value.code, printed.out + printed.err


@pytest.mark.parametrize(
    ("name", "problem", "key", "errors"),
    [
        ("pasted_columns.txt", "2", "3", 0),
        ("other_header.csv", "Question", "Correct answer", 2),
        ("query_response.jsonl", "query", "response", 0),
        ("nested_examples.json", "input", "target", 0),
    ],
)
def test_files_of_sums(capsys, name, problem, key, errors):
    status, printed = run(capsys, "ripple", name, "--digits", "8", "--json")
    results = json.loads(printed)
    assert (status, results["correct"], results["skipped"]) == (0, 2, 0)
    assert (results["file"]["keys_found"], len(results["file_errors"])) == (2, errors)
    (columns,) = results["file"]["columns"]
    assert (columns["problem"], columns["key"]) == (problem, key)


def test_the_command_says_which_columns_it_used(capsys):
    _, printed = run(capsys, "ripple", "other_header.csv")
    assert "from column 'Question' and keys from column 'Correct answer'" in printed
    assert printed.endswith("; 2 wrong in the file\n")


def test_ambiguous_keys_are_refused(capsys):
    status, printed = run(capsys, "word-tool", "decimal_commas.csv")
    assert status == 2
    assert "Line 2: The key '2,500' is ambiguous" in printed


def test_a_story_is_asked_whole():
    domain = catalog.settings_for("word-tool").domain
    (question,) = ProblemFile.open(INPUTS / "files" / "equals_in_story.csv", domain)
    assert question.text == "How many cm are in 4 m? Use 1 m = 100 cm."
    assert question.expected == "400"
