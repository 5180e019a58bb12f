import json
import re
from dataclasses import asdict, replace

import pytest

from explorer import catalog
from explorer.paths import SHIPPED_MODELS
from explorer.problems.words.marks import MARKED_VOCABULARY as VOCABULARY
from explorer.problems.words.stories import held_out
from explorer.problems.words.suites import SUITES, held_out_stories
from explorer.problems.words.tool import evaluate
from explorer.refusal import Refusal
from explorer.runtime.compiled_tool import calling, takes
from explorer.runtime.intervene import Force, damaged
from explorer.runtime.verify import verify
from explorer.training.history import History
from explorer.training.word_results import MODELS, results
from explorer.training.words import FADE, WordToolTask
from explorer.ui.lessons import tools


@pytest.fixture(scope="module")
def word_tool():
    return catalog.load("word-tool")


def scored(example):
    return VOCABULARY.decode(i for i, learnt in zip(*example, strict=True) if learnt)


def test_training_is_seeded_and_never_shows_a_held_out_problem():
    task = WordToolTask()
    assert task.batch(5) == task.batch(5) != task.with_options(seed=1).batch(5)
    for step in range(0, 2000, 100):
        for example in task.batch(step):
            text = re.sub("[!~]", "", VOCABULARY.decode(example.ids))
            assert not held_out(text.removeprefix("<s><question>").partition("<call>")[0])


def test_the_tools_results_never_bear_loss_and_the_story_only_if_asked():
    answer, every = (WordToolTask().with_options(loss_on=x).batch(2000) for x in ("answer", "all"))
    for on_answer, on_all in zip(answer, every, strict=True):
        assert scored(on_answer).startswith("<call>")
        assert "<result><answer>" in scored(on_answer)
        assert scored(on_all).startswith("<question>")
        assert scored(on_all).endswith(scored(on_answer))


def test_the_storys_loss_fades_and_the_answers_does_not():
    task = WordToolTask()
    first, last = (task.batch(step)[0].learnt for step in (0, task.recipe.steps - 1))
    assert (first[1], last[1]) == pytest.approx(FADE, rel=0.01)
    assert first[-1] == last[-1] == 1


@pytest.mark.parametrize("name", MODELS)
def test_the_shipped_weights_come_from_the_default_recipe(name):
    task, history = catalog.task(name), History.read(SHIPPED_MODELS / name)
    assert history.finished
    assert history.recipe == json.loads(json.dumps(asdict(task.recipe)))
    assert task.parameters <= 2_000_000
    assert (SHIPPED_MODELS / name / "model.safetensors").stat().st_size <= 8_000_000


@pytest.mark.parametrize("name", MODELS)
def test_the_shipped_weights_make_the_mistakes_on_record(name):
    model = catalog.load(name)
    stories = list(held_out_stories(SUITES["moderate"], 40, seed=0))
    report = verify(model, map(model.domain.question, stories))
    recorded = [failure.problem for failure in results(name)["moderate"].failures]
    found = [attempt.question.text for attempt in report.failures][: len(recorded)]
    assert found == [text for text in recorded if text in {story.text for story in stories}]
    assert found


def test_two_calls_are_made_and_answered(word_tool):
    attempt = word_tool.ask(word_tool.domain.examples[4])
    assert attempt.written == "<call>6 * 24<result>144<call>144 - 17<result>127<answer>127"


def test_a_story_with_no_question_is_not_continued_with_invented_numbers(word_tool):
    attempt = word_tool.ask("Tom has 5 apples. He buys 3 more.")
    assert attempt.written == "<call>5 + 3<result>8<answer>8"


def test_strange_and_long_input_runs(word_tool):
    assert word_tool.ask("五 🍎 é 7 " * 120).correct is None


def test_the_compiled_calculator_really_does_the_sum(word_tool):
    ripple, story = catalog.load("ripple", 4), word_tool.domain.examples[3]
    assert calling(word_tool, ripple).ask(story).answer == "8522"
    broken = calling(word_tool, damaged(ripple, Force("carry into the tens", 0)))
    assert broken.ask(story).answer == "8512"
    assert broken.ask(word_tool.domain.examples[2]).correct  # a division is not sent to it
    with pytest.raises(Refusal, match="makes no calls"):
        calling(ripple, ripple)


def test_expression_answers_every_call_as_the_evaluator_would(word_tool):
    expression = catalog.load("expression")
    domain = calling(word_tool, expression).domain
    for call in ["7 / 2", "7 / 3", "1 / 32", "7/3 / -2/5", "7/3 * 3/2", "1.25 - 3", "0.125 * 0.25"]:
        assert takes(expression.domain, call)
        assert domain.work_out(call) == evaluate(call)
    assert not takes(expression.domain, "9999999 * 9999999")
    broken = replace(damaged(expression, Force("quotient digit", 1)), max_new_tokens=20)
    assert calling(word_tool, broken).domain.work_out("8 / 2") != "4"


def test_the_lesson_explains_what_was_measured():
    assert tools.outcome().choice == tools.FEW
