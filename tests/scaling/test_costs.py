import csv
from dataclasses import replace
from random import Random

import pytest

from explorer import catalog
from explorer.figures.measured.cost_bars import reach_bars, stage_bars
from explorer.figures.measured.curves import curves
from explorer.refusal import Refusal
from explorer.scaling.budget import HOPELESS, Budget, reach
from explorer.scaling.costs import as_csv, as_rows, cost_of, costs, gaps
from explorer.scaling.latency import time_answers
from explorer.scaling.measures import NAMES
from explorer.scaling.rivals import rivals_of
from explorer.scaling.series import compiled_series, other_systems, series_rows, trained_adders

RIPPLE, LOOKUP, ADDER = map(catalog.calculator, ("ripple", "lookup", "reversed-adder"))
CALCULATORS = catalog.calculators()


def test_each_calculator_is_sized_only_where_it_applies():
    found = costs([RIPPLE, LOOKUP, ADDER], [2, 33], ops="*")
    assert [(c.program.name, c.size, c.total.projected) for c in found] == [
        ("ripple", 2, False),
        ("lookup", 2, False),
        ("lookup", 33, True),
    ]
    assert found[2].total == LOOKUP.sizes(33, "*")
    assert all(stage.projected for stage in found[2].stages.values())


@pytest.mark.parametrize("calculator", CALCULATORS, ids=lambda each: each.name)
def test_the_planner_agrees_with_trying_every_width(calculator):
    every = [cost.total for cost in costs([calculator], range(1, 33), ops="+")]
    for place, sizes in enumerate(every):  # what its bisection assumes
        floor = Budget(sizes.layers, sizes.parameters / HOPELESS, sizes.max_new_tokens)
        assert all(
            wider.layers >= floor.layers
            and wider.parameters >= floor.parameters
            and wider.max_new_tokens >= floor.tokens
            for wider in every[place:]
        )
    random = Random(0)
    for _ in range(200):
        a, b, c = (random.choice(every[:-1]) for _ in range(3))
        budget = Budget(a.layers, b.parameters - random.randrange(2), c.max_new_tokens)
        fitting = [digits for digits, s in enumerate(every, 1) if not budget.exceeded_by(s)]
        found = reach(calculator, budget, ops="+")
        assert found.size == max(fitting, default=0)
        assert found.lacking == budget.exceeded_by(every[found.size]) != {}


def test_the_planner_at_its_ends():
    assert reach(ADDER, Budget(80, 10**12, 400), ops="+")[2:5] == (
        cost_of(ADDER, 32, "+"),
        None,
        {},
    )
    nothing = reach(RIPPLE, Budget(1, 1, 1), ops="+")
    assert (nothing.size, list(nothing.lacking)) == (0, ["layers", "parameters", "tokens"])
    projected = reach(LOOKUP, Budget(80, 10**9, 400), ops="+")
    assert reach_bars([nothing, projected]).data[0].text == ("0", "3 (projected)")


def test_widths_that_a_calculator_refuses_are_passed_over():
    def even_up_to_six(width, ops):
        if width % 2 or width > 6:
            raise Refusal("It works in pairs.")
        return RIPPLE.build(width, ops)

    picky = replace(RIPPLE, name="picky", build=even_up_to_six)
    assert [cost.size for cost in costs([picky], range(1, 9), ops="+")] == [2, 4, 6]
    (note,) = gaps([RIPPLE, picky], range(1, 9), ops="+")
    assert "picky at 1, 3, 5, 7, 8 digits" in note and "in pairs" in note
    with pytest.raises(Refusal, match="in pairs"):
        cost_of(picky, 3, "+")
    tight = reach(picky, Budget(80, 10**12, RIPPLE.sizes(5, "+").max_new_tokens), ops="+")
    assert (tight.size, tight.larger.size, list(tight.lacking)) == (4, 6, ["tokens"])
    ample = reach(picky, Budget(80, 10**12, 400), ops="+")
    assert (ample.size, ample.larger) == (6, None)
    assert [p["digits"] for p in time_answers([picky], [1, 2], 10**9, ops="+")[0].points] == [2]


def test_a_projection_looks_different_and_does_not_flatten_the_rest():
    series = compiled_series(costs([RIPPLE, LOOKUP], [1, 2, 12], ops="+-*"))
    figure = curves(series, ["parameters"])
    _, built, projected = figure.data[:3]
    assert (built.line.dash, projected.line.dash) == ("solid", "dash")
    assert (projected.name, projected.marker.symbol[-5:]) == ("lookup (projected)", "-open")
    assert figure.layout.yaxis.range[1] < 2 * max(built.y) < projected.y[-1]
    assert "×10²⁷ at 12 digits" in figure.layout.annotations[0].text


