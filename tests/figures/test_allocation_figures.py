from html import unescape

import numpy as np
import pytest

from explorer import catalog
from explorer.figures.inside.allocation import allocation_map
from explorer.figures.inside.matrices import MATRICES, matrix_figure, named_matrix
from explorer.figures.inside.occupancy import occupancy
from explorer.runtime.trace import trace


@pytest.fixture(scope="module", params=["ripple", "scratchpad", "lookup", "sort", "brackets"])
def model(request):
    return catalog.load(request.param, 1 if request.param == "lookup" else None)


@pytest.mark.parametrize(
    ("name", "size"),
    [(program.name, 1 if program.name == "lookup" else 4) for program in catalog.programs()]
    + [("ripple", 12), ("sort", 200), ("brackets", 200), ("cups-layers", 200)],
)
def test_the_map_says_what_each_column_really_holds(name, size):
    program = catalog.program(name)
    model = catalog.load(name, **{program.size.name: size})
    question = model.domain.read(model.domain.examples[0])
    traced = trace(model, model.attempt([question])[0])
    drawn = {}
    for bars in allocation_map(model.plan).data[1:]:
        for column, top, length, text in zip(
            bars.x, bars.base, bars.y, bars.hovertext, strict=True
        ):
            for slot in range(round(top), round(top + length + 0.1)):
                assert (slot, column) not in drawn
                drawn[slot, column] = bars.name, unescape(text.partition("</b>")[0][3:])
    for slot, column in np.ndindex(len(traced.residual), model.plan.hidden_size):
        state, node = drawn.get((slot, column), ("empty", ""))
        held = traced.residual[slot, :, column]
        if state == "rounding":
            assert held.all()
        else:
            assert np.array_equal(held, traced[node] if node else 0 * held)
        assert (column in model.plan.holders(slot)) == (state not in ("empty", "dead", "rounding"))


def test_a_wide_map_names_its_carries_and_digits_and_tells_them_apart():
    bars = {bars.name: bars for bars in allocation_map(catalog.program("ripple").plan(12)).data}
    carries, digits = bars["carries"], bars["carry: other"]
    assert all(carries.text) and all(digits.text) and "10⁷s digit" in digits.text
    assert carries.marker.color != digits.marker.color


def test_activations_replace_the_owners():
    model = catalog.load("ripple")
    residual = trace(model, model.ask("7-9")).residual[:, 4]
    heatmap, outlines = allocation_map(model.plan, residual).data
    assert np.array_equal(heatmap.customdata, residual)
    assert np.array_equal(np.sign(heatmap.z), np.sign(residual))
    assert any("<b>right ones = 9</b>" in text for text in outlines.hovertext)


def test_the_neurons_and_heads_shown_as_used_are_those_with_weights(model):
    plan, bars = model.plan, occupancy(model.plan).data
    for axis, width, module, rows_each in (
        ("y", plan.mlp_width, "mlp.gate_proj", 1),
        ("y2", plan.heads, "self_attn.v_proj", plan.head_design.width),
    ):
        for index, layer in enumerate(model.llama.model.layers):
            weights = layer.get_submodule(module).weight.numpy()
            at_work = weights.reshape(len(weights) // rows_each, -1).any(axis=1).sum()
            counts = {
                bar.name: dict(zip(bar.x, bar.y, strict=True)).get(index + 1, 0)
                for bar in bars
                if bar.yaxis == axis
            }
            assert sum(counts.values()) == width
            assert counts["unused"] == width - at_work


@pytest.mark.parametrize("name", MATRICES)
def test_every_weight_that_is_not_zero_has_a_named_row_and_column(model, name):
    for layer in range(1, len(model.plan.layers) + 1):
        matrix = named_matrix(model, layer, name)
        real = model.llama.get_parameter(f"{MATRICES[name].module.format(layer - 1)}.weight")
        assert np.count_nonzero(matrix.weights) == np.count_nonzero(real.numpy())
        for row, column in np.argwhere(matrix.weights):
            assert not matrix.rows[row].endswith(": unused")
            assert not matrix.columns[column].endswith(": free")
            assert name in ("up", "down") or not matrix.columns[column].endswith("(dead)")


def test_the_gates_of_a_carry_read_its_total_and_the_carry_before():
    model = catalog.load("ripple", 3, "+")
    plan = model.plan
    layer = plan.homes[plan.graph.by_name["carry into the hundreds"]].layer
    matrix = named_matrix(model, layer, "gate")
    row = next(i for i, name in enumerate(matrix.rows) if ": tens digit" in name)
    heatmap = matrix_figure(matrix, slice(row, row + 1)).data[0]
    read = {x.partition(": ")[2]: w for x, w in zip(heatmap.x, heatmap.customdata[0], strict=True)}
    assert read == {"one": -9 * 128, "tens total": 128, "carry into the tens": 128}
    assert "−1,152" in heatmap.text[0]
