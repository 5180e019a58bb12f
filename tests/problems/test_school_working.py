"""Generated working is checked against arithmetic that shares no code with it."""

import math
import re
from fractions import Fraction
from itertools import islice
from random import Random

import pytest

from explorer.problems.school.checker import mark
from explorer.problems.school.domain import MAX_NEW_TOKENS, RESULT, VOCABULARY, SchoolDomain
from explorer.problems.school.paper import RAISED
from explorer.problems.school.parser import parse
from explorer.problems.school.sampling import FAMILIES, distinct, draw, split_of
from explorer.vocabulary import END, UNKNOWN_ID

DOMAIN = SchoolDomain()
LOWERED = str.maketrans(RAISED, "0123456789")


def value(text):
    """Python's own reading of an expression, in exact fractions."""
    text = re.sub(f"[{RAISED}]", lambda m: "**" + m[0].translate(LOWERED), text)
    text = re.sub(r"⁻?[0-9.]+(/[0-9]+)?", lambda m: f"F('{m[0]}')", text)
    return eval(text.replace("⁻", "-").replace("÷", "/"), {"F": Fraction})


def true_answer(text):
    match text.split():
        case ["cmp", a, b]:
            return "<" if int(a) < int(b) else ">" if int(a) > int(b) else "="
        case ["len", a]:
            return str(len(a))
        case ["succ", a]:
            return str(int(a) + 1)
        case ["simplify", fraction]:
            return str(Fraction(fraction))
        case [percent, "as", "frac"]:
            return str(Fraction(int(percent[:-1]), 100))
        case [percent, "as", "dec"]:
            return f"{int(percent[:-1]) / 100:g}"
        case [percent, "of", base]:
            return f"{float(Fraction(int(percent[:-1]), 100) * int(base)):g}"
    if match := re.fullmatch(r"(\d+)÷(\d+)", text):
        return "q={} r={}".format(*divmod(int(match[1]), int(match[2])))
    return f"{float(value(text)):g}" if "." in text else str(value(text))


def assert_true_line(line, question):
    if match := re.fullmatch(r"(\d+)([-+*])(\d+):(.+)(=\d+|<0)", line):
        a, operator, b, columns, outcome = match.groups()
        total = value(a + operator + b)
        assert outcome == (f"={total}" if total >= 0 else "<0")
        assert len(columns) == 2 * (len(a) if operator == "*" else max(len(a), len(b)))
        carry = 0
        for i, (digit, raised) in enumerate(zip(columns[::2], columns[1::2], strict=True)):
            x, y = int(a) // 10**i % 10, int(b) // 10**i % 10
            column = {"+": x + y + carry, "-": x - y - carry, "*": x * int(b[0]) + carry}[operator]
            carry = RAISED.index(raised)
            assert column == int(digit) + 10 * (-carry if operator == "-" else carry)
    elif match := re.fullmatch(r"(\d+)\|\d*÷(\d+)~\d*(\d)", line):
        in_hand, divisor, digit = map(int, match.groups())
        assert digit - in_hand // divisor in (0, 1)
    elif match := re.fullmatch(r"(\d+)/(\d+)\[(\d+)\]=(\d+)/(\d+)", line):
        top, bottom, common, *reduced = map(int, match.groups())
        assert common == math.gcd(top, bottom)
        assert reduced == [top / common, bottom / common]
    elif line.startswith("="):
        assert value(line[1:]) == value(question)
    elif line.startswith("["):
        assert value(line[1:-1]).denominator == 1
    elif question.startswith("len"):
        assert (line[::2], line[1::2]) == (question[4:], RAISED[1 : len(question[4:]) + 1])
    else:
        left, right = line.removeprefix("gcd:").split("=")
        assert value(left) == value(right)


@pytest.mark.parametrize("family", FAMILIES)
def test_every_trace_is_true_ends_in_the_exact_result_and_fits(family):
    rng = Random(family)
    for _ in range(400):
        problem = draw(family, "training", rng)
        question = DOMAIN.question(problem)
        working, result = question.draft.removesuffix(END).split(RESULT)
        for line in working.split("\n"):
            assert_true_line(line, question.text)
        assert result == question.expected == true_answer(question.text)
        assert len(VOCABULARY.encode(question.draft)) <= MAX_NEW_TOKENS
        assert UNKNOWN_ID not in VOCABULARY.encode(question.prompt + question.draft)
        assert parse(question.text) == problem


@pytest.mark.parametrize("typed", ["99999/11", "98*99/11*99/11", "27*37*99/11/37", "999*999"])
def test_the_longest_kinds_of_working_leave_room(typed):
    assert len(VOCABULARY.encode(DOMAIN.read(typed).draft)) < 0.8 * MAX_NEW_TOKENS


def test_samples_are_distinct_held_out_and_even_across_families():
    questions = list(DOMAIN.sample(160, seed=3))
    assert len({question.text for question in questions}) == 160
    assert {split_of(parse(question.text)) for question in questions} == {"test"}
    families = [dict(question.slices)["family"] for question in questions]
    assert {families.count(family) for family in FAMILIES} == {20}
    assert questions == list(DOMAIN.sample(160, seed=3)) != list(DOMAIN.sample(160, seed=4))


def test_a_family_that_runs_out_ends_its_sample(monkeypatch):
    few = dict(islice(FAMILIES["percentages"].items(), 1, None))  # the 200 conversions alone
    monkeypatch.setitem(FAMILIES, "percentages", few)
    assert 0 < len(list(distinct("percentages", "test", seed=0))) < 30


def verdicts(typed, written, finished=True):
    return [step.verdict for step in mark(parse(typed), written, finished)]


def test_the_checker_marks_the_first_wrong_step_only():
    written = DOMAIN.read("25*14").draft.removesuffix(END)
    assert verdicts("25*14", written) == ["right"] * 4
    steps = mark(parse("25*14"), written.replace("250", "260"))
    assert [step.verdict for step in steps] == ["right", "wrong", "unmarked", "unmarked"]
    assert steps[1].correction == "25*10:5⁰2⁰=250"
    assert verdicts("25*14", written[:-1] + "1") == ["right"] * 3 + ["wrong"]


def test_the_checker_catches_a_true_sum_of_miscopied_numbers():
    assert verdicts("12+34", f"12+35:7⁰4⁰=47{RESULT}47") == ["wrong", "unmarked"]


def test_the_checker_waits_for_a_line_but_not_for_a_missing_result():
    assert verdicts("12-45", "12-45:7¹6¹<0\n45-1", finished=False) == ["right", "unmarked"]
    assert verdicts("12+34", "12+34:6⁰4⁰=46") == ["right", "wrong"]


def test_the_checker_accepts_any_estimate_that_is_not_too_low():
    last = f"12*3:6⁰3⁰=36\n40-36:4¹0⁰=4{RESULT}q=3 r=4"
    assert set(verdicts("40/12", f"40|÷12~3\n{last}")) == {"right"}
    assert set(verdicts("40/12", f"40|÷12~4\n12*4:8⁰4⁰=48\n40-48:2¹9¹<0\n{last}")) == {"right"}
    assert verdicts("40/12", f"40|÷12~2\n{last}")[0] == "wrong"


def test_the_answer_is_never_repaired():
    assert DOMAIN.answer(f"6/8[2]=3/4{RESULT}06/8") == "06/8"
    assert DOMAIN.answer("12+34:6⁰4⁰=46") == ""
