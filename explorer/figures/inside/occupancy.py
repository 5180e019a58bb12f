"""Each layer's neurons and heads: those at work, by stage, and those that only pad it out."""

from collections import Counter, defaultdict

import plotly.graph_objects as go
from plotly.subplots import make_subplots

from explorer.colours import GREY
from explorer.compiler.graph import Node
from explorer.compiler.plan import Plan
from explorer.figures.framing import as_text, framed
from explorer.figures.inside.layer_charts import FREE, HEIGHT, tick_step
from explorer.figures.palette import stage_colour

MOST_NAMED = 5


def occupancy(plan: Plan) -> go.Figure:
    neurons: list[Counter[Node]] = [Counter() for _ in plan.layers]
    for owners, layer in zip(neurons, plan.layers, strict=True):
        for block in layer.blocks:
            owners[block.owner] += block.neurons.size
    heads = [Counter(head.owner for head in layer.heads) for layer in plan.layers]

    figure = make_subplots(2, 1, shared_xaxes=True, row_heights=(3, 2), vertical_spacing=0.05)
    listed = set()
    rows = (("MLP neurons", neurons, plan.mlp_width), ("attention heads", heads, plan.heads))
    for row, (noun, used, width) in enumerate(rows, 1):
        for bar in _stack(plan, noun, used, width):
            figure.add_trace(bar.update(showlegend=bar.name not in listed), row, 1)
            listed.add(bar.name)
        whole = {"dtick": 1} if width < 8 else {}
        figure.update_yaxes(title=noun, range=(0, width), showgrid=False, row=row, **whole)
    figure.update_xaxes(title="layer", dtick=tick_step(len(plan.layers)), row=2)
    return framed(figure, HEIGHT).update_layout(barmode="stack", bargap=0.12)


def _stack(plan: Plan, noun: str, used: list[Counter[Node]], width: int) -> list[go.Bar]:
    by_stage: defaultdict[str, defaultdict[int, Counter[Node]]]
    by_stage = defaultdict(lambda: defaultdict(Counter))
    for layer, owners in enumerate(used, 1):
        for node, count in owners.items():
            by_stage[node.stage][layer][node] = count
    bars = [
        go.Bar(
            name=as_text(stage),
            legendgroup=stage,
            legendrank=plan.graph.stages.index(stage),
            x=list(layers),
            y=[owners.total() for owners in layers.values()],
            marker={"color": stage_colour(stage), "line_width": 0},
            hovertext=[_owners(owners) for owners in layers.values()],
            hovertemplate=f"<b>layer %{{x}}, {noun}: %{{y:,}}</b><br>%{{hovertext}}",
        )
        for stage, layers in by_stage.items()
    ]
    unused = go.Bar(
        name="unused",
        legendgroup="unused",
        x=list(range(1, len(used) + 1)),
        y=[width - owners.total() for owners in used],
        marker={"color": FREE, "line": {"color": GREY, "width": 0.3}},
        hovertemplate=f"layer %{{x}}, {noun}: %{{y:,}} of {width:,}",
    )
    return [*bars, unused]


def _owners(owners: Counter[Node]) -> str:
    lines = [f"{n:,} for {as_text(node.name)}" for node, n in owners.most_common(MOST_NAMED)]
    others = len(owners) - MOST_NAMED
    return "<br>".join([*lines, f"the rest for {others} more"] if others > 0 else lines)
