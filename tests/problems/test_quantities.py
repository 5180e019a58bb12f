from fractions import Fraction
from itertools import pairwise
from random import Random

import pytest

from explorer.problems.words.planning import MOST_TOKENS, PlanDomain
from explorer.problems.words.quantities import quantities
from explorer.problems.words.spellings import SPELLINGS, in_words
from explorer.refusal import Refusal


def values(story):
    return [quantity.value for quantity in quantities(PlanDomain().read(story).text)]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *[(half, "5/2") for half in ("2½", "2 ½", "2-1/2", "2 and a half", "Two And A Half")],
        *[(half, "5/2") for half in ("two-and-a-half", "two and one half", "two hours and a half")],
        ("two and three quarters", "11/4"),
        ("one and a third", "4/3"),
        ("two thirds of", "2/3"),
        ("three quarters of an", "3/4"),
        ("half a", "1/2"),
        (".5", "1/2"),
        ("one point two five", "5/4"),
        ("a dozen", 12),
        ("half a dozen", 6),
        ("a dozen and a half", 18),
        ("twelve hundred", 1200),
        ("a hundred thousand", 100_000),
        ("two thousand, three hundred and six", 2306),
        ("half a million", 500_000),
        ("a quarter of a million", 250_000),
        ("a million and a half", 1_500_000),
        ("one and a half billion", 1_500_000_000),
        ("2 million 300 thousand", 2_300_000),
        ("three trillion", 3 * 10**12),
        ("5k", 5000),
        ("$3m", 3_000_000),
        ("£1.2bn", 1_200_000_000),
        ("1.5e6", 1_500_000),
        ("1\u202f250\u00a0000", 1_250_000),
        ("1'250", 1250),
        ("12,34,567", 1_234_567),
        ("$1,250.75", "5003/4"),
        ("3 dollars and fifty cents", "7/2"),
        ("１２", 12),
        *[(minus, -5) for minus in ("-5", "−5", "minus five", "negative 5", "-$5", "$-5")],
        ("5 degrees below zero", -5),
        ("minus two and a half", "-5/2"),
        *[(share, "1/4") for share in ("25%", "25 %", "twenty-five per cent", "25 percent")],
    ],
)
def test_a_quantity_is_read_whole(written, value):
    assert values(f"It was {written} there, and then 7 came.") == [Fraction(value), 7]


@pytest.mark.parametrize(
    ("story", "read"),
    [
        ("between twenty and five", [20, 5]),
        ("two hundred and three hundred", [200, 300]),
        ("2 thousand and 300 pears", [2000, 300]),
        ("10 minus 5, 7-5 or 7 - 5", [10, 5, 7, 5, 7, 5]),
        ("She has 3 quarters, and 20 fifth graders a third box", [3, 20]),
        ("On the 5th or twenty-first, each one of the two ran 3m", [3]),
        ("It fell by a third. She found a quarter.", [Fraction(1, 3)]),
        ("Someone often scored 8 in the second half", [8]),
        ("In 2019 250 came, and 1,2,3 left", [2019, 250, 1, 2, 3]),
    ],
)
def test_what_is_not_one_quantity_is_not_read_as_one(story, read):
    assert values(story) == read


def test_every_whole_number_in_words_and_every_spelling_comes_back():
    rng = Random(0)
    for number in [*range(2, 130), *(rng.randrange(10 ** rng.randint(3, 12)) for _ in range(500))]:
        assert values(f"{in_words(number).capitalize()} figs") == [number]
    for spell in SPELLINGS.values():
        for number in rng.sample(range(2, 10_000), 60):
            written, value = spell(number)
            assert values(f"He has {written} figs") == [value], written


def test_any_run_of_number_words_is_read_or_refused():
    rng = Random(0)
    words = "a and one two ten twenty hundred thousand million half third thirds of point oh dozen"
    pieces = [
        *words.split(),
        "minus",
        "-",
        ",",
        ".",
        "/",
        "0",
        "1",
        "250",
        "½",
        "%",
        "$",
        "k",
        "ſix",
    ]
    for _ in range(3000):
        story = "".join(
            rng.choice(pieces) + rng.choice("   -") * rng.randint(0, 1) for _ in range(6)
        )
        found = quantities(story)
        assert all(story[q.start : q.end] == q.written != "" for q in found)
        assert all(a.end <= b.start for a, b in pairwise(found))


@pytest.mark.parametrize(
    ("story", "cause"),
    [
        ("A rope is 2,5 metres long", "'2,5' cannot be read"),
        ("It costs 1.250.000 euros", "cannot be read"),
        ("There are 10^6 ants", "cannot be read"),
        ("Add " + "9" * 101, "100 digits"),
        ("1 fig, " * 13, "13 numbers"),
        ("2 and 3" + " is" * MOST_TOKENS, f"beyond {MOST_TOKENS}"),
        ("The first half", "no numbers"),
    ],
)
def test_refusals(story, cause):
    with pytest.raises(Refusal, match=cause):
        PlanDomain().read(story)
