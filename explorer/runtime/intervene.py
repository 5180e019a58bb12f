"""Breaks a model on purpose. Each intervention edits the weights of a private copy."""

from dataclasses import dataclass, replace
from typing import TypeAlias, TypeVar

import torch

from explorer.compiler.emit import GAIN, row_reading
from explorer.compiler.graph import Node
from explorer.compiler.plan import Plan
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
    def edit(self, name: str) -> torch.Tensor:
        """A matrix that is safe to change: the original is shared with other visitors."""
        key = f"model.{name}.weight"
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
    written = model.vocabulary.encode(attempt.written)
    if not 0 <= index < len(written) or token not in model.vocabulary.symbols:
        raise Refusal("Choose a token that the model wrote, and one that it knows to replace it.")
    text = model.vocabulary.decode(written[:index]) + token
    if tokens_left := model.max_new_tokens - index - 1:
        going_on = attempt.question._replace(prompt=attempt.question.prompt + text)
        text += replace(model, max_new_tokens=tokens_left).attempt([going_on])[0].written
    return Attempt(attempt.question, text, model.domain.answer(text))


def _apply(intervention: Intervention, model: Model, weights: _Weights) -> None:
    config = model.llama.config
    match intervention:
        case SilenceHead(layer, head):
            if not (
                1 <= layer <= config.num_hidden_layers and 0 <= head < config.num_attention_heads
            ):
                raise Refusal(f"{model.name} has no head {head} in layer {layer}.")
            channels = slice(head * config.head_dim, (head + 1) * config.head_dim)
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
            _pin(plan, weights, plan.graph.by_name[name], value)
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
        if value:
            raise Refusal(f"{node} is copied from another token; edit that token instead.")
        weights.edit(f"{prefix}.self_attn.o_proj")[home.column] = 0
        return
    mover = next(block for block in layer.blocks if block.moves and block.owner is node)
    assert isinstance(mover.neurons, Curve)
    clearing = mover.neurons.factor - node.definition.linear_part()
    up = torch.from_numpy(row_reading(plan, clearing + value))
    weights.edit(f"{prefix}.mlp.up_proj")[mover.start] = up
    down = weights.edit(f"{prefix}.mlp.down_proj")
    down[home.column] = 0
    down[home.column, mover.start] = 1 / GAIN


def _plan_of(model: Model) -> Plan:
    if not isinstance(model, CompiledModel):
        raise Refusal(f"{model.name} was not compiled here, so it has no named stages or nodes.")
    return model.plan
