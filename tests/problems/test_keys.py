from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.problems.keys import by_decimal_mark

AGREEING = {
    "12": [
        *["12.0", "012", "+12", "'12", "１２", "12.", "24/2", "twelve", "Twelve apples", "1 dozen"],
        *["12 apples", "12cm", "12 cm²", "12 km/h", "12°C", "12 sq. ft.", "12 (apples)", "12p"],
        *["£12.00", "12 €", "US$ 12", "12 USD", "Rs. 12", "₹12", "12,- €", "12,00", "$12/hour"],
        *["x = 12", "7 + 5 = 12", "Answer: 12", "She has 12 apples.", "**12**", "1.2E+01"],
        *["7 + 5 is 12.\n#### 12", "Add 7 and 5. The answer is 12.", "So 7+5 gives $\\boxed{12}$."],
        *[r"$12$", r"\(12\)", r"\$12", r"12\text{ cm}^2", r"12^\circ", r"\boxed{\textbf{12}}"],
    ],
    "-225": ["(225)", "($225.00)", "225-", "−225", "-$225", "$-225", "- 225", "minus 225"],
    "1234567": ["1,234,567", "1.234.567", "1 234 567", "1'234'567", "12,34,567", "1.23457E+06"],
    "3000000": ["3 million", "$3.0 million", "3 × 10⁶", r"3 \times 10^{6}", r"3{,}000{,}000"],
    "3.5": ["7/2", "14 / 4", "3 1/2", "3½", "3-1/2", "3 and 1/2 pies", r"3\frac12", "3,5", "3·5"],
    "-1.25": ["-1¼", "-1 1/4", r"-\dfrac{5}{4}", r"\frac{-5}{4}", "-⁵⁄₄", "-125%", "-1.3", "-1.2"],
    "0.25": [".25", "¼", "25%", "25 per cent", r"25\%", "0.250", "2.5e-1"],
    "2/3": ["0.67", "0.7", "66.7%", "67%", "0.66…", "0.(6)", r"0.\overline{6}", "≈ 0.667"],
    "10/3": ["3.33", "about 3", "3.33 (2 d.p.)", "3.3333333333333335", "10/3 ≈ 3.3", "3 r 1"],
    "0.1": ["0.0999999999999943"],
    "12345678901234567890": ["1.23456789012345e+19", "1.23457E+19"],
}
DIFFERING = {
    "12": ["13 apples", "12%", "12.1", "(12)", "12 million", "1 2", "not 12", "12 or 13", ""],
    "2": ["2π", "2x", "√2", "2k", "2 thirds", "2³", "2 hours 20 minutes", "2-Mar", "2 Mar", "2/0"],
    "10/3": ["3", "3.34", "3.30", "3.333334", "3 r 2"],
    "0.75": ["0.7", "3:4", "75"],
    "123456789012345.5": ["123456789012348.5"],
    "007": ["7"],  # what a model writes is never repaired
    "12 apples": ["12"],
    "1,200": ["1200"],
}


def agrees(key, answer, problem="Share 10 among 3."):
    return any(meaning.agrees(answer) for meaning in by_decimal_mark(key, problem).values())


@pytest.mark.parametrize("answer", AGREEING)
def test_equal_values_agree(answer):
    assert [key for key in AGREEING[answer] if not agrees(key, answer)] == []


@pytest.mark.parametrize("answer", DIFFERING)
def test_others_do_not(answer):
    assert [key for key in DIFFERING[answer] if agrees(key, answer)] == []


def test_a_percent_sign_is_a_unit_only_where_a_percentage_is_asked_for():
    assert agrees("25%", "25", "What percentage of the 80 is left?")
    assert not agrees("25%", "25", "How many of the 80 are left?")


def test_a_key_agrees_if_rounded_rightly_and_not_if_its_last_place_is_off():
    rng = Random(0)
    for _ in range(300):
        truth = Fraction(rng.randint(-9999, 9999), rng.choice([3, 7, 11, 13, 83]))
        step = Decimal(1).scaleb(-rng.randint(1, 8))
        key = (Decimal(truth.numerator) / truth.denominator).quantize(step, ROUND_HALF_UP)
        verdicts = [
            by_decimal_mark(f"{key + n * step:f}")["."].agrees(str(truth)) for n in (-1, 0, 1)
        ]
        assert verdicts == [False, True, False], (truth, key)


PIECES = [*"0159.,/-()%$ e½²=r", "\\frac", "\\boxed", "{", "}", "000", " million", "…", "999"]


@settings(derandomize=True, deadline=None, max_examples=400, database=None)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_a_key_means_the_same_as_the_plain_number_shown_for_it(written):
    for key in by_decimal_mark(written).values():
        if " r " not in key.text:
            assert Fraction(key.text) == key.readings[-1].value
