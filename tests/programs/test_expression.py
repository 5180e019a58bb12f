"""The working against Python's own arithmetic, and the weights against the working."""

import json
import re
from fractions import Fraction
from itertools import cycle, islice, product
from random import Random

import pytest

from explorer import load
from explorer.cli import main
from explorer.compiler.interpret import complete
from explorer.problems.expression import tokens
from explorer.problems.expression.domain import ExpressionDomain
from explorer.problems.expression.numbers import Cause
from explorer.problems.expression.sampling import (
    FAMILIES,
    fibonacci_neighbours,
    long_number,
    one_digit_expressions,
)
from explorer.problems.expression.working import work_out
from explorer.problems.school.domain import SchoolDomain
from explorer.runtime.drafts import follows_drafts
from explorer.runtime.generate import generate
from explorer.runtime.verify import verify
from explorer.ui.lessons import rewriting
from explorer.vocabulary import END

DOMAIN = ExpressionDomain(12)


@pytest.fixture(scope="module")
def model():
    return load("expression")


def by_python(text):
    """Python's grammar and fractions, with nothing of ours. % binds to the operand before it."""
    text = re.sub(r"[0-9.]+", lambda number: f"F('{number[0]}')", text.replace("⁄", "/"))
    return eval(text.replace("^", "**").replace("%", ".percent"), {"F": Percentable})


class Percentable(Fraction):
    @property
    def percent(self):
        return self / 100


for name in ("add", "sub", "mul", "truediv", "pow", "neg"):
    method = getattr(Fraction, f"__{name}__")
    setattr(Percentable, f"__{name}__", lambda *terms, method=method: Percentable(method(*terms)))


def strays(model, texts):
    questions = [model.domain.question(text) for text in texts]
    follows = follows_drafts(model, questions)
    return [question.text for question, ok in zip(questions, follows, strict=True) if not ok]


def writes(model, text):
    return generate(model.llama, model.vocabulary, [text], 200)[0].removesuffix(END)


ANSWERS = {
    "((-1 + 2 * 9) - (-4 * -7)) =": "-11",
    "-2^4": "-16",
    "(-2)^4": "16",
    "2^3^2": "512",
    "3/4+2/5": "23/20",
    "125/6": "125/6",
    "8/4": "2",
    "6/-4": "-3/2",
    "3.25+1.4": "4.65",
    "25%*80": "20",
    "1.0/3": "1/3",
    "1/8+0.0": "0.125",
    "(1/3)%": "1/300",
    "-5%^2": "-0.0025",
    "-(1%)%^2": "-0.00000001",
    "-(1+2)%^2": "-0.0009",
    "(2/3)^3": "8/27",
    "(1/2)^2.0": "0.25",
    "0^0": "1",
    "(-1)^999999999999": "-1",
    "1.0^999999999999": "1",
    "2^-0": "1",
    ".5+0000000000000007": "7.5",
    "--(-(((3))))": "-3",
    "-0.0": "0",
    "+3+++4": "7",
    "0.000001/0.000002": "0.5",
    "500000000000*0.002": "1000000000",
    "What is 25% of 80?": "20",
    "1½ × 2 ** 2 ÷ 3": "2",
}
CAUSES = {
    "1/0": Cause.ZERO_DIVISOR,
    "1/(0.5-1/2)": Cause.ZERO_DIVISOR,
    "(1+2": Cause.MALFORMED,
    "1++": Cause.MALFORMED,
    "1.2.3": Cause.MALFORMED,
    ")1(": Cause.MALFORMED,
    "2^-1": Cause.EXPONENT,
    "4^0.5": Cause.EXPONENT,
    "4^(1/2)": Cause.EXPONENT,
    "1000000000000*0": Cause.TOO_WIDE,
    "999999999999+1": Cause.TOO_WIDE,
    "0.000001*0.0000001": Cause.TOO_WIDE,
    "100000000000*100000000000": Cause.TOO_WIDE,
    "2^1000": Cause.TOO_WIDE,
    "1.0/2^20": Cause.TOO_WIDE,
}


