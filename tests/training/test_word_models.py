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
from explorer.training.word_tool import WordToolTask
from explorer.training.words import FADE, ShorthandToolTask
from explorer.ui.lessons import tools


@pytest.fixture(scope="module")
def word_tool():
    return catalog.load("word-tool")


def scored(example):
    return VOCABULARY.decode(i for i, learnt in zip(*example, strict=True) if learnt)


def test_training_is_seeded_and_never_shows_a_held_out_problem():
    task = ShorthandToolTask()
    assert task.batch(5) == task.batch(5) != task.with_options(seed=1).batch(5)
    for step in range(0, 2000, 100):
        for example in task.batch(step):
            text = re.sub("[!~]", "", VOCABULARY.decode(example.ids))
            assert not held_out(text.removeprefix("<s><question>").partition("<call>")[0])


def test_the_tools_results_never_bear_loss_and_the_story_only_if_asked():
    answer, every = (
        ShorthandToolTask().with_options(loss_on=x).batch(2000) for x in ("answer", "all")
    )
    for on_answer, on_all in zip(answer, every, strict=True):
        assert scored(on_answer).startswith("<call>")
        assert "<result><answer>" in scored(on_answer)
        assert scored(on_all).startswith("<question>")
        assert scored(on_all).endswith(scored(on_answer))


def test_the_storys_loss_fades_and_the_answers_does_not():
    task = ShorthandToolTask()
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


def test_strange_input_runs(word_tool):
    assert word_tool.ask("五 🍎 é 7 " * 12).correct is None


def test_every_example_is_answered(word_tool):
    assert [story for story in word_tool.domain.examples if not word_tool.ask(story).correct] == []


@pytest.mark.parametrize(
    ("story", "answer"),
    [
        ("A rope is two and a half metres long. How long are 4 ropes?", "10"),
        ("A rope is 2½ metres long. How long are 4 ropes?", "10"),
        ("A jar holds 3 million beads. 7 are added. How many beads are there now?", "3000007"),
        ("A school has 1 250 pupils. 345 go on a trip. How many pupils are left?", "905"),
        ("A town has 482913 people. 75208 people move away. How many people are left?", "407705"),
        ("It was 3 degrees. It fell by 8 degrees. What is it now?", "-5"),
        ("A shirt costs $20. It is 25% off. What does it cost now?", "15"),
    ],
)
def test_numbers_arrive_whole(word_tool, story, answer):
    assert word_tool.ask(story).answer == answer


def test_a_trace_holds_the_plan_and_not_the_calculators_work(word_tool):
    traced = word_tool.trace(word_tool.domain.examples[0])
    assert traced.tokens[traced.prompt_length :] == ("n1", "-", "n2")


def test_plans_are_seeded_and_bear_the_loss_once_the_storys_has_faded():
    task = WordToolTask()
    assert task.batch(5) == task.batch(5) != task.with_options(seed=1).batch(5)
    assert 0 < task.batch(0)[0].learnt[1] < 1
    for ids, learnt in task.batch(task.recipe.steps - 1):
        plan = task.vocabulary.decode(i for i, weight in zip(ids, learnt, strict=True) if weight)
        assert re.fullmatch(r"([nr]?[0-9]+[-+*/][nr]?[0-9]+(<step>|</s>$))+", plan)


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
