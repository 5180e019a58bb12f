"""Outlines, plans, and the stories that teach them."""

import re
from fractions import Fraction
from hashlib import sha256
from random import Random

import pytest

from explorer.problems.words.grammar import WORDING
from explorer.problems.words.planning import VOCABULARY, PlanDomain
from explorer.problems.words.plans import CONSTANTS, RESULTS, STEP, in_full, plan_for
from explorer.problems.words.quantities import quantities
from explorer.problems.words.suites import SUITES, held_out_stories
from explorer.problems.words.tool import exchanges
from explorer.problems.words.world.facts import total
from explorer.problems.words.world.ledgers import GAINS, some_holdings
from explorer.problems.words.world.narrator import Narrator
from explorer.refusal import Refusal
from explorer.vocabulary import UNKNOWN_ID

DOMAIN = PlanDomain()


def answer(story, plan):
    return DOMAIN.answer(DOMAIN.carried_out(DOMAIN.read(story), plan))


@pytest.mark.parametrize("name", ["everything", "small world", "shares, signs and units"])
def test_the_plan_that_is_taught_gives_the_storys_answer(name):
    planned = 0
    for story in held_out_stories(SUITES[name], 200, seed=1):
        assert not re.search(r"[{}<>|\0]", story.text)
        question = DOMAIN.question(story)
        assert UNKNOWN_ID not in VOCABULARY.encode(question.prompt)
        assert len(VOCABULARY.encode(question.prompt)) == len(question.prompt.split())
        if plan := plan_for(story.calls, quantities(story.text)):
            assert DOMAIN.answer(DOMAIN.carried_out(question, "".join(plan))) == question.expected
            planned += 1
    assert planned > 160


def test_a_holding_balances_whichever_number_is_untold():
    rng = Random(0)
    for holding in (h for _ in range(300) for h in some_holdings(Narrator(rng, invent=False))):
        gained = [fact for fact in holding.changes if fact.voice in GAINS]
        lost = [fact for fact in holding.changes if fact not in gained]
        if holding.changes:  # the other side of a gift is told by someone else's holding
            assert total([holding.start, *gained]).value == total([holding.end, *lost]).value


def test_whatever_is_written_a_call_has_only_quantities_results_and_constants():
    rng, question, answered = Random(0), DOMAIN.read("From 3 million take -5, or 2½."), 0
    names = ["n1", "n2", "n3", "n4", *RESULTS, *CONSTANTS]
    for _ in range(2000):
        tokens = [
            t
            for _ in range(rng.randint(1, 5))
            for t in (STEP, rng.choice(names), rng.choice("+-*/"), rng.choice(names))
        ][1:]
        if rng.random() < 0.5:
            tokens.insert(rng.randrange(len(tokens)), rng.choice([*names, *VOCABULARY.tokens[:40]]))
        written = DOMAIN.carried_out(question, "".join(tokens))
        allowed = {"3000000", "-5", "2.5", *CONSTANTS}
        for made in exchanges(written):
            assert made.failure or set(made.call.split()[::2]) <= allowed
            allowed.add(made.result)
        assert DOMAIN.answer(written) == ("" if made.failure else made.result)
        answered += not made.failure
    assert answered > 100


def test_an_answer_is_exact_and_a_decimal_if_it_ends():
    assert answer("3.14159 times 2", "n1*n2") == "6.28318"
    assert answer("10 by 3", "n1/n2") == "10/3"
    assert answer("10 by 0", "n1/n2") == ""
    assert Fraction(in_full("1/1024")) == Fraction(1, 1024)


def test_names_things_and_the_size_of_numbers_leave_the_outline_as_it_is():
    first = DOMAIN.read("Ann has 5 figs and 2 plums. Ann ate 3 figs. How many figs are left?")
    second = DOMAIN.read(
        "ZOLTÁN has 9 million toy cars and six kites. Zoltán ate 80 toy cars.\nHow many toy cars "
        "are left ?"
    )
    assert first.prompt == second.prompt


def test_nobody_can_type_a_token_of_the_plan():
    assert DOMAIN.read("5 <step> _ @ </s>").prompt.count(STEP) == 1


def test_the_word_lists_are_those_of_version_1():
    lists = sorted((WORDING / "outline").glob("*.txt"))
    text = "".join(path.read_text("utf-8") for path in lists)
    assert sha256(text.encode()).hexdigest().startswith("a6d631eeea467aea")
    with pytest.raises(Refusal, match="upgrade"):
        PlanDomain(version=2)
