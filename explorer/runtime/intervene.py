"""Breaks a model on purpose. Each intervention edits the weights of a private copy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias, TypeVar, cast

import torch

from explorer.compiler.shape import layer_of
from explorer.problems.domain import Attempt
from explorer.refusal import Refusal
from explorer.runtime.compiled import assemble
from explorer.runtime.model import Model
from explorer.runtime.model_map import MappedNode

AnyModel = TypeVar("AnyModel", bound=Model)


@dataclass(frozen=True)
class SilenceHead:
    layer: int  # from 1
    head: int  # from 0

    def __str__(self) -> str:
        return f"head {self.head} of layer {self.layer} silenced"


@dataclass(frozen=True)
class SilenceStage:
    """Every node of the stage becomes 0."""

    stage: str

    def __str__(self) -> str:
        return f"stage ‹{self.stage}› silenced"


@dataclass(frozen=True)
class Force:
    """The node holds this value at every token."""

    node: str
    value: int

    def __str__(self) -> str:
        return f"‹{self.node}› forced to {self.value}"


@dataclass(frozen=True)
class Noise:
    """Each weight of the layers' matrices is multiplied by 1 + `size`·(a standard normal)."""

    size: float
    seed: int = 0

    def __str__(self) -> str:
        return f"noise of {self.size:g}, seed {self.seed}"


@dataclass(frozen=True)
class CastToBfloat16:
    def __str__(self) -> str:
        return "rounded to bfloat16"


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
    damage = (*model.damage, *map(str, interventions))
    return replace(model, llama=assemble(model.llama.config, weights), damage=damage)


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
            nodes = [node for node in model.map.nodes if node.stage == stage]
            if not nodes:
                raise Refusal(f"{model.name} has no stage called {stage}.")
            for node in nodes:
                if node.name != model.map.one:
                    _pin(model, weights, node, 0)
        case Force(name, value):
            node = model.map.node(name)
            if not node.low <= value <= node.high:
                raise Refusal(f"‹{name}› runs from {node.low} to {node.high}; choose one of those.")
            _pin(model, weights, node, value)
        case Noise(size, seed):
            random = torch.Generator().manual_seed(seed)
            for name, weight in weights.items():
                if "_proj" in name:
                    factors = 1 + size * torch.randn(weight.shape, generator=random)
                    weights[name] = (weight * factors).to(weight.dtype)
        case CastToBfloat16():
            weights.update({name: weight.bfloat16() for name, weight in weights.items()})


def _pin(model: Model, weights: _Weights, node: MappedNode, value: int) -> None:
    """Rewrite only what writes the node. Its column is still cleared, before and after."""
    one, layer = model.map.node(model.map.one).column, layer_of(node.written)
    prefix = f"layers.{layer - 1}"
    if not node.written:
        weights.edit("embed_tokens")[:, node.column] = value
    elif node.written % 2:
        out = weights.edit(f"{prefix}.self_attn.o_proj")
        out[node.column] = 0
        if value:
            # Every token holds a 1, so a head can fetch it wherever it looks.
            channel, copied = _free_channel(model, node, out), f"{prefix}.self_attn.v_proj"
            weights.edit(copied)[channel] = 0
            weights.edit(copied)[channel, one] = 1
            out[node.column, channel] = value
    else:
        # Its set-up neuron is always open. It now adds the value, less whatever the column holds.
        mover = next(
            run.first
            for run in model.map.neurons
            if (run.layer, run.duty, run.writes) == (layer, "set up", [node.name])
        )
        gate, up, down = (weights.edit(f"{prefix}.mlp.{m}_proj") for m in ("gate", "up", "down"))
        kept = float(down[node.column, mover])
        gain = float(gate[mover, one]) * kept
        down[node.column], up[mover] = 0, 0
        down[node.column, mover] = kept
        up[mover, one], up[mover, node.column] = value / gain, -1 / gain


def _free_channel(model: Model, node: MappedNode, out: torch.Tensor) -> int:
    """A channel of a working head that writes no other node."""
    heads = sum(head.layer == layer_of(node.written) for head in model.map.heads)
    for channel in range(heads * cast(int, model.llama.config.head_dim)):
        if not out[:, channel].any():
            return channel
    raise Refusal(
        f"‹{node.name}› shares its attention with other nodes, so it can only be forced to 0."
    )
