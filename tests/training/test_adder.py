import json
from collections import Counter

import numpy as np
import pytest

from explorer import catalog
from explorer.paths import SHIPPED_MODELS
from explorer.problems.arithmetic.problem import Problem
from explorer.problems.arithmetic.split import DISAGREEMENTS, SplitAdditionDomain
from explorer.problems.domain import Attempt
from explorer.refusal import Refusal
from explorer.runtime import checkpoint
from explorer.runtime.verify import verify
from explorer.training.adder import VOCABULARY, AdderTask
from explorer.training.history import History
from explorer.training.learner import random_model
from explorer.training.loop import train
from explorer.training.probes import estimate_carries, fit_probes

SHIPPED = SHIPPED_MODELS / "trained-adder"


@pytest.fixture(scope="module")
def shipped():
    return catalog.load("trained-adder")


@pytest.mark.parametrize(
    ("digits", "sizes"), [(1, (20, 60)), (3, (20_000, 200_000)), (6, (20_000, 200_000))]
)
def test_the_splits_are_disjoint_and_training_keeps_to_its_own(digits, sizes):
    task = AdderTask().with_options(digits=digits)
    domain, split = task.domain, task.domain.split
    assert (len(split.validation), len(split.train)) == sizes
    assert np.diff(np.sort(np.concatenate(split))).min() > 0
    if digits <= 3:
        assert sum(map(len, split)) == domain.size

    def split_of(typed):
        return dict(domain.read(typed).slices)["split"]

    prompts = [VOCABULARY.decode(e.ids[1 : 2 * digits + 2]) for k in (0, 7) for e in task.batch(k)]
    assert {split_of(prompt) for prompt in prompts} == {"train"}
    assert {split_of(question.text) for question in task.validation()[:50]} == {"validation"}
    assert {split_of(p.text) for p in domain.problems(split.pooled_test[:50])} == {"test"}


def test_each_split_has_its_share_of_every_stratum():
    domain = SplitAdditionDomain(2, train_size=3000)
    counts = [
        Counter(domain.slices(problem)[:-1] for problem in domain.problems(pairs))
        for pairs in domain.split
    ]
    for stratum, size in sum(counts, Counter()).items():
        for count, share in zip(counts, (0.2, 0.3, 0.5), strict=True):
            assert abs(count[stratum] - share * size) < 2
    other = SplitAdditionDomain(2, train_size=3000, split_seed=1)
    assert set(other.split.train) != set(domain.split.train)


def test_swapped_sums_are_compared_only_when_all_were_asked():
    domain = SplitAdditionDomain(1, train_size=60)
    listed = {question.text: question for question in domain.every()}
    wrong = {"1+2": "40", "3+4": "80", "4+3": "80", "5+6": "00", "6+5": "2+", "7+7": "00"}
    off_draft = [
        Attempt(listed[text], wrote, domain.answer(wrote)) for text, wrote in wrong.items()
    ]
    assert domain.findings(off_draft, 100) == {"invalid outputs": 1, DISAGREEMENTS: 2}
    sampled = [Attempt(domain.question(Problem(1, "+", 2)), "40", "4")]
    assert DISAGREEMENTS not in domain.findings(sampled, 100)


def test_one_pass_verification_agrees_with_generation_on_a_half_trained_model(tmp_path):
    task = AdderTask().with_options(digits=2, steps=130, batch_size=32, validate_every=130)
    train(task, tmp_path)
    model = checkpoint.load(tmp_path)
    questions = list(model.domain.sample(1000, seed=0))
    mistakes = [attempt for attempt in model.attempt(questions) if not attempt.correct]
    assert 20 < len(mistakes) < 980
    report = verify(model, questions)
    assert list(report.failures) == mistakes
    assert report.correct == 1000 - len(mistakes)


def test_the_shipped_weights_score_what_their_results_say(shipped):
    results = json.loads((SHIPPED / "results.json").read_text())
    assert results["correct"] == results["total"] == 1_000_000
    sizes = {name: score["total"] for name, score in results["slices"]["split"].items()}
    assert sizes == {"train": 200_000, "validation": 20_000, "test": 780_000}
    assert shipped.llama.num_parameters() <= 50_000
    assert all(attempt.correct for attempt in shipped.attempt(list(shipped.domain.sample(3000, 1))))
    assert AdderTask().with_options(**History.read(SHIPPED).recipe) == AdderTask()


def test_the_shipped_adder_is_asked_like_any_model(shipped):
    attempt = shipped.ask("What is 499 plus 501?")
    assert (attempt.question.prompt, attempt.written, attempt.answer) == (
        "499+501=",
        "0001",
        "1000",
    )
    for typed in ("3*4", "-3+4", "1.5+2", "1000+1"):
        with pytest.raises(Refusal):
            shipped.ask(typed)


def test_probes_find_carries_in_a_trained_model_only(shipped):
    probes = fit_probes(shipped)
    assert probes.accuracy.shape == (3, 4, 3)
    assert probes.accuracy.max(axis=(0, 1)).min() > 0.95
    assert probes.control.max() < 0.7
    assert probes.accuracy[0, 0].max() < 0.6  # the embedding of `=` is the same for every problem
    assert fit_probes(random_model(AdderTask())).accuracy[:, 0].max() < 0.8

    layer = probes.accuracy[:, 3, 2].argmax()
    for typed, carries in (("478+365", (1, 1, 0)), ("912+834", (0, 0, 1))):
        found = estimate_carries(shipped, probes, typed)
        assert found.carries == carries
        assert found.tokens == ("=", *found.written[:3])
        assert round(found.estimates[layer, 3, 2]) == carries[2]
