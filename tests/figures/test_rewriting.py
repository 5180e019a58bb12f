"""What the animation of `expression` marks and points at, against the plain working."""

import re
from dataclasses import replace

import pytest

from explorer import load
from explorer.figures.carry.compiled_story import compiled_story
from explorer.problems.expression.steps import OPERAND, next_step
from explorer.runtime.intervene import Force


@pytest.fixture(scope="module")
def model():
    return load("expression")


def told(model, typed):
    story = compiled_story(model.trace(typed), model.plan)
    return story, ["<s>", *story.prompt, *story.written]


def test_marks_and_copies_on_random_expressions(model):
    for question in model.domain.sample(11, seed=5):
        story, text = told(model, question.text)
        assert sum(step.writes for step in story.steps) == len(story.written)
        lines = re.sub(r"\[.*?\]=", "", "".join(text[1:])).split("=")[:-1]
        marks = ["".join(text[at] for at in step.marked) for step in story.steps if step.marked]
        for line, marked in zip(lines, marks, strict=True):
            step = next_step(line)
            assert OPERAND.search(marked)
            assert re.fullmatch(rf"-?\(?{re.escape(marked)}\)?", line[step.start : step.end])
        for arc in (arc for step in story.steps for arc in step.arcs):
            assert arc.first <= arc.last < arc.written
            assert arc.kind == "reads" or text[arc.last] == text[arc.written]


def test_each_arc_of_one_rewriting(model):
    story, text = told(model, "2*(3+41*5)")
    choice, before, result, after = story.steps[:4]
    assert choice.marked == (6, 7, 8, 9)
    assert [(arc.last, arc.written) for arc in before.arcs] == [(i, 11 + i) for i in range(1, 6)]
    assert ["".join(text[arc.first : arc.last + 1]) for arc in result.arcs] == ["41", "5"]
    assert result.caption == "It works out 41*5, and writes 205"
    assert [arc.last for arc in after.arcs] == [10, 11]


def test_a_remainder_points_at_the_divisor_and_the_part_being_divided(model):
    story, text = told(model, "9716/28")
    read = [
        ["".join(text[arc.first : arc.last + 1]) for arc in step.arcs]
        for step in story.steps
        if "leaves" in step.caption
    ]
    assert read == [["28", "97"], ["28", "13↓1"], ["28", "19↓6"]]


def test_the_last_caption_gives_the_cause_of_no_answer(model):
    assert told(model, "1/(3-3)")[0].steps[-1].caption.endswith("divides by zero.")


def test_damage_moves_the_arcs(model):
    broken = replace(model.damaged(Force("position to copy from", 3)), max_new_tokens=5)
    story, _ = told(broken, "1+2*3")
    assert {arc.last for arc in story.steps[1].arcs} == {3}
    assert story.written[:2] == ("2", "2")
