"""Any figure of one trace, as a file's text that also draws itself in a notebook."""

from typing import cast

from explorer import catalog
from explorer.figures.carry.any_story import story_for
from explorer.figures.carry.paper_svg import paper_svg
from explorer.figures.carry.player import player_page
from explorer.figures.carry.story import PaperStory
from explorer.figures.framing import chart_page
from explorer.figures.graph_page import graph_page
from explorer.figures.graph_svg import graph_svg
from explorer.figures.inside.allocation import allocation_map
from explorer.figures.inside.machine import machine_page, machine_svg
from explorer.figures.inside.matrices import MATRICES, matrix_figure, named_matrix
from explorer.figures.inside.next_token import attention_table, leading_logits
from explorer.figures.inside.occupancy import occupancy
from explorer.figures.kinds import check_figure
from explorer.figures.offline import Page
from explorer.figures.panels import panels_page
from explorer.figures.svg import Svg
from explorer.refusal import Refusal
from explorer.runtime.compiled import CompiledModel
from explorer.runtime.patching import near_miss
from explorer.runtime.trace import Trace, attention_at
from explorer.training.probes import fit_probes


def figure(
    kind: str,
    traced: Trace,
    svg: bool = False,
    *,
    why: int | None = None,
    node: str | None = None,
    donor: str | None = None,
    expand: bool = False,
    layer: int | None = None,
    matrix: str | None = None,
) -> Page | Svg:
    """`why` counts the written tokens from 1. `node` is followed at the token that chooses it."""
    model, compiled = traced.model, cast(CompiledModel, traced.model)
    has_plan = isinstance(model, CompiledModel)
    options = {"donor": donor, "expand": expand, "layer": layer, "matrix": matrix}
    check_figure(kind, svg, has_plan, why=why, node=node, **options)
    if why is not None and not 1 <= why <= len(traced.written):
        raise Refusal(f"The model wrote {len(traced.written):,} tokens; --why takes 1 to that.")
    position = traced.writing_positions[(why or 1) - 1]
    match kind:
        case "inside" | "patching":
            other = None
            if kind == "patching":
                other = near_miss(traced) if donor is None else model.domain.read(donor)
            chosen = {"why": position} if why else {}
            if node is not None:
                chosen |= {"token": position, "node": model.map.nodes.index(model.map.node(node))}
            return (machine_svg if svg else machine_page)(traced, other, **chosen)
        case "carry":
            story = _story(traced)
            if svg and not story.rows:
                raise Refusal(f"{model.name} works in lines, which come only as HTML; draw inside.")
            return paper_svg(story) if svg else player_page([story])
        case "graph":
            title = f"The graph of {model.name}"
            if svg:
                return graph_svg(compiled.plan, title, expand)
            return graph_page(compiled.plan, traced, title)
        case "allocation":
            return chart_page(allocation_map(compiled.plan))
        case "activations":
            return chart_page(allocation_map(compiled.plan, traced.residual[:, position]))
        case "occupancy":
            return chart_page(occupancy(compiled.plan))
        case "weights":
            return _weights(compiled, 1 if layer is None else layer, matrix or "gate")
    heads = attention_table(
        traced, compiled.plan if has_plan else None, attention_at(traced, position)
    )
    return panels_page("The next token", [heads, leading_logits(traced, position)])


def _story(traced: Trace) -> PaperStory:
    model = traced.model
    if model.has_map and not isinstance(model, CompiledModel):
        raise Refusal("The carry figure needs a calculator by its name, or a trained adder.")
    if model.has_map and not catalog.entry(model.name).has_paper:
        raise Refusal(f"{model.name} is not a calculator, so it has no paper; draw inside instead.")
    return story_for(traced, lambda: fit_probes(model))


def _weights(model: CompiledModel, layer: int, name: str) -> Page:
    if name not in MATRICES or not 1 <= layer <= len(model.plan.layers):
        raise Refusal(
            f"Choose a --layer from 1 to {len(model.plan.layers)}, and a --matrix of "
            f"{', '.join(MATRICES)}."
        )
    if not (matrix := named_matrix(model, layer, name)).rows:
        raise Refusal(f"Every weight in the {name} matrix of layer {layer} is 0; choose another.")
    return chart_page(matrix_figure(matrix))
