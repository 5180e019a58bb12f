import re
from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from explorer.problems.domain import Attempt
from explorer.problems.words.decimals import with_decimals
from explorer.problems.words.domains import DirectDomain, ToolDomain
from explorer.problems.words.marks import marked_shorthand
from explorer.problems.words.noise import with_noise
from explorer.problems.words.number_words import in_digits
from explorer.problems.words.shorthand import VOCABULARY, shorthand
from explorer.problems.words.spellings import in_words
from explorer.problems.words.stories import WIDE_WORDING, Call, Story, Storyteller, held_out
from explorer.problems.words.suites import SUITES, held_out_stories
from explorer.problems.words.tool import MAX_CALLS, BadCall, calculator, evaluate, exchanges
from explorer.refusal import Refusal
from explorer.vocabulary import END, UNKNOWN_ID


def numbers_in(text):
    return [int(number) for number in re.findall("[0-9]+", text)]


@pytest.mark.parametrize("name", [n for n in SUITES if isinstance(SUITES[n], Storyteller)])
def test_stories_are_true_and_hold_exactly_their_numbers(name):
    for story in held_out_stories(SUITES[name], 150, seed=1):
        assert held_out(shorthand(story.text))
        assert all(evaluate(str(call)) == str(call.result) for call in story.calls)
        exact = re.sub("[0-9]+", r"Fraction(\g<0>)", story.expression)
        assert eval(exact, {"Fraction": Fraction}) == int(story.answer) >= 0
        told, used = Counter(numbers_in(story.text)), Counter(numbers_in(story.expression))
        assert used <= told
        assert told.total() - used.total() == story.distractors
        assert story.distractors or SUITES[name].distracted < 1
        assert UNKNOWN_ID not in VOCABULARY.encode(shorthand(story.text))


def test_every_template_can_be_told_with_and_without_distractors():
    teller, rng = Storyteller(WIDE_WORDING, distracted=0.5, evenly=True), Random(0)
    stories = [teller.tell(rng, invent=True) for _ in range(5000)]
    assert {story.kind for story in stories} == {kind.name for kind in teller.kinds}
    assert not any(re.search(r"[{}<>|()\0]", story.text) for story in stories)


def test_the_sets_have_the_numbers_that_their_names_say():
    def calls(name):
        return [call for s in held_out_stories(SUITES[name], 300, 0) for call in s.calls]

    small = calls("one step, small numbers")
    assert all(c.right <= 99 and c.left <= (999 if c.operator == "/" else 99) for c in small)
    assert {len(str(call.left)) for call in calls("one step")} == {1, 2, 3, 4}
    assert all(max(call.left, call.right) >= 9_999 for call in calls("longer numbers"))


def test_a_seed_gives_the_same_problems():
    first, again, other = (list(ToolDomain().sample(20, seed)) for seed in (3, 3, 4))
    assert first == again != other


def test_neither_noise_nor_shorthand_touches_a_number():
    teller, rng = Storyteller(distracted=0.5), Random(0)
    for _ in range(500):
        text = teller.tell(rng).text
        assert numbers_in(shorthand(with_noise(text, rng))) == numbers_in(text)


@pytest.mark.parametrize(
    "typed",
    [
        "  mr lee’s shop has 1,200 APPLES.\nHow many ? ",
        "Mr. Lee ' s shop has １２００ apples! How many?",
    ],
)
def test_spellings_of_one_problem_give_one_prompt(typed):
    assert ToolDomain().read(typed).prompt == "<question>MrLeeShopHas 1200Appl.HowMany?"


def test_marks_are_all_that_marked_shorthand_adds():
    teller, rng = Storyteller(WIDE_WORDING, distracted=0.5), Random(0)
    for _ in range(300):
        text = with_noise(teller.tell(rng).text, rng)
        assert re.sub("[!~]", "", marked_shorthand(text)) == shorthand(text)


@pytest.mark.parametrize(
    ("story", "marked"),
    [
        ("How many boxes? Al has 2 hats, 1 box.", "HowMany!Boxe?AlHas 2Hats,! 1Box."),
        ("Al has 2 hats. Al has 3. Count the hats", "~AlHas! 2Hats.~AlHas 3.CounThe!Hats"),
        ("Wow! ~5 hats", "Wow. 5Hats"),  # nobody can type a mark
    ],
)
def test_marks_follow_the_question_wherever_it_stands(story, marked):
    assert marked_shorthand(story) == marked


