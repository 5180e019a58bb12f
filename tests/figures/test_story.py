"""The carry player is handed what the activations hold, for each way of carrying."""

import re
from dataclasses import replace

import pytest

from explorer import catalog
from explorer.figures.carry.any_story import story_for
from explorer.figures.carry.player import player_data
from explorer.figures.carry.probed_story import probed_story
from explorer.figures.carry.story import number_text
from explorer.runtime.intervene import Force, Noise, damaged
from explorer.runtime.trace import trace
from explorer.training.probes import estimate_carries, fit_probes
from explorer.ui.backend.stories import story_in


def story_of(name, digits, typed, ops=None):
    model = catalog.load(name, digits, ops)
    return story_in(trace(model, model.ask(typed)))


def carries(story):
    """(token, layer, column, text) of each carry drawn."""
    return [
        (step.token, step.layer, cell.column, cell.text)
        for step in story.steps
        for cell in step.cells
        if cell.row == "carry"
    ]


def digits(story):
    row = {c.column: c.text for step in story.steps for c in step.cells if c.row == "digit"}
    return "".join(row[column] for column in sorted(row, reverse=True))


def test_ripple_carries_across_layers():
    story = story_of("ripple", 3, "999+1")
    assert carries(story) == [(0, 4, 1, "1"), (0, 5, 2, "1"), (0, 6, 3, "1")]
    assert digits(story) == "1000"


def test_lookahead_carries_all_at_once():
    assert carries(story_of("lookahead", 3, "999+1")) == [(0, 6, i, "1") for i in (1, 2, 3)]


def test_the_scratchpad_and_the_reversed_adder_carry_across_tokens():
    for name, tokens in (("scratchpad", [2, 4, 6]), ("reversed-adder", [1, 2, 3])):
        story = story_of(name, 3, "999+1")
        assert [(token, text) for token, _, _, text in carries(story)] == [(t, "1") for t in tokens]
        assert digits(story) == "1000"


def test_lookup_carries_nothing():
    story = story_of("lookup", 1, "9+9")
    assert carries(story) == [] and digits(story) == "18"


def test_a_negative_difference_swaps_its_rows_and_says_so():
    story = story_of("ripple", 12, "19-42")
    assert [text for *_, text in carries(story)] == ["−1"]
    assert (digits(story), story.answer) == ("23", "-23")
    (swap,) = [step for step in story.steps if "swapped" in step.note]
    assert swap.cells == (("left", 0, "2"), ("left", 1, "4"), ("right", 0, "9"), ("right", 1, "1"))
    assert any("leaves empty" in step.caption for step in story.steps)


def test_an_activation_that_is_nearly_whole_is_not_shown_as_whole():
    assert [number_text(x) for x in (3.0, -0.0, 3.0001, -0.25)] == ["3", "0", "≈3", "−0.25"]


@pytest.mark.parametrize(("digits", "ops"), [(4, "+"), (12, "+"), (3, "*"), (12, "-"), (5, "+-*")])
def test_every_carry_of_ripple_is_told_as_one_column(digits, ops):
    story = story_of("ripple", digits, f"{'9' * digits}{ops[0]}{'7' * digits}", ops)
    steps = [step for step in story.steps if any(cell.row == "carry" for cell in step.cells)]
    assert len(steps) >= digits - 1
    assert all(re.fullmatch(r"The \S+ hold .*: keep \d and .*", step.caption) for step in steps)


def test_lookup_recalls_in_the_layer_of_its_operator():
    stories = [story_of("lookup", 1, f"9{operator}2") for operator in "+-*"]
    layers = [[s.layer for s in story.steps if "One neuron" in s.caption] for story in stories]
    assert layers == [[3], [4], [5]]


def test_a_trained_model_that_writes_control_tokens_still_has_a_story():
    intact = catalog.load("trained-adder")
    probes, model = fit_probes(intact), damaged(intact, Noise(1.0))
    stories = []
    for question in intact.domain.sample(40, seed=0):
        reading = estimate_carries(model, probes, question.text)
        stories.append(probed_story(model, model.ask(question.text), probes, reading))
    assert any(len(token) > 1 for story in stories for token in story.written)
    assert all(story.estimated and len(story.written) <= 4 for story in stories)


def test_carry_save_shows_what_it_hands_left():
    story = story_of("lookahead", 3, "789*456")
    paper = {(row, column): text for step in story.steps for row, column, text in step.cells}
    rows = {row: " ".join(paper.get((row, i), ".") for i in range(5, -1, -1)) for row in story.rows}
    assert rows["product"] == ". 28 67 118 93 54"
    assert rows["handed 1"] == "2 6 11 9 5 ."
    assert rows["saved 1"] == "2 14 18 17 8 4"
    assert any("The hundreds hand 11 to the thousands." in step.caption for step in story.steps)


def test_the_scratchpad_reads_a_borrow_back_in_the_layer_that_the_plan_gives():
    plan = catalog.calculator("scratchpad").plan(3)
    story = story_of("scratchpad", 3, "100-1")
    steps = [step for step in story.steps if "bracket back: a borrow of 1" in step.caption]
    layer = plan.homes[plan.graph.by_name["carry read back"]].layer
    assert [step.layer for step in steps] == [layer, layer]


def test_a_caption_keeps_the_sign_of_a_forced_carry():
    model = damaged(catalog.load("ripple", 3), Force("carry into the tens", -1))
    captions = [step.caption for step in story_in(trace(model, model.ask("55+55"))).steps]
    assert "The tens hold 10 and a carry of −1: keep 9 and pass nothing on." in captions


def test_a_race_is_won_by_the_first_right_answer():
    slow, quick = story_of("scratchpad", 1, "9+9"), story_of("lookup", 1, "9+9")

    def outcome(*stories):
        data = player_data(stories, autoplay=False)
        return data["result"]["text"], [story["rank"] for story in data["stories"]]

    assert outcome(slow, quick) == ("lookup wins, with 21 layers run.", ["2nd", "1st"])
    assert outcome(slow, replace(quick, correct=False))[1] == ["1st", ""]
    assert outcome(quick, replace(quick, name="twin"))[0].startswith("lookup and twin tie")


def test_an_adder_that_writes_from_the_left_has_each_digit_and_carry_in_its_own_column():
    shipped = catalog.load("trained-adder")
    model = replace(shipped, domain=replace(shipped.domain, reverse=False))
    traced = model.trace("478+365")
    cells = [
        cell for step in story_for(traced, lambda: fit_probes(model)).steps for cell in step.cells
    ]
    digits = {column: text for row, column, text in cells if row == "digit"}
    assert [digits[column] for column in (3, 2, 1, 0)] == list(traced.written)
    assert {column for row, column, _ in cells if row == "carry"} == {1, 2, 3}
