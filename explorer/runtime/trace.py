"""The real activations of a stock model, read by node name through the compiler's plan."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import DynamicCache, LlamaForCausalLM

from explorer.problems.domain import Attempt
from explorer.runtime.compiled import CompiledModel, assemble
from explorer.runtime.model import Model
from explorer.vocabulary import END

Floats: TypeAlias = NDArray[np.float32]


@dataclass(frozen=True)
class Trace:
    """One forward pass over a prompt and what the model wrote after it."""

    model: Model
    attempt: Attempt
    tokens: tuple[str, ...]  # all that the model read, from the start token on
    prompt_length: int  # so tokens[prompt_length - 1] is the one that writes first
    residual: Floats  # (slots, tokens, hidden): the embedding, then after each attention and MLP
    logits: Floats  # (tokens, vocabulary)

    def __getitem__(self, name: str) -> Floats:
        """A compiled model's node at each token, as it stands in the residual stream."""
        if not isinstance(self.model, CompiledModel):
            raise TypeError(f"{self.model.name} was not compiled, so its values have no names.")
        plan = self.model.plan
        home = plan.homes[plan.graph.by_name[name]]
        return self.residual[home.written, :, home.column]

    @property
    def writing_positions(self) -> range:
        """The tokens at which the model chooses a next one."""
        return range(self.prompt_length - 1, len(self.tokens))


def trace(model: Model, attempt: Attempt) -> Trace:
    ids = model.vocabulary.encode_prompt(attempt.question.prompt)
    prompt_length = len(ids)
    ids += model.vocabulary.encode(attempt.written + END)[: model.max_new_tokens][:-1]
    residual, logits = record(model.llama, ids)
    tokens = tuple(model.vocabulary.tokens[token] for token in ids)
    return Trace(model, attempt, tokens, prompt_length, residual, logits)


@torch.inference_mode()
def record(llama: LlamaForCausalLM, ids: Sequence[int]) -> tuple[Floats, Floats]:
    """(residual stream, logits). Each norm is handed the stream as the slot before left it."""
    twin = twin_of(llama)
    stream: list[torch.Tensor] = []
    for name, module in twin.named_modules():
        if name.endswith("norm"):
            module.register_forward_pre_hook(lambda _, inputs: stream.append(inputs[0][0]))
    logits = twin(torch.tensor([ids]), use_cache=False).logits[0]
    return torch.stack(stream).float().numpy(), logits.float().numpy()


@torch.inference_mode()
def attention_at(traced: Trace, position: int) -> Floats:
    """(layers, heads, position + 1): how one token spreads its attention."""
    twin, cache = twin_of(traced.model.llama), DynamicCache()
    ids = torch.tensor([[traced.model.vocabulary.ids[token] for token in traced.tokens]])
    if position:
        twin(ids[:, :position], cache=cache, logits_to_keep=1)
    twin.set_attn_implementation("eager")  # the fast kind never forms the weights
    attentions = twin(
        ids[:, position : position + 1], cache=cache, output_attentions=True
    ).attentions
    weights: Floats = torch.stack(attentions)[:, 0, :, 0].float().numpy()
    return weights


@torch.inference_mode()
def neuron_writes(traced: Trace, layer: int, position: int) -> Floats:
    """(hidden, neurons): what each neuron of a layer, from 1, adds to each column at one token."""
    block: Any = traced.model.llama.model.layers[layer - 1]
    mlp, stream = block.mlp, torch.from_numpy(traced.residual[2 * layer - 1, position])
    read = block.post_attention_layernorm(stream.to(traced.model.llama.dtype))
    outputs = mlp.act_fn(mlp.gate_proj(read)) * mlp.up_proj(read)
    writes: Floats = (mlp.down_proj.weight.float() * outputs.float()).numpy()
    return writes


def twin_of(llama: LlamaForCausalLM) -> LlamaForCausalLM:
    """A private Llama on the same weights, so that hooks never touch one that others share."""
    return assemble(
        llama.config,
        {name: weight.data for name, weight in llama.named_parameters(remove_duplicate=False)},
    )
