import networkx as nx
import numpy as np
import pytest
import torch

from explorer import catalog
from explorer.figures.carry.compiled_story import compiled_story
from explorer.refusal import Refusal
from explorer.runtime.intervene import (
    CastToBfloat16,
    Force,
    Noise,
    SilenceHead,
    SilenceStage,
    damaged,
    each_with_token_edited,
    with_token_edited,
)
from explorer.runtime.trace import trace


@pytest.fixture(scope="module")
def ripple():
    return catalog.load("ripple", 3)


@pytest.fixture(scope="module")
def scratchpad():
    return catalog.load("scratchpad", 2)


def assert_only_these_change(intact, intervention, named):
    """Reads the same tokens with the damaged model, and returns its trace."""
    graph = intact.model.plan.graph
    after = trace(damaged(intact.model, intervention), intact.attempt)
    downstream = set(named).union(
        *(nx.descendants(nx.DiGraph(graph.readers), node) for node in named)
    )
    for node in set(graph.nodes) - downstream:
        assert np.array_equal(after[node.name], intact[node.name]), (intervention, node)
    return after, downstream


@pytest.mark.parametrize("name", ["ripple", "scratchpad"])
def test_forcing_a_node_spares_all_but_its_readers_and_its_column_is_reused(name, request):
    model = request.getfixturevalue(name)
    plan, intact = model.plan, trace(model, model.ask("78*65"))
    heirs_spared = 0
    for node in plan.graph.nodes:
        if node.kind == "embedding" or (node.kind == "attention" and node.role != "carry"):
            continue
        after, downstream = assert_only_these_change(intact, Force(node.name, node.high), [node])
        assert (after[node.name] == node.high).all()

        home = plan.homes[node]
        heirs = {
            other
            for other, its in plan.homes.items()
            if its.column == home.column and its.written > home.written
        }
        heirs_spared += len(heirs - downstream)
    assert heirs_spared


def test_a_forced_carry_is_added_like_any_other(ripple, scratchpad):
    assert damaged(ripple, Force("carry into the tens", 0)).ask("478+365").answer == "833"
    assert damaged(ripple, Force("carry into the tens", 5)).ask("478+365").answer == "883"
    assert damaged(scratchpad, Force("carry read back", 1)).ask("12+34").answer == "157"


def test_a_silenced_stage_holds_zeros_and_spares_the_rest(ripple):
    intact = trace(ripple, ripple.ask("478+365"))
    for stage in ripple.plan.graph.stages[1:]:
        nodes = [node for node in ripple.plan.graph.nodes if node.stage == stage]
        after, _ = assert_only_these_change(intact, SilenceStage(stage), nodes)
        assert not any(after[node.name].any() for node in nodes)


def test_a_silenced_head_spares_what_it_does_not_write(ripple):
    intact, changed = trace(ripple, ripple.ask("478+365")), 0
    for number, layer in enumerate(ripple.plan.layers, 1):
        for index, head in enumerate(layer.heads):
            nodes = [write.node for _, writes in head.channels for write in writes]
            after, _ = assert_only_these_change(intact, SilenceHead(number, index), nodes)
            changed += any((after[node.name] != intact[node.name]).any() for node in nodes)
    assert changed > 3


@pytest.mark.parametrize(
    "intervention",
    [Force("carry into the tens", 0), SilenceHead(1, 0), SilenceStage("carry"), Noise(0.01)],
    ids=repr,
)
def test_damage_shows_in_the_player_and_never_reaches_the_shared_model(ripple, intervention):
    def drawn(model):
        story = compiled_story(trace(model, model.ask("478+365")), ripple.plan)
        return [cell for step in story.steps for cell in step.cells]

    weights = {name: weight.clone() for name, weight in ripple.llama.state_dict().items()}
    before = drawn(ripple)
    assert drawn(damaged(ripple, intervention)) != before
    assert drawn(ripple) == before
    assert all(torch.equal(weights[name], now) for name, now in ripple.llama.state_dict().items())


def test_the_player_draws_the_forced_carry(ripple):
    broken = damaged(ripple, Force("carry into the hundreds", 7))
    story = compiled_story(trace(broken, broken.ask("478+365")), ripple.plan)
    assert ("carry", 2, "7") in [cell for step in story.steps for cell in step.cells]
    assert (story.answer, story.correct) == ("1443", False)


def test_casting_leaves_the_shared_model_in_float32(ripple):
    assert damaged(ripple, CastToBfloat16()).llama.dtype == torch.bfloat16
    assert {weight.dtype for weight in ripple.llama.parameters()} == {torch.float32}


def test_a_batch_is_edited_as_its_members_would_be(scratchpad):
    attempts = [scratchpad.ask(typed) for typed in ("78*65", "5-3", "99+1")]
    edited = each_with_token_edited(scratchpad, attempts, 5, "[2]")
    assert edited[1] == attempts[1]  # it has no sixth token
    for place in (0, 2):
        assert edited[place] == with_token_edited(scratchpad, attempts[place], 5, "[2]")
        assert edited[place] != attempts[place]


@pytest.mark.parametrize(
    "intervention",
    [Force("carry into the tens", 99), Force("x", 0), SilenceHead(99, 0), SilenceStage("x")],
    ids=repr,
)
def test_what_does_not_exist_is_refused(ripple, intervention):
    with pytest.raises(Refusal):
        damaged(ripple, intervention)
