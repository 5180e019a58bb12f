"""`bare_expression` and the parser, held against Python's own arithmetic."""

import operator
import re
from fractions import Fraction
from random import Random

import pytest

from explorer.problems.school.domain import SchoolDomain
from explorer.problems.spelling import bare_expression
from explorer.problems.syntax import Operation, Unary, parse
from explorer.refusal import Refusal

OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def value(term):
    match term:
        case Operation(left, sign, right):
            return OPERATIONS.get(sign, operator.pow)(value(left), value(right))
        case Unary(sign, operand):
            return value(operand) * {"+": 1, "-": -1, "%": Fraction(1, 100)}[sign]
    return Fraction(term)


@pytest.mark.parametrize(
    ("typed", "bare"),
    [
        ("((-1 + 2 * 9) - (-4 * -7)) =", "((-1+2*9)-(-4*-7))"),
        ("What is 2 ** 3 × [4 − 1]?", "2^3*(4-1)"),
        ("5 squared plus 2³", "5^2+2^3"),
        ("3/4 / 2/5", "(3/4)/(2/5)"),
        ("3 / 4 ÷ 2 / 5", "(3/4)/(2/5)"),
        ("8/4/2", "8/4/2"),
        ("-1 3/4 : ½", "-(1+3/4)/(1/2)"),
        (r"$2\frac{1}{2} \div \dfrac{1+2}{4}$", "(2+1/2)/((1+2)/4)"),
        ("Reduce 18/24 to lowest terms", "18/24"),
        ("Write 15% as a decimal", "15%"),
        ("Find 12.5 per cent of £1,060.", "12.5%*1060"),
        ("1++", "1++"),
    ],
)
def test_spellings(typed, bare):
    assert bare_expression(typed) == bare


@pytest.mark.parametrize("typed", ["8 ÷ 4/2", "8 / 4/2", "12 34", "1,5 + 1", "3·25 + 1·4", "2a"])
def test_what_could_be_misread_is_refused(typed):
    with pytest.raises(Refusal):
        bare_expression(typed)


def test_school_problems_keep_their_value():
    for question in SchoolDomain().sample(800, seed=0):
        if not question.text.startswith(("cmp", "len", "succ")):
            found = value(parse(bare_expression(question.text)))
            if division := re.fullmatch(r"q=(\d+) r=\d+", question.expected):
                assert int(found) == int(division[1])
            else:
                assert found == Fraction(question.expected), question.text


def test_precedence_is_pythons():
    rng, compared = Random(0), 0
    for _ in range(4000):
        pieces = (rng.choice(["", "", "-", "("]) + rng.choice(["1", "2", "2)"]) for _ in range(4))
        text = "".join(rng.choice("+-*/^") + piece for piece in pieces)[1:]
        try:
            truth = eval(re.sub(r"\d", r"Fraction(\g<0>)", text).replace("^", "**"))
        except SyntaxError:
            with pytest.raises(Refusal):
                parse(text)
        except ZeroDivisionError:
            continue
        else:
            assert value(parse(text)) == truth, text
            compared += 1
    assert compared > 300
