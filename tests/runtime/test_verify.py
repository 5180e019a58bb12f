import csv
import json
import pickle
import random
from dataclasses import replace
from itertools import cycle

import pytest
import torch

from explorer.problems.arithmetic.domains import ArithmeticDomain
from explorer.problems.domain import Tool
from explorer.problems.files import ProblemFile
from explorer.refusal import Refusal
from explorer.runtime import drafts
from explorer.runtime.generate import generate
from explorer.runtime.report import spreadsheet_csv
from explorer.runtime.verify import verify
from explorer.vocabulary import END


@pytest.fixture(scope="module")
def attempts(learner):
    attempts = learner.attempt(list(learner.domain.every()))
    assert 30 < sum(attempt.correct for attempt in attempts) < 270
    return attempts


def test_ragged_batches_write_what_transformers_writes(learner):
    prompts = ["1+2=", "12*34=", "7=", "9*9=", "3-8="]
    expected = []
    for prompt in prompts:
        ids = torch.tensor([learner.vocabulary.encode_prompt(prompt)])
        whole = learner.llama.generate(ids, do_sample=False, max_new_tokens=3)
        expected.append(learner.vocabulary.decode(whole[0, ids.shape[1] :].tolist()))
    assert generate(learner.llama, learner.vocabulary, prompts, 3) == expected


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("pack_tokens", [1, 16, 64])
def test_one_pass_tells_what_generation_would_write(
    learner, attempts, pack_tokens, shuffled, monkeypatch
):
    monkeypatch.setattr(drafts, "PACK_TOKENS", pack_tokens)
    if shuffled:
        attempts = random.Random(0).choices(attempts, k=300)
    monkeypatch.setattr(drafts, "MARGIN", 0)
    follows = drafts.follows_drafts(learner, [attempt.question for attempt in attempts])
    assert follows == [attempt.correct for attempt in attempts]


@pytest.mark.parametrize(
    "draft",
    [
        lambda question: question.draft,
        lambda question: None,
        lambda question: question.draft.removesuffix(END)[:1],
        lambda question: f"1{END}",
    ],
    ids=["true", "none", "unfinished", "false"],
)
def test_the_report_equals_greedy_decoding_whatever_the_drafts(learner, attempts, draft):
    report = verify(learner, (a.question._replace(draft=draft(a.question)) for a in attempts))
    wrong = [(a.question.text, a.written) for a in attempts if not a.correct]
    assert [(a.question.text, a.written) for a in report.failures] == wrong
    assert (report.total, report.wrong) == (300, len(wrong))
    products = sum(a.correct for a in attempts if "*" in a.question.text)
    assert report.slices["operator"]["*"] == (100, products)


class Interrupted(ArithmeticDomain):
    tool = Tool("1", lambda written: "*")


def test_a_tool_is_really_called(learner):
    model = replace(learner, domain=Interrupted(1))
    failures = verify(model, model.domain.every()).failures
    assert failures == tuple(a for a in model.attempt(list(model.domain.every())) if not a.correct)
    assert any(attempt.written.startswith("1*") for attempt in failures)


def test_progress_can_cancel_an_endless_run(learner):
    def cancel(done):
        raise InterruptedError(done)

    threads = torch.get_num_threads()
    with pytest.raises(InterruptedError):
        verify(learner, cycle(learner.domain.every()), cancel)
    assert torch.get_num_threads() == threads


def test_a_report_is_written_once_unless_forced(learner, tmp_path):
    rows = "\n".join(["12+1", "1+1=3", *(question.text for question in learner.domain.every())])
    report = verify(learner, ProblemFile(rows.encode(), "rows.txt", learner.domain))
    assert pickle.loads(pickle.dumps(report)) == report
    report.write(tmp_path)
    results = json.loads((tmp_path / "results.json").read_text())
    assert (results["total"], results["skipped"], len(results["file_errors"])) == (301, 1, 1)
    failures = ProblemFile.open(tmp_path / "failures.csv", learner.domain)
    assert list(failures) == [attempt.question for attempt in report.failures]
    with pytest.raises(Refusal, match="--force"):
        report.write(tmp_path)
    report.write(tmp_path, force=True)


def test_text_stays_text_in_a_spreadsheet():
    cells = ["=HYPERLINK(1)", " @x", "-1+1", "3/4", "1" * 20, "-7", "é, ü"]
    (row,) = csv.reader(spreadsheet_csv(["a"], [cells]).decode("utf-8-sig").splitlines()[1:])
    assert row == [*(f"'{cell}" for cell in cells[:5]), *cells[5:]]


def test_force_spares_results_that_are_not_ours(learner, tmp_path):
    report = verify(learner, learner.domain.sample(5, 0))
    (tmp_path / "results.json").write_text('{"marks": [7, 9]}')
    with pytest.raises(Refusal, match="would be lost"):
        report.write(tmp_path, force=True)
    assert (tmp_path / "results.json").read_text() == '{"marks": [7, 9]}'
