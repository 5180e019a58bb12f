import zlib
from base64 import b64decode
from pathlib import Path

import numpy as np
import pytest

from explorer import catalog
from explorer.catalog.own_files import read_entry
from explorer.compiler.interpret import interpret
from explorer.figures.graph_page import graph_data, trace_data
from explorer.runtime.trace import trace

OWN_CALCULATOR = """
from explorer.calculators.calculator import Calculator
from explorer.calculators.reading import VOCABULARY, read_prompt
from explorer.calculators.writing import write_answer
from explorer.compiler import GraphBuilder

def ones_only(width, ops):
    g = GraphBuilder(VOCABULARY)
    prompt = read_prompt(g, width, ops)
    with g.stage("my stage"):
        total = prompt.left[0] + prompt.right[0]
        digit = g.let("my digit", total % 10)
    return write_answer(g, prompt, [digit])

CALCULATOR = Calculator("ones-only", ones_only, operators="+")
"""


@pytest.mark.parametrize("name", [program.name for program in catalog.programs()])
def test_every_wire_runs_forwards_and_every_node_has_its_line(name):
    plan = catalog.program(name).plan(2)
    data = graph_data(plan)
    nodes, wires = data["nodes"], {(edge["from"], edge["to"]) for edge in data["edges"]}
    assert {(nodes[a]["label"], nodes[b]["label"]) for a, b in wires} == {
        (source.name, node.name) for node in plan.graph.nodes for source in node.inputs
    }
    assert all(nodes[a]["slot"] < nodes[b]["slot"] for a, b in wires)
    assert data["files"][0]["name"] == Path(catalog.program(name).file).name
    assert not {"functools.py", "symbols.py"} & {file["name"] for file in data["files"]}
    assert len({stage["colour"] for stage in data["stages"]}) == len(data["stages"])
    for node in nodes[2:]:  # the first two are the builder's own
        file, line = node["source"][0]
        assert line in data["files"][file]["stages"]
        assert not node["cost"].startswith("0")


def test_the_values_sent_are_the_activations():
    model = catalog.load("scratchpad", 2, "+-*")
    graph, traced = model.plan.graph, trace(model, model.ask("78*65"))

    def sent():
        packed = b64decode(trace_data(model.plan, traced)["values"])
        rows = np.frombuffer(zlib.decompress(packed), "<f4").reshape(len(graph.nodes), -1)
        return {node.name: row.tolist() for node, row in zip(graph.nodes, rows, strict=True)}

    assert sent() == interpret(graph, [graph.vocabulary.ids[token] for token in traced.tokens])
    traced["carry to write"][3] = 0.5
    assert sent()["carry to write"][3] == 0.5


def test_a_readers_own_file_is_listed_first_in_its_stage_colours(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(OWN_CALCULATOR)
    data = graph_data(read_entry(str(file)).program.plan(1, "+"))
    own = data["files"][0]
    coloured = [own["lines"][n - 1] for n, stage in own["stages"].items() if stage == "my stage"]
    assert own["name"] == "mine.py"
    assert coloured == OWN_CALCULATOR.splitlines()[9:12]
    digit = next(node for node in data["nodes"] if node["label"] == "my digit")
    assert digit["source"] == [(0, 12)]
