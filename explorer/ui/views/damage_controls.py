"""The widgets that choose how to break a model. Import this only once torch has loaded."""

from collections.abc import Callable
from textwrap import shorten

import streamlit as st

from explorer.compiler import Node
from explorer.compiler.plan import Plan
from explorer.figures.inside.next_token import named_heads
from explorer.refusal import Refusal
from explorer.runtime.intervene import CastToBfloat16, Force, Noise, SilenceHead, SilenceStage
from explorer.runtime.trace import Trace
from explorer.ui.backend.damage import Damage, EditToken
from explorer.ui.shell import linked

NOISE_SIZES = (1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.03, 0.1, 0.3, 0.5, 1.0)
LONGEST_JOB = 110

Chosen = tuple[Damage, str]  # and a sentence that says what to notice


def choose_damage(traced: Trace, plan: Plan | None, to_text: bool = True) -> Chosen:
    """Offers only the kinds of damage that this model can take; `to_text` too, if asked."""
    kinds: dict[str, Callable[[], Chosen]] = {}
    if plan and (carries := [node for node in plan.graph.nodes if node.role == "carry"]):
        kinds["Force a carry"] = lambda: _force(traced, carries)
    kinds["Silence a head"] = lambda: _silence_head(traced, plan)
    if plan:
        kinds["Silence a stage"] = lambda: _silence_stage(plan)
    if plan and to_text:
        kinds["Edit a written token"] = lambda: _edit_token(traced)
    kinds["Add noise"] = lambda: _noise(compiled=plan is not None)
    kinds["Cast to bfloat16"] = _cast
    return kinds[linked.choice(st.selectbox, "Damage", "damage", kinds, filter_mode=None)]()


def _force(traced: Trace, carries: list[Node]) -> Chosen:
    nodes = {node.name: node for node in sorted(carries, key=lambda node: node.place or 0)}
    with st.container(horizontal=True, wrap=False):
        node = nodes[linked.choice(st.selectbox, "Carry", "carry", nodes, width="stretch")]
        held = traced[node.name][traced.writing_positions[0]]
        other = next((v for v in (0, 1, -1) if v != held and node.low <= v <= node.high), node.low)
        label = f"To ({node.low} to {node.high})".replace("-", "−")
        value = linked.number(label, "value", node.low, node.high, other, node.name, width=130)
    return Force(node.name, value), (
        f"‹{node.name}› now holds {value} whatever the problem. Later steps trust it."
    )


def _silence_head(traced: Trace, plan: Plan | None) -> Chosen:
    jobs = {(head.layer, head.head): head.job for head in named_heads(traced, plan)}
    layer, head = linked.choice(
        st.selectbox,
        "Head",
        "head",
        jobs,
        spell=lambda at: f"{at[0]}.{at[1]}",
        format_func=lambda at: f"{at[0]}.{at[1]} {shorten(jobs[at], LONGEST_JOB)}",
    )
    job = f", which {shorten(jobs[layer, head], LONGEST_JOB)}," if plan else ""
    return SilenceHead(layer, head), f"Head {head} of layer {layer}{job} now writes nothing."


def _silence_stage(plan: Plan) -> Chosen:
    stages = plan.graph.stages
    default = "carry" if "carry" in stages else stages[len(stages) // 2]
    stage = linked.choice(st.selectbox, "Stage", "stage", stages, default)
    return SilenceStage(stage), f"Every node of the stage “{stage}” now holds 0."


def _edit_token(traced: Trace) -> Chosen:
    vocabulary = traced.model.vocabulary
    written = vocabulary.pattern.findall(traced.attempt.written)
    if not written:
        raise Refusal("The model wrote nothing that could be edited; try another problem.")
    first_carry = next((place for place, token in enumerate(written) if token.startswith("[")), 0)
    with st.container(horizontal=True, wrap=False):
        index = linked.choice(
            st.selectbox,
            "Token",
            "edit",
            range(len(written)),
            first_carry,
            lambda at: f"no. {at + 1}: {written[at]}",
            lambda at: str(at + 1),
        )
        old = written[index]
        likely = ("[0]", "[1]") if old.startswith("[") else ("0", "1")
        others = [token for token in vocabulary.symbols if token != old]
        default = next((token for token in likely if token in others), None)
        token = linked.choice(st.selectbox, "Becomes", "becomes", others, default)
    return EditToken(index, token), (
        f"Token {index + 1} is changed from {old} to {token}, and the model writes on. Later "
        "digits go wrong only if it reads that token back."
    )


def _noise(compiled: bool) -> Chosen:
    default, written = 1e-3 if compiled else 0.5, "{:g}".format
    size = linked.choice(
        st.select_slider, "Size of the noise", "noise", NOISE_SIZES, default, written, written
    )
    return Noise(size), (
        f"Each weight in the layers is multiplied by 1 + {size:g} × a standard normal number. "
        "Slide down to find how much it can stand."
    )


def _cast() -> Chosen:
    return CastToBfloat16(), (
        "bfloat16 keeps 8 significant bits, so whole numbers over 256 begin to round. "
        "Wider problems hold larger numbers."
    )
