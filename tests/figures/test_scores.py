"""A damaged answer is set against the true one token by token."""

import pytest

from explorer import catalog
from explorer.figures.measured.scores import aligned
from explorer.problems.domain import Attempt
from explorer.runtime.intervene import Force, damaged


def test_a_control_token_takes_one_column():
    model = damaged(catalog.load("lookahead", 3), Force("carry into the hundreds", -1))
    columns = aligned(model.ask("123*456"), model)
    assert len(columns) == 5
    assert [pair for pair in columns if pair[0] != pair[1]] == [("0", "<unk>")]


@pytest.mark.parametrize(
    ("name", "written", "wrong"),
    [
        ("reversed-adder", "3480", []),
        ("reversed-adder", "3<pad>80", [1]),
        ("reversed-adder", "34", [2]),
        ("scratchpad", "3[1]4[1]8[0]0[0]=8[1]3", [1]),
    ],
)
def test_a_garbled_answer_keeps_its_right_digits(name, written, wrong):
    model = catalog.load(name, 3, "+")
    attempt = Attempt(model.domain.read("478+365"), written, model.domain.answer(written))
    assert [i for i, (true, its) in enumerate(aligned(attempt, model)) if true != its] == wrong
