"""The computation graph, for slides."""

from collections.abc import Iterable
from itertools import pairwise
from textwrap import shorten

from explorer.compiler.graph import Node
from explorer.compiler.plan import Plan
from explorer.figures.graph_page import stages_in_order
from explorer.figures.palette import stage_colour
from explorer.figures.svg import Svg, svg

TOP, ACROSS, LETTER = 72, 680, 8  # pixels
LONGEST_LABEL = 48


def graph_svg(plan: Plan, title: str, expanded: bool = False) -> Svg:
    """A row for each stage or, if `expanded`, for each node as well."""
    down, slots = 20 if expanded else 46, 2 * len(plan.layers) + 1
    rows: list[tuple[str, float, str, bool]] = []
    y_of: dict[Node, float] = {}

    def add_row(label: str, stage: str, is_stage: bool) -> None:
        y = TOP + down * (len(rows) + 0.5)
        rows.append(
            (shorten(label, LONGEST_LABEL, placeholder="…"), y, stage_colour(stage), is_stage)
        )

    for stage in stages_in_order(plan):
        add_row(stage, stage, is_stage=True)
        nodes = [node for node in plan.graph.nodes if node.stage == stage]
        for node in sorted(nodes, key=lambda node: plan.homes[node].written):
            if expanded:
                add_row(node.name, stage, is_stage=False)
            y_of[node] = rows[-1][1]
    left, step = 70 + LETTER * max(len(row[0]) for row in rows), max(12, ACROSS // slots)
    places = {node: (left + step * plan.homes[node].written, y) for node, y in y_of.items()}

    def wires(pairs: Iterable[tuple[Node, Node]]) -> str:
        ends = dict.fromkeys((places[source], places[reader]) for source, reader in pairs)
        return "".join(
            f"M{a} {b}C{(a + c) / 2} {b} {(a + c) / 2} {d} {c} {d}" for (a, b), (c, d) in ends
        )

    bottom, layers = TOP + down * len(rows), range(1, len(plan.layers) + 1)
    return svg(
        "graph",
        title=title,
        footer="■ embedding · ◆ attention · ● MLP · The thick line is the longest chain.",
        rows=rows,
        layers=[(layer, left + step * (2 * layer - 0.5), 2 * step) for layer in layers],
        numbered_every=1 if step >= 14 else 2,
        wires=wires((source, node) for node in plan.graph.nodes for source in node.inputs),
        critical=wires(pairwise(plan.critical_path)),
        marks={at: {"kind": n.kind, "colour": stage_colour(n.stage)} for n, at in places.items()},
        width=left + step * slots + 20,
        height=bottom + 48,
        left=left,
        top=TOP,
        bottom=bottom,
        down=down,
    )
