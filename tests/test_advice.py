"""A refusal suggests only what really takes the problem."""

import re

import pytest

from explorer import catalog
from explorer.refusal import Refusal

SUGGESTION = re.compile(r"Try (\S+?)(?: at a \w+ of (\d+))?(?:, with the operators (.+))?\.$")
PROBLEMS = [
    "123+4",
    "1234567*2",
    "0.3*0.3",
    "1.5+1",
    "8/2",
    "1+2+3",
    "-5+3",
    "1/0",
    "1" * 40 + "+1",
]


def refusal(name, typed, memory_cap=catalog.MEMORY_CAP, **settings):
    with pytest.raises(Refusal) as raised:
        catalog.read(
            name, catalog.settings_for(name, **settings).domain, settings, typed, memory_cap
        )
    return str(raised.value)


@pytest.mark.parametrize(
    "name", ["lookup", "reversed-adder", "trained-adder", "trained-scratchpad"]
)
def test_following_the_advice_never_meets_another_refusal(name):
    followed = 0
    for typed in PROBLEMS:
        try:
            catalog.read(name, catalog.settings_for(name).domain, {}, typed)
        except Refusal as first:
            if suggested := SUGGESTION.search(str(first)):
                other, size, ops = suggested.groups()
                choice = catalog.choose(other, size and int(size), ops)
                assert choice.domain.read(typed).expected not in (None, "?")
                followed += 1
    assert followed


def test_the_same_model_comes_first_with_every_setting_that_must_change():
    assert refusal("lookahead", "1234+1").endswith("Try lookahead at a width of 4.")
    assert refusal("ripple", "1234*2", ops="+").endswith("width of 4, with the operators + - *.")


def test_a_width_that_cannot_be_built_is_not_suggested():
    assert refusal("lookup", "123+4").endswith("Try ripple at a width of 3.")
    assert "Try" not in refusal("ripple", "1234+1", memory_cap=1000)


def test_a_width_that_the_chosen_precision_cannot_hold_comes_with_another_precision():
    said = refusal("ripple", "9" * 32 + "*9", precision="bfloat16")
    assert said.endswith("width of 32, with the precision float32.")


def test_another_model_is_named_only_if_it_takes_the_problem():
    assert "Try" in refusal("lookahead", "1.5 + 1")
    assert "trained-scratchpad" not in refusal("lookahead", "0.3*0.3")
    assert "Try" not in refusal("lookahead", "12 +")
