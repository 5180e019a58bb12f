"""The record of the pretrained models agrees with its own transcripts, and with the code."""

from fractions import Fraction

import pytest

from explorer.problems.arithmetic.parser import parse_problem
from explorer.problems.prompts import FOR_STORIES, FOR_SUMS, USUAL
from explorer.scaling.language_models import language_models
from explorer.ui.lessons import language_models as lesson
from explorer.ui.views.language_models import rival_parameters


@pytest.mark.parametrize("model", language_models(), ids=lambda model: model.label)
def test_each_verdict_follows_from_its_reply(model):
    sums = [transcript for cell in model.sums.values() for transcript in cell]
    assert all(parse_problem(t.problem).result == int(t.expected) for t in sums)
    for_sums, for_stories = FOR_SUMS[model.sum_prompt.name], FOR_STORIES[model.story_prompt.name]
    for prompt, transcripts in (for_sums, sums), (for_stories, model.stories):
        for _, expected, reply, correct in transcripts:
            answer = prompt.answer_in(reply)
            assert correct == (answer != "" and Fraction(answer) == Fraction(expected))
    assert all("".join(tokens).strip() == number for number, tokens in model.tokens.items())


@pytest.mark.parametrize(("chats", "model"), list(enumerate(language_models())))
def test_the_usual_prompts_are_those_that_did_best(chats, model):
    for stories, trial in enumerate((model.sum_prompt, model.story_prompt)):
        assert USUAL[bool(stories), bool(chats)] == trial.name
        assert trial.right[trial.name] == max(trial.right.values())


def test_the_lesson_explains_what_was_measured():
    assert lesson.outcome().choice == lesson.FEW
    assert rival_parameters() == 56_376
