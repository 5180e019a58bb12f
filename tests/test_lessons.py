"""What the lessons and the teacher's guide say is true of the models."""

import re
from itertools import pairwise
from pathlib import Path
from random import Random
from urllib.parse import parse_qs, urlsplit

import pytest

from explorer import catalog
from explorer.figures.inside.cups import rows_by_layer, rows_written
from explorer.figures.inside.registers import registers
from explorer.runtime.intervene import CastToBfloat16, Force, damaged
from explorer.runtime.trace import trace
from explorer.scaling.budget import Budget, reach
from explorer.scaling.costs import cost_of
from explorer.ui.backend import models
from explorer.ui.lessons import cups, precision, probing, tokens
from explorer.ui.views.lesson import all_lessons
from explorer.ui.widgets.exhibits import sizes

ROOT = Path(__file__).parents[1]
GUIDE = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
PAGES = {script.stem.partition("_")[2].replace("_", " ") for script in ROOT.glob("pages/*.py")}
# The result that each explanation was written to explain.
EXPLAINED = {
    "transformer": "The same every time",
    "compiled": "Every one",
    "registers": "More values than registers",
    "layers": "One more for each extra digit",
    "width": "Its neurons in each layer",
    "tokens": "One that is 10 too small",
    "parameters": "Millions of times as many",
    "precision": "Only ripple",
    "training": "Nearly always",
    "probing": "Only the probe",
}


def test_the_tour_is_in_order_and_leads_to_real_pages():
    lessons = all_lessons()
    assert list(lessons)[: len(EXPLAINED)] == list(EXPLAINED)
    assert len({lesson.order for lesson in lessons.values()}) == len(lessons)
    assert {lesson.further[0] for lesson in lessons.values() if lesson.further} <= PAGES


@pytest.mark.parametrize("name", EXPLAINED)
def test_the_models_do_what_the_lesson_explains(name):
    lesson = all_lessons()[name]
    assert lesson.outcome().choice == EXPLAINED[name]
    assert EXPLAINED[name] in lesson.choices


def test_the_probe_and_patching_get_right_and_wrong_what_the_lesson_says():
    names, trial = catalog.load("ripple", 3, "+").map, probing.trial()
    carry, total = names.node("carry into the tens"), names.node("ones total")
    in_use = list(range(carry.written, carry.last_read))
    held = range(carry.written, carry.cleared or len(trial.effect))
    assert [slot for slot in held if trial.patched[slot, carry.column]] == in_use
    assert trial.probed[held, carry.column].all() and len(held) > len(in_use)
    assert total.written < carry.written and trial.probed[total.written, total.column]


def test_ripple_adds_a_layer_for_each_digit():
    assert {b - a for a, b in pairwise(sizes("ripple", d, "+").layers for d in range(3, 13))} == {1}


def test_lookahead_takes_all_its_products_in_one_layer():
    stages = cost_of(catalog.calculator("lookahead"), 32, "+-*").stages
    assert stages["multiply digits"].mlp_width >= 32 * 32


def test_rounding_spoils_lookahead_after_its_signals_and_not_before():
    model = catalog.load("lookahead", 12, "+")
    rounded = damaged(model, CastToBfloat16())
    attempt = model.ask("386288172151+386288172151")
    exact, rough = trace(model, attempt), trace(rounded, attempt)
    at, nodes = exact.writing_positions[0], model.plan.graph.nodes
    spoilt = [node for node in nodes if exact[node.name][at] != rough[node.name][at]]
    assert min(spoilt, key=lambda node: model.plan.homes[node].written).stage == "carry"


def test_compiling_for_bfloat16_mends_what_the_cast_breaks():
    assert precision.rounded_scores("lookahead")[precision.ASKED] < precision.SUMS
    assert precision.compiled_score() == precision.SUMS