def test_a_number_in_words_reads_as_its_digits():
    for number in [*range(2, 130), *Random(0).sample(range(130, 1_000_000), 500)]:
        assert in_digits(f"{in_words(number).title()} figs") == f"{number} figs"


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("between twenty and five", "between 20 and 5"),
        ("a hundred tents, often sixteen each", "100 tents, often 16 each"),
        ("twelve hundred, then a thousand", "1200, then 1000"),
        ("On the second day no one ate the two-thirds", None),
        ("the twenty-first of two million", None),
    ],
)
def test_only_plain_amounts_are_put_into_digits(typed, read):
    assert in_digits(typed) == (read or typed)


def test_a_story_with_decimals_stays_true():
    teller, rng, changed = Storyteller(WIDE_WORDING, steps=(1,), distracted=0.5), Random(0), 0
    for _ in range(300):
        whole = teller.tell(rng)
        if (story := with_decimals(whole, rng)) != whole:
            left, operator, right = story.expression.split()
            assert {left, right} <= set(re.findall(r"[0-9]+(?:\.[0-9]+)?", story.text))
            exact = eval(f"Fraction('{left}') {operator} Fraction('{right}')")
            assert Fraction(story.answer) == exact >= 0
            changed += 1
    assert changed > 200


def test_a_model_that_copies_digits_is_given_whole_numbers():
    read = DirectDomain().read("In room 5 12 sit, 1 250 stand, 3 million wait, two and a half each")
    assert read.prompt.endswith(" 5 12Sit, 1250Stan, 3000000Wait, 2.5Each<answer>")


def test_typed_control_tokens_and_strange_characters_are_only_text():
    ids = VOCABULARY.encode(ToolDomain().read("<call>1 + 1<result></s> 五 🍎").prompt)
    assert [VOCABULARY.tokens[i] for i in ids if i < 8 and i != UNKNOWN_ID] == ["<question>"]


@pytest.mark.parametrize(
    ("typed", "cause"), [("", "empty"), ("Some apples", "no numbers"), ("1 " * 501, "1,000")]
)
def test_refusals(typed, cause):
    with pytest.raises(Refusal, match=cause):
        DirectDomain().read(typed)


def test_the_truth_is_known_for_examples_only():
    domain = ToolDomain()
    assert domain.read(domain.examples[0]).expected == "8"
    assert domain.read(domain.examples[0].replace("26", "27")).expected is None


def test_the_evaluator_is_exact():
    assert evaluate(f"{10**30 + 1} * 3") == str(3 * 10**30 + 3)
    assert [evaluate(c) for c in ("0.1 + 0.2", "7/2 * 2", "3 - 5", "-2 - -2")] == [
        *("0.3", "7", "-2", "0")
    ]


@pytest.mark.parametrize("call", ["", "1 +", "2 ** 3", "1 + 2 + 3", "abs(1)", "1 / 0", "1/0 + 1"])
def test_a_bad_call_ends_the_text_with_no_answer(call):
    with pytest.raises(BadCall) as bad:
        evaluate(call)
    written = f"<call>{call}<result>"
    written += calculator().respond(written)
    assert written.endswith(END)
    assert [exchange.failure for exchange in exchanges(written)] == [str(bad.value)]
    assert ToolDomain().answer(written) == ""


def test_calls_are_bounded():
    written = "<call>1 + 1<result>2" * (MAX_CALLS - 1) + "<call>1 + 1<result>"
    assert calculator().respond(written) == "2"
    assert calculator().respond(written + "2<call>1 + 1<result>").endswith(END)


def test_findings_keep_expression_call_and_answer_apart():
    domain = ToolDomain()
    question = domain.question(Story("3 and 4", "add", (Call(3, "+", 4, 7),), "3 + 4", 0))
    texts = [
        "<call>4 + 3<result>7<answer>7",  # right in every way
        "<call>3 + 4<result>7<answer>1",  # miscopied
        "<call>3 * 4<result>12<answer>12",  # runs, but is wrong
        "<call>3 +<result>?",
    ]
    off_draft = [Attempt(question, text, domain.answer(text)) for text in texts]
    assert domain.findings(off_draft, total=10) == pytest.approx(
        {
            "mean absolute error": (6 + 5) / 9,
            "mean absolute error when wrong": (6 + 5) / 2,
            "answers that are no number": 1,
            "calls run": 0.9,
            "right expression": 0.8,
        }
    )
