"""The Run page's work, without a browser or a worker."""

import io
import zipfile
from functools import partial

import pytest
from bs4 import BeautifulSoup

from explorer import catalog
from explorer.catalog import settings_for
from explorer.figures.inside.next_token import attention_table, leading_logits
from explorer.figures.measured.scores import slice_tiles
from explorer.problems.files import ProblemFile
from explorer.problems.selection import Sample
from explorer.refusal import Refusal
from explorer.runtime.intervene import CastToBfloat16, Force, Noise, damaged
from explorer.runtime.report import Score
from explorer.runtime.trace import attention_at
from explorer.ui.backend import models
from explorer.ui.backend.damage import EditToken, damaged_run, toll_in_worker
from explorer.ui.backend.verification import ROWS_SHOWN, is_quick, verify_in_worker
from explorer.ui.widgets.downloads import zipped_checkpoint

RIPPLE = settings_for("ripple", 2, "+")
NO_CARRY = Force("carry into the tens", 0)


def go_on(progress):
    return False


def soup(html):
    return BeautifulSoup(html, "html.parser")


def test_each_head_is_named_by_its_job_and_drawn_where_it_looks():
    traced = models.run(RIPPLE, "78+65")
    plan, position = traced.model.plan, traced.writing_positions[0]
    table = soup(attention_table(traced, plan, attention_at(traced, position)))
    looks = {
        row.select_one(".job span").text.partition(" ")[2]: [
            cell.text for cell in row.select(".look")
        ]
        for row in table.select(".head:not(.top)")
    }
    assert set(looks) == {head.job for layer in plan.layers for head in layer.heads}
    assert looks[next(job for job in looks if job.endswith("from 2 back"))] == ["6"]
    assert "6, 2 back" in [target.text for target in table.select(".target")]
    assert soup(leading_logits(traced, position + 1)).select_one(".chosen code").text == "4"


def test_labels_stay_text():
    assert not soup(slice_tiles({"<img>": {"<img>": Score(2, 1)}})).select("img")


def test_the_lane_follows_the_work_and_days_of_it_are_refused():
    assert is_quick(settings_for("ripple"), Sample(settings_for("ripple").domain, 500))
    assert not is_quick(settings_for("ripple"), Sample(settings_for("ripple").domain, 1_000_000))
    wide = settings_for("ripple", 20)
    with pytest.raises(Refusal, match="verify at most"):
        is_quick(wide, Sample(wide.domain, 3_000_000))


def test_every_failure_and_skipped_row_is_in_the_downloads():
    rows = ["15+15"] * (ROWS_SHOWN + 5) + ["1+1=3", "=cmd()", "100+1"]
    file = ProblemFile("\n".join(rows).encode(), "sums.txt", RIPPLE.domain)
    outcome = verify_in_worker(RIPPLE, file, lambda model: damaged(model, NO_CARRY), go_on)
    assert (outcome.report.wrong, outcome.skipped, outcome.file_errors) == (ROWS_SHOWN + 5, 2, 1)
    assert len(outcome.report.failures) == ROWS_SHOWN
    assert outcome.failures_csv.count(b"15+15,30,20") == ROWS_SHOWN + 5
    assert len(outcome.notes_csv.splitlines()) == 1 + 3


def test_a_verification_stops_when_told():
    sample = Sample(RIPPLE.domain, 1_000_000)
    assert verify_in_worker(RIPPLE, sample, None, lambda done: done > 0) is None


def test_the_toll_counts_the_problems_that_needed_the_carry():
    pairs = [question.text.split("+") for question in RIPPLE.domain.sample(150, seed=0)]
    carrying = sum(int(left[-1]) + int(right[-1]) > 9 for left, right in pairs)
    toll = toll_in_worker(RIPPLE, NO_CARRY, 150, go_on)
    assert toll[:3] == (150, 150, 150 - carrying)
    assert (toll.wrong_by_column[1], 0 in toll.wrong_by_column) == (carrying, False)


def test_an_edited_carry_is_read_back():
    run = partial(damaged_run, settings_for("scratchpad", 2, "+"), "78+65")
    attempt, story = run(EditToken(1, "[0]"))
    assert attempt.answer == "133"
    assert ("carry", 1, "0") in [cell for step in story.steps for cell in step.cells]


@pytest.mark.parametrize("name", ["scratchpad", "reversed-adder", "trained-adder"])
@pytest.mark.parametrize("damage", [Noise(1.0), CastToBfloat16()], ids=repr)
def test_even_a_ruined_model_has_a_story(name, damage):
    attempt, story = damaged_run(settings_for(name, ops="+"), "478+365", damage)
    assert story.steps
    assert (story.answer, story.correct) == (attempt.answer, attempt.answer == "843")


def test_the_downloaded_checkpoint_answers(tmp_path):
    zipfile.ZipFile(io.BytesIO(zipped_checkpoint(RIPPLE))).extractall(tmp_path)
    assert catalog.load(tmp_path / "ripple-2").ask("78+65").answer == "143"