def test_it_is_as_small_as_promised(model):
    assert model.llama.config.num_hidden_layers <= 24
    assert model.llama.num_parameters() <= 3_000_000


@pytest.mark.parametrize(("typed", "answer"), ANSWERS.items())
def test_answers(model, typed, answer):
    attempt = model.ask(typed)
    assert (attempt.answer, attempt.correct) == (answer, True)
    assert attempt.written + END == attempt.question.draft


@pytest.mark.parametrize(("text", "cause"), CAUSES.items())
def test_no_answer_has_a_cause(model, text, cause):
    attempt = model.ask(text)
    assert (attempt.answer, work_out(text, 12).cause) == ("?", cause)
    assert attempt.written + END == attempt.question.draft
    assert model.domain.why_no_answer(attempt.question)


@pytest.mark.parametrize(
    "text",
    [
        "2*(3+4*5)=2*(3+20)=2*23=46",
        "2*-(3+4)=2*(-7)=-14",
        "9716/28=[9716⁄28;gcd:28into97→3r13↓1→34r19↓6→347r0]=347",
        "6/4=[6⁄4;gcd:4into6→1r2into4→2r0;top:2into6→3r0;bottom:2into4→2r0;so:3⁄2]=3/2",
        "0.3/0.4=[3⁄4;gcd:4into3→0r3into4→1r1;ends:4,2,1;decimal:1.5⁄2,0.75⁄1]=0.75",
        "9^13=[1,9,81,729,6561,59049,531441,4782969,43046721,387420489,3486784401,31381059609,"
        "282429536481,…=?",
    ],
)
def test_the_working_token_by_token(model, text):
    prompt, _, working = text.partition("=")
    assert writes(model, prompt + "=") == working
    assert complete(model.plan.graph, prompt + "=") == working


@pytest.mark.parametrize(
    ("edited", "rest"),
    [
        ("2*(3+4*5)=2*(3+21)=", "2*24=48"),
        ("2*(3+4*5)=2*(3+20)=2-23=", "-21"),
        ("1+1=7/0=", "?"),
        ("1+1=2*(3=", "?"),
        ("1+1=1⁄0*2=", "?"),
        ("1+1=1.5⁄2*2=", "?"),
        ("97/4=[97⁄4;gcd:4into9→2r0↓", "7→21r3into4→1r1]=97/4"),
        ("2^4=[1,2,5,", "10,20]=20"),
    ],
)
def test_the_rest_follows_an_edit(model, edited, rest):
    assert writes(model, edited) == rest


@pytest.mark.parametrize("prompt", ["", "=", "12+3", "1x2=", "1⁄2=", "[1]=", "1r2=", "1?=", "+1="])
def test_a_prompt_that_is_no_expression(model, prompt):
    assert writes(model, prompt) == "?"


def test_every_line_has_the_value_of_the_first():
    for question in DOMAIN.sample(700, seed=1):
        lines = re.sub(r"\[.*?\]=", "", question.prompt + question.draft.removesuffix(END))
        assert len(set(map(by_python, lines.split("=")))) == 1, lines
        assert lines.endswith("=" + question.expected)


@pytest.mark.parametrize(("digits", "count"), [(12, 70), (1, 35), (5, 35), (24, 7)])
def test_the_weights_follow_the_working(digits, count):
    model = load("expression", digits)
    random, families = Random(digits), islice(cycle(FAMILIES.values()), count)
    assert not strays(model, [draw(random, digits) for draw in families])
    assert verify(model, model.domain.sample(3, seed=0)).correct == 3


