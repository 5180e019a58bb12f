"""The computation graph: a lane for each stage, with the layers running from left to right.

networkx holds the graph and pyvis turns it into what its drawing library takes. Positions come
from the plan, so there is no physics. Expanding and selecting happen in the browser.
"""

from dataclasses import asdict
from functools import cache
from importlib.resources import files
from statistics import fmean
from typing import TYPE_CHECKING, Any

from explorer.compiler.graph import Node
from explorer.compiler.plan import Plan
from explorer.figures.inside.source_listing import listings
from explorer.figures.offline import UNPACK, WEB, Page, offline_page, packed
from explorer.figures.palette import stage_colour

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace

_PARTS = ("graph_wires.js", "graph_panels.js", "graph.js")
SCRIPT = UNPACK + "".join((WEB / part).read_text(encoding="utf-8") for part in _PARTS)
STYLE = (WEB / "graph.css").read_text(encoding="utf-8")

_OPTIONS = {
    "physics": False,
    "autoResize": False,
    "layout": {"improvedLayout": False},
    "edges": {
        "smooth": {"type": "cubicBezier", "forceDirection": "horizontal", "roundness": 0.6},
    },
}


def graph_page(plan: Plan, trace: "Trace | None" = None, title: str = "Graph") -> Page:
    """A page that works offline. With a trace, its nodes show their values at any token."""
    data = graph_data(plan) | {"trace": trace and trace_data(plan, trace)}
    return offline_page(title, STYLE, drawing_library() + SCRIPT, data)


@cache
def drawing_library() -> str:
    """vis-network, as pyvis ships it. The event tells a graph that got there first to draw."""
    script = (files("pyvis") / "lib/vis-9.1.2/vis-network.min.js").read_text(encoding="utf-8")
    code = script.partition("//# sourceMappingURL")[0]
    return f"{code}\ndispatchEvent(new Event('vis-network-loaded'));\n"


def graph_data(plan: Plan) -> dict[str, Any]:
    """What `graph.js` is given, apart from the trace. A node's id is its place in the graph."""
    import networkx as nx
    from pyvis.network import Network  # it imports IPython, and a refusal should be instant

    graph, sources = plan.graph, listings(plan.graph)
    ids = {node: index for index, node in enumerate(graph.nodes)}
    file_ids = {file: index for index, file in enumerate(sources)}
    network = Network(directed=True)
    for node, index in ids.items():
        home = plan.homes[node]
        network.add_node(
            index,
            node.name,
            color=stage_colour(node.stage),
            stage=node.stage,
            formula=node.formula,
            range=(node.low, node.high),
            slot=home.written,
            lastRead=home.last_read,
            column=home.column,
            kind=node.kind,
            cost=_cost(plan, node),
            source=[(file_ids[file], line) for file, line in node.source if file in sources],
        )
    for source, reader in nx.DiGraph(graph.readers).edges:
        network.add_edge(ids[source], ids[reader])
    return {
        "nodes": network.nodes,
        "edges": network.edges,
        "options": _OPTIONS,
        "layers": len(plan.layers),
        "stages": [
            {"name": stage, "colour": stage_colour(stage)} for stage in stages_in_order(plan)
        ],
        "criticalPath": [ids[node] for node in plan.critical_path],
        "files": [asdict(listing) for listing in sources.values()],
    }


def trace_data(plan: Plan, trace: "Trace") -> dict[str, Any]:
    """Every node at every token."""
    return {
        "tokens": trace.tokens,
        "promptLength": trace.prompt_length,
        "vocabulary": plan.graph.vocabulary.tokens,
        "values": packed([trace[node.name] for node in plan.graph.nodes]),
    }


def _cost(plan: Plan, node: Node) -> str:
    """The neurons or heads that write the node. It may share them with others."""
    if node.kind == "embedding":
        return ""
    layer = plan.layers[plan.homes[node].layer - 1]
    if node.kind == "mlp":
        noun, parts = "neuron", [(block.neurons.size, block.writes) for block in layer.blocks]
    else:
        noun = "head"
        parts = [(1, [w for _, writes in head.channels for w in writes]) for head in layer.heads]
    count = sum(size for size, writes in parts if any(write.node is node for write in writes))
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def stages_in_order(plan: Plan) -> list[str]:
    """Stages by when their work is done, so that the wires run down the page."""

    def when(stage: str) -> tuple[bool, float]:
        slots = [plan.homes[node].written for node in plan.graph.nodes if node.stage == stage]
        return stage == plan.graph.output.stage, fmean(slots)

    return sorted(plan.graph.stages, key=when)
