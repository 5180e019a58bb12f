"""Breaks a model on purpose. Each intervention edits the weights of a private copy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias, TypeVar, cast

import torch

from explorer.compiler.emit import GAIN, row_reading
from explorer.compiler.graph import Node
from explorer.compiler.plan import Layer, Plan
from explorer.compiler.units import Curve
from explorer.problems.domain import Attempt
from explorer.refusal import Refusal
from explorer.runtime.compiled import CompiledModel, assemble
from explorer.runtime.model import Model

AnyModel = TypeVar("AnyModel", bound=Model)


@dataclass(frozen=True)
class SilenceHead:
    layer: int  # from 1
    head: int  # from 0


@dataclass(frozen=True)
class SilenceStage:
    """Every node of the stage becomes 0."""

    stage: str


@dataclass(frozen=True)
class Force:
    """The node holds this value at every token."""

    node: str
    value: int


@dataclass(frozen=True)
class Noise:
    """Each weight of the layers' matrices is multiplied by 1 + `size`·(a standard normal)."""

    size: float
    seed: int = 0


@dataclass(frozen=True)
class CastToBfloat16:
    pass


Intervention: TypeAlias = SilenceHead | SilenceStage | Force | Noise | CastToBfloat16


class _Weights(dict[str, torch.Tensor]):
    def __init__(self, shared: Mapping[str, torch.Tensor]) -> None:
        super().__init__(shared)
        self.shared = shared

    def edit(self, name: str) -> torch.Tensor:
        """A matrix that is safe to change: the original is shared with other visitors."""
        key = f"model.{name}.weight"
        if self[key] is self.shared[key]:
            self[key] = self[key].clone()
        return self[key]


def damaged(model: AnyModel, *interventions: Intervention) -> AnyModel:
    """A stock Llama again, so it can be asked, traced, verified and exported like any other."""
    weights = _Weights(model.llama.state_dict())
    for intervention in interventions:
        _apply(intervention, model, weights)
    return replace(model, llama=assemble(model.llama.config, weights))


def with_token_edited(model: Model, attempt: Attempt, index: int, token: str) -> Attempt:
    """Replace written token number `index`, and let the model write on from there."""
    if index >= len(model.vocabulary.encode(attempt.written)):
        raise Refusal(f"The model wrote no token number {index + 1}; choose an earlier one.")
    return each_with_token_edited(model, [attempt], index, token)[0]


def each_with_token_edited(
    model: Model, attempts: Sequence[Attempt], index: int, token: str
) -> list[Attempt]:
    """The same for a batch. An attempt that is too short to have such a token stays as it is."""
    vocabulary = model.vocabulary
    if index < 0 or token not in vocabulary.symbols:
        raise Refusal("Choose a token that the model wrote, and one that it knows to replace it.")
    texts = {
        place: vocabulary.decode(written[:index]) + token
        for place, attempt in enumerate(attempts)
        if index < len(written := vocabulary.encode(attempt.written))
    }
    if texts and (tokens_left := model.max_new_tokens - index - 1):
        questions = [attempts[place].question for place in texts]
        going_on = [
            question._replace(prompt=question.prompt + text, draft=None)
            for question, text in zip(questions, texts.values(), strict=True)
        ]
        rests = replace(model, max_new_tokens=tokens_left).attempt(going_on)
        for place, rest in zip(texts, rests, strict=True):
            texts[place] += rest.written
    edited = list(attempts)
    for place, text in texts.items():
        edited[place] = Attempt(attempts[place].question, text, model.domain.answer(text))
    return edited


def _apply(intervention: Intervention, model: Model, weights: _Weights) -> None:
    config = model.llama.config
    match intervention:
        case SilenceHead(layer, head):
            if not (
                1 <= layer <= config.num_hidden_layers and 0 <= head < config.num_attention_heads
            ):
                raise Refusal(f"{model.name} has no head {head} in layer {layer}.")
            size = cast(int, config.head_dim)
            channels = slice(head * size, (head + 1) * size)
            weights.edit(f"layers.{layer - 1}.self_attn.o_proj")[:, channels] = 0
        case SilenceStage(stage):
            plan = _plan_of(model)
            if stage not in plan.graph.stages:
                raise Refusal(f"{model.name} has no stage called {stage}.")
            for node in plan.graph.nodes:
                if node.stage == stage and node is not plan.graph.one:
                    _pin(plan, weights, node, 0)
        case Force(name, value):
            plan = _plan_of(model)
            if name not in plan.graph.by_name:
                raise Refusal(f"{model.name} has no node called {name}.")
            node = plan.graph.by_name[name]
            if not node.low <= value <= node.high:
                raise Refusal(f"{node} runs from {node.low} to {node.high}; choose one of those.")
            _pin(plan, weights, node, value)
        case Noise(size, seed):
            random = torch.Generator().manual_seed(seed)
            for name, weight in weights.items():
                if "_proj" in name:
                    weights[name] = weight * (
                        1 + size * torch.randn(weight.shape, generator=random)
                    )
        case CastToBfloat16():
            weights.update({name: weight.bfloat16() for name, weight in weights.items()})


def _pin(plan: Plan, weights: _Weights, node: Node, value: int) -> None:
    """Rewrite only what writes the node. Its column is still cleared, before and after."""
    home = plan.homes[node]
    if node.kind == "embedding":
        weights.edit("embed_tokens")[:, home.column] = value
        return
    layer, prefix = plan.layers[home.layer - 1], f"layers.{home.layer - 1}"
    if node.kind == "attention":
        out = weights.edit(f"{prefix}.self_attn.o_proj")
        out[home.column] = 0
        if value:
            # Every token holds a 1, so a head can fetch it wherever it looks.
            channel = _free_channel(layer, node, plan.head_design.width)
            one = torch.from_numpy(row_reading(plan, plan.graph.one.value))
            weights.edit(f"{prefix}.self_attn.v_proj")[channel] = one
            out[home.column, channel] = value
        return
    mover = next(block for block in layer.blocks if block.duty == "set up" and block.owner is node)
    assert isinstance(mover.neurons, Curve)
    clearing = mover.neurons.factor - node.definition.linear_part()
    up = torch.from_numpy(row_reading(plan, clearing + value))
    weights.edit(f"{prefix}.mlp.up_proj")[mover.start] = up
    down = weights.edit(f"{prefix}.mlp.down_proj")
    down[home.column] = 0
    down[home.column, mover.start] = 1 / GAIN


def _free_channel(layer: Layer, node: Node, head_width: int) -> int:
    """A channel of a working head that writes no other node."""
    for number, head in enumerate(layer.heads):
        for place in range(head_width):
            writes = head.channels[place][1] if place < len(head.channels) else []
            if all(write.node is node for write in writes):
                return number * head_width + place
    raise Refusal(f"{node} shares its attention with other nodes, so it can only be forced to 0.")


def _plan_of(model: Model) -> Plan:
    if not isinstance(model, CompiledModel):
        raise Refusal(f"{model.name} was not compiled here, so it has no named stages or nodes.")
    return model.plan
