from collections import defaultdict

import pytest

from explorer.problems.arithmetic.domains import ArithmeticDomain, ReversedAdditionDomain
from explorer.problems.arithmetic.sampling import sample_problems
from explorer.problems.selection import Everything, Sample
from explorer.refusal import Refusal


def digit(number, column):
    return number // 10**column % 10


@pytest.mark.parametrize("digits", [1, 3, 20])
def test_carries_balance_every_column(digits):
    for problem in sample_problems(digits, "+-*", 300, seed=1):
        left, operator, right = problem
        carries = problem.carries(digits)
        for i, (into, out) in enumerate(zip([0, *carries], carries, strict=False)):
            if operator == "+":
                column = digit(left, i) + digit(right, i) + into - 10 * out
            elif operator == "-":
                column = digit(max(left, right), i) - digit(min(left, right), i) - into + 10 * out
            else:
                products = sum(digit(left, j) * digit(right, i - j) for j in range(i + 1))
                column = products + into - 10 * out
            assert column == digit(abs(problem.result), i)


def test_samples_are_seeded_and_reach_the_hard_cases():
    problems = list(sample_problems(64, "+-*", 1000, seed=0))
    assert problems == list(sample_problems(64, "+-*", 1000, seed=0))
    assert problems != list(sample_problems(64, "+-*", 1000, seed=1))
    assert all(0 <= p.left < 10**64 and 0 <= p.right < 10**64 for p in problems)
    patterns = {(p.operator, p.carry_pattern(64)) for p in problems}
    assert {("+", "1" * 64), ("-", "0" + "1" * 63)} <= patterns
    assert (10**64 - 1, "*", 10**64 - 1) in problems
    assert any(p.left == 0 for p in problems)
    assert any(p.result == -1 and p.width == 64 for p in problems)


def labels(questions):
    found = defaultdict(set)
    for question in questions:
        for name, label in question.slices:
            found[name].add(label)
    return {name: len(values) for name, values in found.items()}


def test_slices_stay_few():
    assert max(labels(ArithmeticDomain(64).sample(1000, 0)).values()) <= 27
    padded = labels(ReversedAdditionDomain(3).sample(2000, 0))
    assert (padded["carry pattern"], padded["operand lengths"]) == (8, 9)


def test_every_lists_each_problem_once():
    domain = ArithmeticDomain(1, "*+")
    assert len({question.prompt for question in domain.every()}) == domain.size == 200


@pytest.mark.parametrize("ops", ["+", "-", "*", "+-*"])
@pytest.mark.parametrize("digits", [1, 2, 3, 64])
def test_examples_fit(digits, ops):
    domain = ArithmeticDomain(digits, ops)
    assert len([domain.read(example) for example in domain.examples]) >= 2
    assert any(domain.problem(domain.examples[0]).carries()) or (digits, ops) == (1, "-")


def test_a_missing_operator_is_named():
    with pytest.raises(Refusal, match=r"without multiplication; it takes \+"):
        ArithmeticDomain(3, "+").read("2*3")


def test_the_padded_format():
    domain = ReversedAdditionDomain()
    assert domain.read("What is 23 plus 456?")[:4] == ("23+456", "023+456=", "479", "9740")
    assert ReversedAdditionDomain(reverse=False).read("23+456").draft == "0479"
    assert [domain.answer(text) for text in ("9740", "974", "97+0")] == ["479", *["invalid"] * 2]
    for typed, cause in ("5-3", "subtraction"), ("1000+1", "999"), ("1.5+1", "decimal"):
        with pytest.raises(Refusal, match=cause):
            domain.read(typed)


def test_a_run_too_large_is_refused_with_its_count():
    assert len(Everything(ArithmeticDomain(3))) == 3_000_000
    with pytest.raises(Refusal, match="100,000,000"):
        Everything(ArithmeticDomain(4, "+"))
    with pytest.raises(Refusal, match="from 1"):
        Sample(ArithmeticDomain(), 0)