def test_short_strings_of_any_symbols(model):
    random = Random(0)
    every = ["".join(text) for size in (1, 2, 3) for text in product("02+-/^().%", repeat=size)]
    drawn = ["".join(random.choices("0012--*^(()).%", k=random.randint(4, 7))) for _ in range(400)]
    one_digit = islice(one_digit_expressions(), 0, None, 1009)
    assert not strays(model, [*every, *drawn, *one_digit, *shapes(5)[::150]])


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_only_malformed_strings_are_called_so():
    for size in range(1, 6):
        for text in map("".join, product("2-*^().%", repeat=size)):
            cause = work_out(text, 12).cause
            try:
                is_valid = not re.search(r"\*\*|%%|\.(?!2)", text) and by_python(text) != ()
            except (SyntaxError, TypeError, ValueError, AttributeError, NameError):
                is_valid = False
            assert (cause is not Cause.MALFORMED) == is_valid, text


def shapes(size):
    """Every way to nest this many operators, signs, percent signs and brackets."""
    if not size:
        return ["2"]
    inner = shapes(size - 1)
    found = [f"-{text}" for text in inner] + [f"({text})" for text in inner]
    found += [f"{text}%" for text in inner if not text.endswith("%")]
    for left in range(size):
        found += map("".join, product(shapes(left), "-/^", shapes(size - 1 - left)))
    return sorted(set(found))


def test_every_small_shape_has_its_true_value():
    for text in shapes(5):
        question = DOMAIN.question(text)
        assert DOMAIN.answer(question.draft.removesuffix(END)) == question.expected, text


def test_a_working_that_would_overrun_the_context_stops_in_time(model):
    text = "+".join("1" * 70)
    question = model.domain.read(text)
    assert work_out(text, 12).cause is Cause.TOO_LONG
    assert question.draft.endswith("=?" + END)
    assert 4094 <= len(model.vocabulary.encode_prompt(question.prompt + question.draft)) <= 4096
    assert follows_drafts(model, [question]) == [True]


@pytest.mark.parametrize("digits", [12, 24])
def test_any_one_operation_on_whole_numbers_fits(digits):
    random, most = Random(0), 10**digits - 1
    texts = [f"2^{most.bit_length() - 1}", f"{most}-{most}", f"1^{most}", f"{most}/1", f"1/{most}"]
    for pair in fibonacci_neighbours(digits):
        for common, (a, b) in product([1, most // pair[0]], [pair, pair[::-1]]):
            texts.append(f"{a * common}/{b * common}")
    texts += [f"{long_number(random, digits)}/{random.randint(1, most)}" for _ in range(100)]
    assert not [text for text in texts if work_out(text, digits).cause]


def test_twelve_operators_and_six_levels_fit():
    random = Random(0)
    for _ in range(200):
        text = str(random.randint(1, 9))
        for _ in range(6):
            a, b = (random.choice([-1, 1]) * random.randint(1, 9) for _ in range(2))
            text = f"({a}{random.choice('+-*/')}{text}{random.choice('+-*/')}{b})"
        assert work_out(text, 12).cause in (None, Cause.ZERO_DIVISOR), text


def test_it_takes_what_the_trained_scratchpad_takes():
    for question in SchoolDomain().sample(900, seed=0):
        if dict(question.slices)["family"] == "primitives":
            continue
        answer = Fraction(DOMAIN.answer(DOMAIN.read(question.text).draft.removesuffix(END)))
        if division := re.fullmatch(r"q=(\d+) r=(\d+)", question.expected):
            divisor = int(question.text.partition("÷")[2])
            assert answer == int(division[1]) + Fraction(int(division[2]), divisor)
        else:
            assert answer == Fraction(question.expected), question.text


def test_the_lesson_is_true_of_the_model():
    assert rewriting.outcome().choice == rewriting.SAME
    assert all(rewriting.asked(levels)[0].correct for levels in rewriting.LEVELS)


def test_the_command_says_why_there_is_no_answer(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["run", "expression", "999999999999+1", "--json"])
    printed = json.loads(capsys.readouterr().out)
    assert printed["answer"] == "?"
    assert printed["cause"].endswith("Try expression at a width of 13.")


def test_the_last_position_leaves_just_enough_room(model):
    ending = [tokens.BREAKS_OFF, "=", "?", END]
    assert tokens.LAST_POSITION + 1 + len(ending) == model.llama.config.max_position_embeddings
