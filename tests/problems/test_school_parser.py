from random import Random

import pytest

from explorer.problems.school.domain import SchoolDomain
from explorer.refusal import Refusal

read = SchoolDomain().read


@pytest.mark.parametrize(
    ("typed", "text", "answer"),
    [
        ("12 - 45", "12-45", "-33"),
        ("What is 1,234 plus 007?", "1234+7", "1241"),
        ("25 × 14 =", "25*14", "350"),
        ("125 / 6", "125÷6", "q=20 r=5"),
        ("125/6", "125÷6", "q=20 r=5"),
        ("3/4+2/5", "3/4+2/5", "23/20"),
        ("3 / 4 + 2 / 5", "3/4+2/5", "23/20"),
        ("(3/4 + 2/5)", "3/4+2/5", "23/20"),
        ("3/4 / 2/5", "3/4÷2/5", "15/8"),
        ("3/4÷2/5", "3/4÷2/5", "15/8"),
        ("(3/4)/(2/5)", "3/4÷2/5", "15/8"),
        ("divide 3/4 by 2/5", "3/4÷2/5", "15/8"),
        ("1/4 - 3/4", "1/4-3/4", "-1/2"),
        ("2 + 3/4", "2/1+3/4", "11/4"),
        ("2 / (3/4)", "2/1÷3/4", "8/3"),
        ("Simplify 6 / 8", "simplify 6/8", "3/4"),
        ("3.25 + 1.40", "3.25+1.4", "4.65"),
        (".5-1", "0.5-1", "-0.5"),
        ("3.0 + 2", "3+2", "5"),
        ("25 % of 80", "25% of 80", "20"),
        ("15%of33", "15% of 33", "4.95"),
        ("20 percent as a fraction", "20% as frac", "1/5"),
        ("15 % as dec", "15% as dec", "0.15"),
        ("2 * (3 + 4 * 5)", "2*(3+4*5)", "46"),
        ("(((2+3)))*(4)", "(2+3)*4", "20"),
        ("9-(8-(7-(6-15)))", "9-(8-(7-(6-15)))", "17"),
        ("8/4/2", "8÷4÷2", "1"),
        ("84/4 + 36/6", "84÷4+36÷6", "27"),
        ("cmp 12 345", "cmp 12 345", "<"),
        ("compare 1,234 and 5", "cmp 1234 5", ">"),
        ("len 12345", "len 12345", "5"),
        ("succ 99", "succ 99", "100"),
        ("½ + ¼", "1/2+1/4", "3/4"),
        ("¾/½", "3/4÷1/2", "3/2"),
        ("subtract ½ from ¾", "3/4-1/2", "1/4"),
        ("3/4 of 20", "3/4*20/1", "15"),
        ("(8/4)/2/1", "(8÷4)÷2÷1", "1"),
        ("(8/4) / 2/5", "8/4÷2/5", "5"),
        ("2 × [3 + {4 − 1}]", "2*(3+(4-1))", "12"),
        ("simplify: (6/8)", "simplify 6/8", "3/4"),
        ("cmp(12,45)", "cmp 12 45", "<"),
        ("0.250 + 1", "0.25+1", "1.25"),
    ],
)
def test_reads(typed, text, answer):
    question = read(typed)
    assert (question.text, question.expected) == (text, answer)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("3/4/2/5", "ambiguous"),
        ("8 / 4 / 2 / 1", "ambiguous"),
        ("1 + 8 ÷ 4/2", "ambiguous"),
        ("8 / 4/2", "ambiguous"),
        ("5/0", "by zero"),
        ("1/0 + 1/2", "by zero"),
        ("1/2 ÷ 0/3", "by zero"),
        ("8/(4-4)", "by zero"),
        ("simplify 3/0", "by zero"),
        ("123456 + 1", "at most 5 digits"),
        ("1000 * 2", "at most 3 digits"),
        ("500 / 100", "at most 2 digits"),
        ("100 + 1 + 1", "at most 2 digits"),
        ("99*99*99", "too large"),
        ("1+1+1+1+1+1", "at most 4"),
        ("7÷2+1+1", "remainder"),
        ("1/2 + 1/4 + 1/8", "two at a time"),
        ("½ of 30", "^'30' is too large"),
        ("21/22 + 1/2", "up to 20"),
        ("84/4 / 6/2", "up to 20"),
        ("simplify 201/3", "up to 200"),
        ("1.234 + 1", "2 after"),
        ("1.5 * 2", "sum or difference"),
        ("101% of 5", "1 to 100"),
        ("12.5% of 8", "1 to 100"),
        ("5% of 1000", "at most 3 digits"),
        ("1 3/4 + 1/2", "mixed number"),
        ("1½ + 2", "mixed number"),
        ("1 ½ + 2", "mixed number"),
        ("½2 + 1", "operator is missing"),
        ("1 3 + 1", "operator is missing"),
        ("1.500 - 200", "write 1500 or 1.5"),
        ("10.000 + 1", "write 10000 or 10\\."),
        ("add 1, 2 and 3", "',' is not"),
        ("[" * 400 + "1+1" + "]" * 400, "50 levels"),
        ("2(3+4)", "write \\*"),
        ("2 ** 3", "power"),
        ("2² + 1", "power"),
        ("1,23 + 1", "comma"),
        ("-5 + 3", "negative"),
        ("(2+3", "do not match"),
        ("12 +", "missing"),
        ("len 007", "leading zeros"),
        ("1+1<result>2", "is not a number"),
    ],
)
def test_refuses_by_name(typed, cause):
    with pytest.raises(Refusal, match=cause):
        read(typed)


def test_any_text_is_refused_or_read_in_a_form_that_reads_the_same():
    rng = Random(0)
    numbers = [*"0127", "15", "360", "4)", "(6", ""]
    signs = [*"+-*//÷.% ,", " / ", "% of "]
    understood = 0
    for _ in range(3000):
        typed = "".join(rng.choice(signs) + rng.choice(numbers) for _ in range(rng.randint(1, 4)))
        try:
            question = read(rng.choice(["", "", "(", "cmp 1", "simplify 1"]) + typed[1:])
        except Refusal:
            continue
        understood += 1
        assert read(question.text) == question
    assert understood > 100
