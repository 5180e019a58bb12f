"""What each calculator pays, from its plan."""

from functools import cache

import pytest

from explorer import catalog
from explorer.refusal import Refusal


@cache
def sizes(name, digits, ops="+-*"):
    return catalog.calculator(name).sizes(digits, ops)


@pytest.mark.parametrize(
    ("name", "digits", "layers", "parameters", "tokens"),
    [
        ("ripple", 3, 11, 120_000, 8),
        ("ripple", 12, 30, 4_000_000, 26),
        ("lookahead", 3, 8, 250_000, 8),
        ("lookahead", 12, 10, 10_000_000, 26),
        ("lookahead", 32, 12, 100_000_000, 66),
        ("scratchpad", 3, 8, 200_000, 22),
        ("scratchpad", 12, 8, 2_000_000, 76),
        ("lookup", 2, 8, 10_000_000, 6),
    ],
)
def test_budgets(name, digits, layers, parameters, tokens):
    found = sizes(name, digits)
    assert found.layers <= layers
    assert found.parameters <= parameters
    assert found.max_new_tokens <= tokens


def test_the_reversed_adder_is_under_half_the_trained_one():
    assert 2 * sizes("reversed-adder", 3, "+").parameters < catalog.task("trained-adder").parameters


def test_the_scratchpad_has_one_depth():
    assert len({sizes("scratchpad", digits).layers for digits in range(3, 65)}) == 1


def test_each_calculator_pays_with_its_own_resource():
    for digits in range(6, 33):
        ripple, lookahead, scratchpad = (
            sizes(n, digits) for n in ("ripple", "lookahead", "scratchpad")
        )
        assert ripple.layers > max(
            lookahead.layers, scratchpad.layers, sizes("lookup", digits).layers
        )
        assert lookahead.mlp_width > max(ripple.mlp_width, scratchpad.mlp_width)
        assert scratchpad.max_new_tokens > max(ripple.max_new_tokens, lookahead.max_new_tokens)


def test_for_addition_alone_lookahead_is_shallower_and_smaller():
    for digits in range(6, 33):
        ripple, lookahead = sizes("ripple", digits, "+"), sizes("lookahead", digits, "+")
        assert lookahead.layers < ripple.layers and lookahead.parameters < ripple.parameters


@pytest.mark.parametrize(
    ("name", "digits", "ops"),
    [
        *((name, 5, "+-*") for name in ("ripple", "lookahead", "scratchpad")),
        *(("lookup", digits, ops) for digits in (1, 2) for ops in ("+-*", "*", "+-")),
    ],
)
def test_sizes_match_the_real_build(name, digits, ops):
    llama, planned = catalog.load(name, digits, ops).llama, sizes(name, digits, ops)
    assert not planned.projected
    assert planned.parameters == llama.num_parameters()
    assert planned.nonzero_parameters == sum(int(p.count_nonzero()) for p in llama.parameters())


def test_a_wide_lookup_is_projected_and_refused_with_its_size():
    assert sizes("lookup", 3).projected
    assert 100 < sizes("lookup", 3).parameters / sizes("lookup", 2).parameters < 150
    with pytest.raises(Refusal, match=r"projected .* parameters .*GB"):
        catalog.choose("lookup", 3)


@pytest.mark.parametrize("digits", [0, -1, 33, 10**6])
def test_a_width_out_of_range_is_refused(digits):
    with pytest.raises(Refusal, match="1 to 32 digits"):
        catalog.choose("ripple", digits)