def test_non_zero_parameters_always_stand_beside_dense_ones():
    cost = cost_of(RIPPLE, 3, "+")
    lines = curves(compiled_series([cost]), ["parameters"], "Log")
    both = [cost.total.parameters, cost.total.nonzero_parameters]
    assert [line.y[0] for line in lines.data] == both
    assert lines.layout.yaxis.range == lines.layout.yaxis2.range
    assert [sum(bars.x) for bars in stage_bars(cost, "parameters").data] == both


def test_other_figures_say_where_they_come_from():
    for series in (
        s for job in ("arithmetic", "reverse", "sort", "brackets") for s in other_systems(job)
    ):
        assert series.basis in ("published", "measured") and series.basis in series.label
        assert series.source.startswith("https://") and series.method
        assert all(
            {series.size.name} < point.keys() <= {series.size.name, *NAMES}
            for point in series.points
        )
    for measure in "parameters", "examples", "train_seconds", "accuracy":
        assert len(trained_adders().having(measure)) > 1


def test_only_models_that_fit_are_timed():
    (timed,) = time_answers([LOOKUP], [1, 2, 3], memory_cap=1_000_000, ops="+")
    assert [point["digits"] for point in timed.points] == [1]
    assert timed.points[0]["answer_seconds"] > 0


def test_only_programs_that_do_the_same_job_are_compared():
    def names(*chosen, **wanted):
        return [each.name for each in rivals_of(catalog.settings_for(*chosen, **wanted)).programs]

    assert names("cups-tokens") == ["cups-layers", "cups-tokens"]
    assert names("sort") == ["sort"]
    assert names("trained-adder") == [calculator.name for calculator in CALCULATORS]
    assert names("ripple", ops="*") == ["ripple", "lookahead", "scratchpad", "lookup"]


@pytest.mark.parametrize("name", ["sort", "brackets", "cups-layers", "cups-tokens"])
def test_the_planner_agrees_with_trying_every_length(name):
    program, random = catalog.program(name), Random(0)
    every = costs([program], range(1, 81))
    for _ in range(30):
        a, b, c = (random.choice(every).total for _ in range(3))
        budget = Budget(a.layers, b.parameters, c.max_new_tokens)
        fitting = [cost.size for cost in every if not budget.exceeded_by(cost.total)]
        found = reach(program, budget)
        assert found.size >= max(fitting, default=0) and (
            found.size in [0, *fitting] or found.size > 80
        )
        assert found.lacking or found.size == program.size.largest


def test_tracr_is_drawn_against_length_and_says_how_it_differs():
    (tracr,) = other_systems("sort")
    found = costs([catalog.program("sort")], [4, 32])
    figure = curves([*compiled_series(found), tracr], ["parameters"], "Log-log")
    assert (figure.data[1].x, figure.data[1].y[-1]) == ((4, 16, 32), 2_390_373)
    assert figure.layout.xaxis.title.text == "Symbols" and "one pass" in tracr.method
    table = as_csv([*as_rows(found), *series_rows([tracr], "program")]).decode("utf-8-sig")
    rows = [(r["program"], r["length"], r["basis"]) for r in csv.DictReader(table.splitlines())]
    assert rows[1:3] == [("sort", "32", ""), ("Tracr sort", "4", "measured")]


def test_curves_that_coincide_all_show():
    found = costs(CALCULATORS[:2], [2, 3, 4], ops="+")
    under, over = curves(compiled_series(found), ["max_new_tokens"]).data
    assert under.y == over.y and under.line.width >= over.line.width + 4
    assert all(a > b for a, b in zip(under.marker.size, over.marker.size, strict=True))


def test_a_budget_of_fewer_bits_stops_where_the_format_does():
    lookahead = catalog.calculator("lookahead")
    found = reach(lookahead, Budget(80, 10**9, 400, "bfloat16"))
    assert found.is_too_coarse and found.best.values["precision"] == "bfloat16"
    with pytest.raises(Refusal, match="bfloat16"):
        lookahead.plan(found.size + 1, precision="bfloat16")
    narrow, wide = (reach(lookahead, Budget(10, 10**6, 40, p)) for p in ("bfloat16", "float32"))
    assert 0 < narrow.size < wide.size and not narrow.is_too_coarse
