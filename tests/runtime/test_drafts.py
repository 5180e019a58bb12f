"""Checking a draft changes how long an answer takes, and never its text."""

from dataclasses import replace

import pytest

from explorer import load
from explorer.runtime.intervene import CastToBfloat16, Force, Noise, SilenceHead, damaged

MODELS = {
    "intact": lambda: load("scratchpad"),
    "forced": lambda: damaged(load("ripple"), Force("carry into the hundreds", 0)),
    "silenced": lambda: damaged(load("cups-tokens", length=6), SilenceHead(3, 0)),
    "a little noise": lambda: damaged(load("scratchpad", digits=2), Noise(1e-7, 1)),
    "more noise": lambda: damaged(load("ripple"), Noise(1e-5, 2)),
    "much noise": lambda: damaged(load("sort", length=6), Noise(0.1, 3)),
    "cast": lambda: damaged(load("ripple", digits=2), CastToBfloat16()),
    "trained": lambda: load("trained-adder"),
    "trained and noisy": lambda: damaged(load("trained-adder"), Noise(0.2, 4)),
    "cut short": lambda: replace(load("reverse", length=8), max_new_tokens=3),
}


@pytest.mark.parametrize("name", MODELS)
def test_the_text_is_that_of_greedy_decoding(name):
    model = MODELS[name]()
    questions = list(model.domain.sample(12, seed=3))
    greedy = [model.token_by_token([question])[0] for question in questions]
    assert [model.attempt([question])[0] for question in questions] == greedy
    if "noise" not in name and name != "cast":  # a batch adds in another order, drafts or none
        assert model.attempt(questions) == greedy


@pytest.mark.parametrize("draft", ["", "9", "561", "56088", "5608</s>", "560889</s>", "5</s>6088"])
def test_a_wrong_draft_changes_nothing(draft):
    model = load("ripple")
    question = model.domain.read("123*456")._replace(draft=draft)
    assert [attempt.written for attempt in model.attempt([question])] == ["56088"]
    assert [attempt.written for attempt in model.attempt([question] * 2)] == ["56088"] * 2


@pytest.mark.parametrize(("draft", "passes"), [("56088</s>", 1), ("56011</s>", 4), (None, 6)])
def test_generation_starts_where_the_model_leaves_the_draft(draft, passes):
    model, seen = load("ripple"), []
    model.llama.register_forward_hook(lambda *_: seen.append(1))
    model.attempt([model.domain.read("123*456")._replace(draft=draft)])
    assert len(seen) == passes
