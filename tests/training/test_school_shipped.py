"""The committed weights, and the results that are shown with them."""

from dataclasses import asdict

import pytest

from explorer import catalog
from explorer.problems.school.checker import mark
from explorer.problems.school.parser import parse
from explorer.problems.selection import Sample
from explorer.runtime.verify import verify
from explorer.training.history import History
from explorer.training.school import SchoolTask
from explorer.training.school_results import FOLDER, known_mistakes
from explorer.ui.lessons import working


@pytest.fixture(scope="module")
def model():
    return catalog.load("trained-scratchpad")


def test_the_weights_are_small_and_come_from_the_default_recipe(model):
    assert model.llama.num_parameters() <= 2_000_000
    assert (FOLDER / "model.safetensors").stat().st_size <= 8_000_000
    assert model.vocabulary == SchoolTask().vocabulary
    assert History.read(FOLDER).recipe == asdict(SchoolTask().recipe)


def test_it_works_the_examples_without_a_wrong_step(model):
    typed = [*model.domain.examples, "25*14", "3/4 / 2/5", "simplify 6/8", "20 % as frac"]
    typed += ["15 % as dec", "len 12345", "succ 99"]
    for attempt in model.attempt([model.domain.read(text) for text in typed]):
        steps = mark(parse(attempt.question.text), attempt.written)
        assert attempt.correct
        assert {step.verdict for step in steps} == {"right"}


def test_it_is_accurate_on_held_out_problems(model):
    assert verify(model, Sample(model.domain, 160, 1)).accuracy >= 0.98


def test_its_recorded_mistakes_are_real_and_the_checker_finds_them(model):
    for attempt in model.attempt([model.domain.read(text) for text in known_mistakes()[:4]]):
        steps = mark(parse(attempt.question.text), attempt.written)
        assert not attempt.correct
        assert [step.verdict for step in steps].count("wrong") == 1


def test_the_lesson_explains_the_result_that_was_measured():
    assert working.outcome().choice == working.WORKING
