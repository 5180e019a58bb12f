"""The carry player is handed what the activations hold, for each way of carrying."""

from explorer import catalog
from explorer.figures.compiled_story import compiled_story
from explorer.figures.story import number_text
from explorer.runtime.trace import trace


def story_of(name, digits, typed):
    model = catalog.load(name, digits)
    return compiled_story(trace(model, model.ask(typed)), model.plan)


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


def test_a_negative_difference_shows_its_borrow_and_its_sign():
    story = story_of("ripple", 12, "19-42")
    assert [text for *_, text in carries(story)] == ["−1"]
    assert digits(story) == "−23"
    assert any("leaves empty" in step.caption for step in story.steps)


def test_an_activation_that_is_nearly_whole_is_not_shown_as_whole():
    assert [number_text(x) for x in (3.0, -0.0, 3.0001, -0.25)] == ["3", "0", "≈3", "−0.25"]
