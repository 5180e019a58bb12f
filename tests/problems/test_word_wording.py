"""The reworded test sets are frozen, and training can tell none of their stories."""

import re
from functools import cache
from hashlib import sha256
from random import Random

import pytest

from explorer.problems.words.grammar import WORDING, Alternatives, Piece, Slot, Tensed, read_grammar
from explorer.problems.words.stories import WIDE_WORDING, Storyteller
from explorer.problems.words.suites import REWORDINGS, SUITES, several_questions
from explorer.problems.words.telling import Telling

TRAINING = read_grammar(
    *WIDE_WORDING, "drills", "few", "world/words", "world/sides", "world/shares"
)


@cache
def words_of(text):
    """Case, punctuation and a/an make no difference."""
    return tuple("a" if w == "an" else w for w in re.findall("[a-z]+|[0-9]+", text.lower()))


FILLERS = {
    slot: {words_of(form) for word in words for form in word.forms.values()}
    for slot, words in TRAINING.words.items()
}


def ends(template, words, starts, names):
    """Where in `words` a telling of the template can end, if it begins at one of `starts`."""

    def after(phrases):
        spans = ((s, end) for s in starts for end in range(s, len(words) + 1))
        return {end for s, end in spans if words[s:end] in phrases}

    def after_one_of(*texts):
        phrases = [words_of(text) for text in texts]
        return {s + len(p) for s in starts for p in phrases if words[s : s + len(p)] == p}

    for part in template:
        match part:
            case str():
                starts = after_one_of(part)
            case Tensed():
                starts = after_one_of(*part)
            case Alternatives(options):
                starts = {end for option in options for end in ends(option, words, starts, names)}
            case Piece(name, renamed, optional):
                inner = names | {own: names.get(to, to) for own, to in renamed.items()}
                options = {id(option): option for option in TRAINING.pieces[name]}.values()
                told = {end for option in options for end in ends(option, words, starts, inner)}
                starts = told | starts if optional else told
            case Slot("closed"):
                pass
            case Slot(name, form) if (slot := names.get(name, name)) in FILLERS:
                found = after(FILLERS[slot] | ({()} if form == "again" else set()))
                if TRAINING.words[slot][0].kind in (
                    "person",
                    "noun",
                ):  # a new one is no new wording
                    found |= {s + 1 for s in starts}
                if form == "his":
                    found |= {s + 1 for s in found if words[s : s + 1] == ("s",)}
                starts = found
            case Slot():
                starts = {s + 1 for s in starts if "".join(words[s : s + 1]).isdigit()}
        if not starts:
            break
    return starts


def training_can_tell(text):
    """Any one sentence with a number might be an aside, so it is tried without each too."""
    sentences = text.split(". ")
    shorter = (sentences[:i] + sentences[i + 1 :] for i in range(len(sentences) - 1))
    templates = {id(t): t for kind in TRAINING.kinds for t in kind.templates}.values()
    return any(
        len(words) in ends(template, words, {0}, {})
        for words in (words_of(" ".join(kept)) for kept in (sentences, *shorter))
        for template in templates
    )


def test_the_check_recognises_what_training_does_tell():
    teller, rng = Storyteller(WIDE_WORDING, distracted=0.3), Random(0)
    for _ in range(40):
        text = teller.tell(rng).text
        assert training_can_tell(text), text


@pytest.mark.parametrize("degree", REWORDINGS)
def test_no_test_template_occurs_in_training(degree):
    grammar, rng = read_grammar(*SUITES[degree].wording), Random(0)
    templates = [template for kind in grammar.kinds for template in kind.templates]
    assert len(templates) == 35
    for template in templates:
        telling = Telling(grammar, rng, dict(a=24, b=6, c=2), lambda: 9, invent=False)  # noqa: C408
        text = telling.story(template, distract=False)
        assert not training_can_tell(text), text


def test_the_test_sets_are_as_they_were_before_any_training():
    texts = ((WORDING / "reworded" / f"{degree}.txt").read_text("utf-8") for degree in REWORDINGS)
    assert sha256("".join(texts).encode()).hexdigest().startswith("67daf2319c5f1425")


def test_the_set_of_several_questions_is_as_it_was_before_any_training():
    text = (WORDING / "reworded" / "questions.txt").read_text("utf-8")
    assert sha256(text.encode()).hexdigest().startswith("f82c1541754f304c")
    stories = list(several_questions())
    assert len(stories) == 121
    for story in stories:
        told = re.findall("[0-9]+", story.text)
        assert len(told) >= 4
        assert set(re.findall("[0-9]+", story.expression)) <= set(told)
        assert eval(story.expression) == int(story.answer) > 0
