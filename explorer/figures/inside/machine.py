"""The picture of the whole machine: tokens across, layers up, down to one neuron.

Python sends what was measured: values, weights and attention. The scripts in `web/machine` work
out the sums, what a token depended on, and the drawing. Only the controls need a browser, so
the same code makes the SVG file.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.colours import BLUE, GREEN, GREY, ORANGE, PINK, PURPLE, SKY, TEAL, VERMILION
from explorer.figures.inside import wiring
from explorer.figures.offline import UNPACK, WEB, Page, offline_page, packed
from explorer.figures.palette import stage_colour
from explorer.figures.svg import Svg
from explorer.problems.domain import Question

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace

_PARTS = (
    *("markup", "machine", "sums", "why", "words", "strips", "layout"),
    *("draw", "draw_attention", "draw_values", "scene", "key", "panel", "sum_panel"),
)
_BROWSER_PARTS = ("controls", "mount")


def _source(parts: tuple[str, ...]) -> str:
    return "".join((WEB / "machine" / f"{part}.js").read_text(encoding="utf-8") for part in parts)


SCRIPT = UNPACK + _source(_PARTS + _BROWSER_PARTS)
STYLE = (WEB / "machine" / "machine.css").read_text(encoding="utf-8")

_HEAD_COLOURS = (BLUE, ORANGE, PURPLE, TEAL, PINK, SKY)  # where there are no stages to go by
# Of a head's attention. A compiled head may spread its own evenly over the longest text.
FAINTEST, FAINTEST_TRAINED = 1e-4, 1e-2
LONGEST_FORMULA = 160


def machine_data(traced: "Trace", donor: Question | None = None) -> dict[str, Any]:
    """With a `donor`, the picture is the map of where patching from it changes the answer."""
    model, config = traced.model, traced.model.llama.config
    neurons, heads = wiring.in_use(traced)
    data: dict[str, Any] = {
        "name": model.name,
        "damage": model.damage,
        "tokens": traced.tokens,
        "promptLength": traced.prompt_length,
        "written": traced.written,
        "vocabulary": model.vocabulary.tokens,
        "hidden": config.hidden_size,
        "neurons": neurons,
        "colours": {
            "now": SKY,
            "prompt": GREY,
            "written": GREEN,
            "changed": VERMILION,
        },
        "nodes": [],
        "heads": [
            {"layer": layer, "head": head, "colour": _HEAD_COLOURS[head % len(_HEAD_COLOURS)]}
            for layer, count in enumerate(heads, 1)
            for head in range(count)
        ],
        "arrays": wiring.attention_runs(traced, FAINTEST if model.has_map else FAINTEST_TRAINED),
    }
    if model.has_map:
        _add_names(data, traced)
    if donor:
        from explorer.runtime.patching import patch_map

        data["arrays"]["patched"] = patch_map(traced, donor)
        its_ids = model.vocabulary.encode_prompt(donor.prompt)
        data["donor"] = [model.vocabulary.tokens[token] for token in its_ids]
    return data


def _add_names(data: dict[str, Any], traced: "Trace") -> None:
    names, llama, cells = traced.model.map, traced.model.llama, wiring.cells_of(traced)
    ids = {node.name: index for index, node in enumerate(names.nodes)}
    fixed = {names.one, names.start}  # the same in every problem, as the position is
    for node in names.nodes:
        if node.written and fixed.issuperset(node.inputs):
            fixed.add(node.name)
    data["nodes"] = [
        {key: getattr(node, key) for key in ("name", "stage", "column", "low", "high")}
        | {"formula": _shortened(node.formula), "isFixed": node.name in fixed}
        | {"slot": node.written, "colour": stage_colour(node.stage)}
        | {"before": int(cells.holders[node.written - 1, node.column]) if node.written else -1}
        for node in names.nodes
    ]
    for head, mapped in zip(data["heads"], names.heads, strict=True):
        head |= {"looksAt": mapped.looks_at, "writes": [ids[name] for name in mapped.writes]}
        head["colour"] = stage_colour(names.node(mapped.writes[0]).stage)
    data |= {key: ids[getattr(names, key)] for key in ("one", "start", "output")}
    data["readout"] = [ids[name] for name in names.readout]
    data["scales"] = wiring.neuron_scales(traced)
    data["turns"] = llama.model.rotary_emb.inv_freq.tolist()  # radians a token, for each pair
    data["arrays"] |= {"values": cells.values} | wiring.weight_tables(traced, cells)


def _shortened(formula: str) -> str:
    return formula if len(formula) <= LONGEST_FORMULA else f"{formula[:LONGEST_FORMULA]}…"


def for_browser(data: dict[str, Any]) -> dict[str, Any]:
    """Its `options` may be given `chosen` (what it opens on), `small` (no side panel), `parts`
    (built up one part at a time) and `height` (to aim for, in pixels)."""
    arrays = {name: packed(array) for name, array in data["arrays"].items()}
    return data | {"arrays": arrays, "options": {}}


def machine_page(traced: "Trace", donor: Question | None = None, **chosen: int) -> Page:
    """A page that works offline. It opens on what is `chosen`: see `scene.js`."""
    title = f"Inside {traced.model.name}: {traced.attempt.question.text}"
    data = for_browser(machine_data(traced, donor)) | {"options": {"chosen": chosen}}
    return offline_page(title, STYLE, SCRIPT, data)


def machine_svg(traced: "Trace", donor: Question | None = None, **chosen: int) -> Svg:
    with scripts_on(machine_data(traced, donor)) as scripts:
        return Svg(scripts.call("((chosen) => slide(machine, chosen))", chosen))


@contextmanager
def scripts_on(data: dict[str, Any]) -> Iterator[Any]:
    """A JavaScript engine that holds the picture's scripts, and the data as `machine`."""
    from py_mini_racer import MiniRacer

    arrays = {name: np.ravel(array).tolist() for name, array in data["arrays"].items()}
    with MiniRacer() as engine:
        engine.eval(_source(_PARTS))
        engine.eval(f"const machine = new Machine({json.dumps(data | {'arrays': arrays})});")
        yield engine
