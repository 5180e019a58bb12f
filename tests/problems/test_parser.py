import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.problems.arithmetic.domains import ArithmeticDomain
from explorer.problems.arithmetic.parser import parse_problem
from explorer.problems.arithmetic.problem import Problem
from explorer.problems.spelling import in_symbols
from explorer.refusal import Refusal

TAKEN = [
    ("347+928", 1275),
    ("  347 + 928 = ", 1275),
    ("347 + 928 = ?", 1275),
    ("What is 499 plus 501?", 1000),
    ("What’s 499 plus 501, please?", 1000),
    ("what does 6 multiplied by 7 equal?", 42),
    ("please ADD 91 and 909", 1000),
    ("Find the sum of 91 and 909.", 1000),
    ("12 − 45", -33),
    ("12 – 45", -33),
    ("subtract 45 from 12", -33),
    ("25 × 14", 350),
    ("25 x 14", 350),
    ("25X14", 350),
    ("25·14", 350),
    ("25 times 14", 350),
    ("１２＋３４", 46),
    ("١٢+٣٤", 46),
    ("\ufeff12\u200b+\u00a034", 46),
    ("007 + 01", 8),
    ("1,234 + 1", 1235),
    ("1 234 + 1", 1235),
    ("1\u202f234 + 1'000", 2234),
    ("(12) * (3)", 36),
    ("=12+34", 46),
    ("12 + 34 = ____", 46),
    ("12 + 34 = ……", 46),
    ("12 + 34 = [ ]", 46),
    ("12 + 34 = ☐.", 46),
    ("3. 12 + 34", 46),
    ("(b) 12 + 34", 46),
    ("(2) x 34", 68),
    ("iv) 12 + 34", 46),
    ("Q10: 12 + 34", 46),
    ("Question 7. What is 12 + 34?", 46),
    ("\n\nQ: What is 12 plus 34?\n\nA:", 46),
    ("12 € + 34 €", 46),
    ("£1,200 − £34", 1166),
    (r"What is $12 \times 34$?", 408),
    (r"\(1{,}200 + 34\)", 1234),
]
REFUSED = [
    ("1,23 + 1", "not a thousands separator"),
    ("0,123 + 1", "not a thousands separator"),
    ("1,2345 + 1", "not a thousands separator"),
    ("1.5 + 1", "decimal"),
    ("1.234 + 1", "whole numbers"),
    ("-5 + 3", "from 0"),
    ("5 - -3", "negative"),
    ("1 + 2 + 3", "two operands"),
    ("subtract 1 + 2 from 9", "two operands"),
    ("2 ** 3", "powers"),
    ("2² + 1", "powers"),
    ("1½ + 1", "fractions"),
    ("1e3 + 1", "'e3' is not a number"),
    ("5! + 1", "'!' is not a number"),
    ("8 / 2", "division"),
    ("8 divided by 2", "division"),
    ("12 +", "missing at the end"),
    ("* 12", "number is missing"),
    ("12 34 + 1", "operator is missing"),
    ("12", "no operator"),
    ("(1 + 2", "parentheses"),
    ("1 + 2 = 3", "after the equals sign"),
    ("1234567 + 1", "has 7 digits"),
    ("<b>1</b> + 1", "'<b>1</b>' is not a number"),
    (" ", "empty"),
    ("1\t123+456", "two columns"),
    ("123+456   579", "two columns"),
    ("$3 + £4", "mixes"),
    ("3€50 + 1", "'€50' is not a number"),
    ("12 + ___ = 46", "'___' is not a number"),
    ("12 + 33...", "'33..' is not a number"),
    ("3·25 + 1", "ambiguous"),
    ("3:45 + 1:20", "ambiguous"),
    ("1: 347 + 285", "ambiguous"),
    ("-" * 900 + "1", "50 levels"),
    ("2^" * 400 + "1", "50 levels"),
    ("1" * 999 + "+1", "1,000"),
    ("(" * 51 + "1+1" + ")" * 51, "50 levels"),
]


@pytest.mark.parametrize(("typed", "result"), TAKEN)
def test_takes(typed, result):
    assert ArithmeticDomain(4).read(typed).expected == str(result)


@pytest.mark.parametrize(("typed", "cause"), REFUSED, ids=lambda text: text[:20])
def test_refuses_by_name(typed, cause):
    with pytest.raises(Refusal, match=cause):
        ArithmeticDomain(4).read(typed)


def test_the_limits_themselves_are_allowed():
    assert parse_problem("1" * 998 + "+1").right == 1
    assert parse_problem("(" * 50 + "1+1" + ")" * 50).result == 2


def test_a_phrase_keeps_its_operands_whole():
    assert in_symbols("Multiply 1 plus 2 by 3/4") == "(1 + 2) * 3/4"


PIECES = [*"0123456789+-*/()=?.,' x²−１\n\0", "**", "add ", " from ", "what is ", " plus ", "000"]


@settings(derandomize=True, deadline=None, max_examples=400, database=None)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_a_problem_or_a_one_line_refusal(typed):
    try:
        problem = parse_problem(typed)
    except Refusal as refusal:
        assert str(refusal).isprintable()
    else:
        assert parse_problem(problem.text) == problem


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.builds(Problem, st.integers(0, 10**64), st.sampled_from("+-*"), st.integers(0, 10**64)),
    st.sampled_from(["{}{}{}", "{:,} {} {:,} =", "What is ({}) {} {:,}?"]),
)
def test_spelling_never_changes_the_problem(problem, spelling):
    assert parse_problem(spelling.format(*problem)) == problem
