"""Every cell of every frame is held against a sum done on paper, and every caption against both."""

import re
import runpy
from random import Random

import pytest

from explorer import catalog
from explorer.calculators.calculator import Calculator
from explorer.figures.carry.compiled_story import compiled_story
from explorer.paths import APP
from explorer.problems.arithmetic.places import place
from explorer.problems.domain import Attempt
from explorer.runtime.trace import trace

WIDTHS = {
    "ripple": [(1, "+-*"), (4, "+-*"), (3, "*"), (7, "-"), (12, "+")],
    "lookahead": [(1, "+-*"), (1, "*"), (3, "+-*"), (6, "*"), (7, "+-"), (13, "+-*"), (18, "+")],
    "scratchpad": [(1, "+-*"), (3, "+"), (7, "+-*")],
    "lookup": [(1, "+-*")],
    "reversed-adder": [(1, "+"), (3, "+"), (12, "+")],
}
IN_16_BITS = [
    ("ripple", 3, "+-*", "bfloat16"),
    ("ripple", 12, "-*", "bfloat16"),
    ("lookahead", 4, "*", "bfloat16"),
    ("lookahead", 12, "+-*", "bfloat16"),
    ("lookahead", 7, "+-*", "float16"),
    ("scratchpad", 7, "+-*", "bfloat16"),
    ("lookup", 1, "+-*", "float16"),
    ("reversed-adder", 12, "+", "bfloat16"),
]
COLUMNS = 40
SIGNALS = {1: "gen", 0: "prop", -1: "stop"}