def test_registers_show_the_activations_and_so_any_damage():
    model = damaged(catalog.load("ripple", 3, "+"), Force("carry into the tens", 0))
    traced = trace(model, model.ask("478+365"))
    layer = model.plan.homes[model.plan.graph.by_name["carry into the tens"]].layer
    drawn = registers(model.plan, traced.residual[:, traced.writing_positions[0]], layer)
    assert "<dt>carry into the tens</dt><dd>0</dd>" in drawn
    assert "<dt>ones digit</dt><dd>3</dd>" in drawn


def test_doubling_the_swaps_costs_one_program_a_layer_and_the_other_none():
    lesson = all_lessons()["cups"]
    assert lesson.outcome().choice == "A few more" and "not proved" in lesson.outcome().explanation
    for name, extra in (("cups-layers", 1), ("cups-tokens", 0)):
        depths = [cost_of(catalog.program(name), 2**n).total.layers for n in range(4, 10)]
        assert {b - a for a, b in pairwise(depths)} == {extra}


def test_the_cups_are_drawn_as_real_swaps_leave_them():
    def after(swaps):
        row = list("ABCDE")
        for a, b in swaps:
            row[a - 1], row[b - 1] = row[b - 1], row[a - 1]
        return "".join(row)

    random = Random(0)
    for count in (1, 3, 8):
        swaps = [random.sample(range(1, 6), 2) for _ in range(count)]
        typed = " ".join(f"{a}{b}" for a, b in swaps)
        written = rows_written(models.run(cups.IN_TOKENS, typed))
        held = rows_by_layer(models.run(cups.IN_LAYERS, typed))
        drawn = [re.findall('aria-label="(.*?)"', html) for html in (written, held)]
        assert drawn[0] == [after(swaps[:n]) for n in range(count + 1)]
        assert drawn[1] == [after(swaps[-n:]) for n in (2, 4, 8, 8)]


def test_the_guide_fills_two_hours_and_its_links_exist():
    for hour in GUIDE.split("## The second hour"):
        spans = [tuple(map(int, span)) for span in re.findall(r"^\| (\d+)–(\d+) ", hour, re.M)]
        assert [0, *(end for _, end in spans)] == [*(start for start, _ in spans), 60]
    links = [urlsplit(link) for link in re.findall(r"\]\((http://localhost\S+?)\)", GUIDE)]
    assert {link.path[1:] for link in links} <= PAGES | {""}
    named = {name for link in links for name in parse_qs(link.query).get("lesson", [])}
    assert set(EXPLAINED) <= named <= set(all_lessons())


def test_the_answers_in_the_guide():
    four = [catalog.calculator(name) for name in ("ripple", "lookahead", "scratchpad", "lookup")]
    reaches = [reach(calculator, Budget(12, 10**6, 20)) for calculator in four]
    assert [[*r.lacking] for r in reaches] == [["layers"], ["tokens"], ["tokens"], ["parameters"]]
    assert sizes("lookahead", 12, "+").parameters < sizes("ripple", 12, "+").parameters
    computed = [
        [sizes("ripple", digits).layers for digits in (4, 6, 8, 20)],
        [found.size for found in reaches],
        [four[3].problems(digits, "+-*").size for digits in (2, 4)],
        [catalog.load("scratchpad", 2).ask("99*99").written],
        [sizes("scratchpad", 12).layers]
        + [sizes(name, 12).sequential_steps for name in ("scratchpad", "lookahead", "ripple")],
        [tokens.with_first_carry(7).answer],
        [cost_of(four[0], 3, "+-*").stages["padding"].nonzero_parameters],
        [sizes(name, 12, "+").layers for name in ("ripple", "lookahead")],
        [cost_of(catalog.program("cups-layers"), n).total.layers for n in (32, 64, 128, 512)],
    ]
    answers = re.split(r"^\d+\. ", GUIDE.split("## Answers")[1].split("\n## ")[0], flags=re.M)[1:]
    printed = [re.findall(r"\*\*(.+?)\*\*", answer.replace(",", "")) for answer in answers]
    assert printed == [list(map(str, numbers)) for numbers in computed]