def digits_of(number):
    return [number // 10**i % 10 for i in range(COLUMNS)]


def on_paper(a, operator, b, hops):
    """Each row, ones first. `hops` says how far each round of carry-save hands."""
    rows, top, bottom = {}, digits_of(max(a, b)), digits_of(min(a, b))
    if operator == "*":
        totals = [sum(top[i] * bottom[k - i] for i in range(k + 1)) for k in range(COLUMNS)]
        rows["product"] = totals
        for number, hop in enumerate(hops, 1):
            kept = [total % 10**hop for total in totals]
            handed = [0] * hop + [total // 10**hop for total in totals[:-hop]]
            totals = [x + y for x, y in zip(kept, handed, strict=True)]
            rows |= {f"kept {number}": kept, f"handed {number}": handed, f"saved {number}": totals}
    else:
        totals = [x + y if operator == "+" else x - y for x, y in zip(top, bottom, strict=True)]
    carries = [0]
    for total in totals:
        carries.append((total + carries[-1]) // 10)
    beyond = [-total if operator == "-" else total - 9 for total in totals]
    return rows | {
        "total": totals,
        "signal": [SIGNALS[(x > 0) - (x < 0)] for x in beyond],
        "carry": carries,
        "digit": digits_of(abs({"+": a + b, "-": a - b, "*": a * b}[operator])),
    }


def read(paper, row):
    """A row as the number that it stands for."""
    cells = {c: text for (r, c), text in paper.items() if r == row and text not in ("", "−")}
    value = sum(int(text.replace("−", "-")) * 10**column for column, text in cells.items())
    return -value if "−" in [text for (r, _), text in paper.items() if r == row] else value


def problems(width, ops, seed):
    random, nines = Random(seed), 10**width - 1
    for operator in ops:
        pairs = [(nines, nines), (nines, 1), (1, 10 ** (width - 1)), (0, 0)]
        for _ in range(3):
            pairs.append([random.randrange(10 ** random.randint(1, width)) for _ in "ab"])
        pairs.append([random.randint(nines // 10, nines) for _ in "ab"])
        yield from ((a, operator, b) for a, b in pairs)


def stories(calculator, width, ops, precision="float32"):
    settings = {"digits": width, "ops": ops, "precision": precision}
    model = catalog.choose_program(calculator, catalog.MEMORY_CAP, **settings).load()
    for a, operator, b in problems(width, ops, seed=width):
        question = model.domain.read(f"{a}{operator}{b}")
        written = question.draft.removesuffix("</s>")  # which spares the generating
        traced = trace(model, Attempt(question, written, model.domain.answer(written)))
        chosen = traced.logits[traced.prompt_length - 1 :].argmax(-1)
        assert model.vocabulary.decode(chosen) == question.draft
        yield a, operator, b, compiled_story(traced, model.plan, calculator.narration)


def check_frames(story, a, operator, b, hops):
    rows = on_paper(a, operator, b, hops)
    # The player shows the operands faintly before they are fetched.
    cells = [cell for step in story.steps if not step.note for cell in step.cells]
    paper = {(row, column): text for row, column, text in cells if row in ("left", "right")}
    assert (read(paper, "left"), read(paper, "right")) == (a, b)
    for step in story.steps:
        paper |= {(row, column): text for row, column, text in step.cells}
        for row, column, text in step.cells:
            assert row in story.rows
            if row not in ("left", "right") and text != "−":
                assert text == str(rows[row][column]).replace("-", "−"), (row, column)
        assert sorted([read(paper, "left"), read(paper, "right")]) == sorted([a, b])
        if operator == "-" and any(row == "total" for row, _ in paper):
            assert read(paper, "left") >= read(paper, "right")
        check_caption(step, rows, operator)

    upper, lower = read(paper, "left"), read(paper, "right")
    result = {"+": upper + lower, "-": upper - lower, "*": upper * lower}[operator]
    for row in story.rows:
        if row.split()[0] in ("product", "saved", "total", "digit"):
            assert read(paper, row) == result, row
    assert (upper, lower) == (a, b) or any("swapped" in step.note for step in story.steps)
    return paper


def check_caption(step, rows, operator):
    caption, kinds = step.caption, {cell.kind for cell in step.cells if cell.text != "−"}
    columns = {cell.column for cell in step.cells}
    column_of = {place(column): column for column in range(COLUMNS)}
    named = {column_of[word] for word in re.findall(r"[Tt]he (\w+)", caption) if word in column_of}
    about = {
        "fetches|change places": {"left", "right"},
        "are added|taken from": {"product", "total"},
        "Carry-save": {"kept", "handed", "saved", "total"},
        "The signal": {"signal"},
        "enters|bracket back|compares": {"carry"},
        " hold ": {"digit", "carry"},
        "digit of|its digit|One neuron": {"digit"},
    }
    if kinds and "works out" not in caption:
        assert any(re.search(words, caption) and kinds <= it for words, it in about.items())
    if operator == "-":
        assert "carry" not in caption.lower()
    if told := re.search(r"(\w+) hand (\d+) to the (\w+)", caption):
        assert (f"handed {caption[18]}", column_of[told[3]], told[2]) in step.cells
        assert column_of[told[3]] - column_of[told[1]] == (2 if "two" in caption else 1)
    else:
        assert named <= columns
    if told := re.fullmatch(
        r"The (\w+) hold (\S+)(?: and .* (\d+))?: keep (\d) and (.*)\.", caption
    ):
        at, sign = column_of[told[1]], -1 if operator == "-" else 1
        passed = 0 if "nothing" in told[5] else int(told[5].split()[1])
        said = int(told[2].replace("−", "-")), sign * int(told[3] or 0), int(told[4]), sign * passed
        assert said == (*(rows[r][at] for r in ("total", "carry", "digit")), rows["carry"][at + 1])
    if "enters" in caption:
        assert caption.startswith("No") == all(cell.text == "0" for cell in step.cells)


def hops_of(width, precision):
    """The rounds that shrink the worst column, of `width` products of 81, to 18 or less."""
    worst, hops = 81 * width, []
    while worst > 18:
        hops.append(2 if worst > 300 and precision != "bfloat16" else 1)
        worst = 10 ** hops[-1] - 1 + worst // 10 ** hops[-1]
    return hops if width > 1 else [1]


def test_every_calculator_is_checked():
    assert set(WIDTHS) == {calculator.name for calculator in catalog.calculators()}


@pytest.mark.parametrize(
    ("name", "width", "ops", "precision"),
    [(name, *each, "float32") for name in WIDTHS for each in WIDTHS[name]] + IN_16_BITS,
)
def test_every_frame_agrees_with_paper(name, width, ops, precision):
    hops = hops_of(width, precision) if name == "lookahead" else []
    for a, operator, b, story in stories(catalog.calculator(name), width, ops, precision):
        paper = check_frames(story, a, operator, b, hops)
        assert not any("works out" in step.caption for step in story.steps)
        if name != "lookup":
            carries = on_paper(a, operator, b, hops)["carry"]
            assert all(("carry", i) in paper for i, carry in enumerate(carries) if carry)
        if operator == "*":
            assert [row for row in story.rows if "kept" in row][-1:] == [
                f"kept {len(hops)}" for _ in hops[:1]
            ]


@pytest.mark.parametrize("name", ["ripple", "scratchpad", "lookup"])
def test_a_copy_of_a_calculator_with_no_narration_is_still_true(name):
    original = catalog.calculator(name)
    copy = Calculator("mine", original.build, problems=original.problems)
    for a, operator, b, story in stories(copy, 1 if name == "lookup" else 3, "+-*"):
        check_frames(story, a, operator, b, [])


@pytest.mark.parametrize("width", [3, 4])
def test_the_tutorials_calculator_gets_a_true_picture(width, tmp_path):
    examples = re.findall(
        r"```python\n(.*?)```", (APP / "docs/calculators.md").read_text("utf-8"), re.S
    )
    (tmp_path / "pairs.py").write_text(next(code for code in examples if "CALCULATOR =" in code))
    pairs = runpy.run_path(str(tmp_path / "pairs.py"))["CALCULATOR"]
    for a, operator, b, story in stories(pairs, width, "+"):
        check_frames(story, a, operator, b, [])
        assert "digit" in story.rows and not any(" hold " in s.caption for s in story.steps)
