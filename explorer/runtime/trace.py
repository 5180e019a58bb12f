"""The real activations of a stock model, read by node name through the compiler's map."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import LlamaForCausalLM
from transformers.models.llama.modeling_llama import apply_rotary_pos_emb, repeat_kv

from explorer.display import Drawn
from explorer.problems.domain import Attempt, Question
from explorer.runtime.compiled import assemble
from explorer.runtime.drafts import MARGIN, can_check_drafts, leads
from explorer.runtime.model import Model
from explorer.vocabulary import END

Floats: TypeAlias = NDArray[np.float32]
# Given a slot and the stream that it leaves, (texts, tokens, hidden). It may edit it in place.
Visit: TypeAlias = Callable[[int, torch.Tensor], object]

LONGEST_REPR = 60  # characters of the text


@dataclass(frozen=True, eq=False, repr=False)
class Trace(Drawn):
    """One forward pass over a prompt and what the model wrote after it."""

    model: Model
    attempt: Attempt
    tokens: tuple[str, ...]  # all that the model read, from the start token on
    prompt_length: int  # so tokens[prompt_length - 1] is the one that writes first
    residual: Floats  # (slots, tokens, hidden): the embedding, then after each attention and MLP
    logits: Floats  # (tokens, vocabulary)

    def __getitem__(self, name: str) -> Floats:
        """A compiled model's node at each token, as it stands in the residual stream."""
        node = self.model.map.node(name)
        return self.residual[node.written, :, node.column]

    @property
    def answer(self) -> str:
        return self.attempt.answer

    @property
    def ids(self) -> list[int]:
        return [self.model.vocabulary.ids[token] for token in self.tokens]

    @property
    def writing_positions(self) -> range:
        """The tokens at which the model chooses a next one."""
        return range(self.prompt_length - 1, len(self.tokens))

    @property
    def written(self) -> tuple[str, ...]:
        """A token for each writing position. The last is never read back: the logits give it."""
        last = self.model.vocabulary.tokens[int(self.logits[-1].argmax())]
        return (*self.tokens[self.prompt_length :], last)

    def patch(
        self,
        donor: "Trace",
        *names: str,
        slot: int | None = None,
        column: int | None = None,
        token: int | None = None,
    ) -> "Trace":
        """Answer again, with these nodes, or this part of the stream, taken from `donor`."""
        from explorer.runtime.patching import patched

        return patched(self, donor, names, slot, column, token)

    def __repr__(self) -> str:
        text = self.attempt.question.prompt + self.attempt.written
        if len(text) > LONGEST_REPR:
            text = f"{text[: LONGEST_REPR // 2]}…{text[-LONGEST_REPR // 2 :]}"
        return f"<trace of {self.model.name} on {text!r}: {len(self.tokens):,} tokens>"


def trace(model: Model, attempt: Attempt) -> Trace:
    ids = model.vocabulary.encode_prompt(attempt.question.prompt)
    prompt_length = len(ids)
    ids += model.vocabulary.encode(model.text_of(attempt))[: model.max_new_tokens][:-1]
    residual, logits = record(model.llama, ids)
    tokens = tuple(model.vocabulary.tokens[token] for token in ids)
    return Trace(model, attempt, tokens, prompt_length, residual, logits)


def answer_and_trace(model: Model, question: Question) -> Trace:
    """If the model follows the question's draft, the pass that shows so is the trace as well."""
    if question.draft and question.draft.endswith(END) and can_check_drafts(model):
        drafted = model.vocabulary.encode(question.draft)
        traced = trace(model, model.wrote(question, question.draft))
        logits = torch.from_numpy(traced.logits[traced.prompt_length - 1 :])
        fits = len(drafted) == len(logits)
        if fits and (leads(model.llama, logits, torch.tensor(drafted)) > MARGIN).all():
            return traced
    return trace(model, model.attempt([question])[0])


def record(
    llama: LlamaForCausalLM, ids: Sequence[int], edit: Visit = lambda slot, stream: None
) -> tuple[Floats, Floats]:
    """(residual stream, logits) of one text."""
    residual, logits = record_batch(llama, torch.tensor([ids]), edit)
    return residual[:, 0].numpy(), logits[0].numpy()


@torch.inference_mode()
def record_batch(
    llama: LlamaForCausalLM, ids: torch.Tensor, edit: Visit = lambda slot, stream: None
) -> tuple[torch.Tensor, torch.Tensor]:
    """The stream as (slots, texts, tokens, hidden), and the logits."""
    slots = 2 * llama.config.num_hidden_layers + 1
    residual = torch.empty(slots, *ids.shape, llama.config.hidden_size)

    def keep(slot: int, stream: torch.Tensor) -> None:
        edit(slot, stream)
        residual[slot] = stream

    return residual, run_visiting(llama, ids, keep)


@torch.inference_mode()
def run_visiting(llama: LlamaForCausalLM, ids: torch.Tensor, visit: Visit) -> torch.Tensor:
    """The logits. Each norm is handed the very tensor that the slot before it left."""
    twin = twin_of(llama)
    norms = [module for name, module in twin.named_modules() if name.endswith("norm")]

    def before(norm: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        visit(norms.index(norm), inputs[0])

    for norm in norms:
        norm.register_forward_pre_hook(before)
    logits: torch.Tensor = twin(ids, use_cache=False).logits.float()
    return logits


@torch.inference_mode()
def attention(traced: Trace, layer: int, rows: range, heads: int | None = None) -> Floats:
    """(heads, rows, tokens up to the last row): how the tokens in `rows` spread their attention.

    The model's fast attention never forms these weights, and its plain kind forms them all at
    once, which is gigabytes for a long text. So its own modules are run on the recorded stream.
    """
    llama, block = traced.model.llama, _layer(traced, layer)
    own, positions = block.self_attn, torch.arange(rows.stop)
    stream = torch.from_numpy(traced.residual[2 * layer - 2, None, : rows.stop])
    read = block.input_layernorm(stream.to(llama.dtype))
    query, key = (
        project(read).unflatten(-1, (-1, own.head_dim)).transpose(1, 2)
        for project in (own.q_proj, own.k_proj)
    )
    query, key = apply_rotary_pos_emb(query, key, *llama.model.rotary_emb(read, positions[None]))
    key = repeat_kv(key, own.num_key_value_groups)
    scores = query[0, :heads, rows.start :].float() @ key[0, :heads].float().mT * own.scaling
    scores.masked_fill_(positions > positions[rows.start :, None], -torch.inf)
    weights: Floats = scores.softmax(-1).numpy()
    return weights


def attention_at(traced: Trace, position: int) -> Floats:
    """(layers, heads, position + 1): how one token spreads its attention."""
    layers = range(1, traced.model.llama.config.num_hidden_layers + 1)
    return np.stack([attention(traced, k, range(position, position + 1))[:, 0] for k in layers])


@torch.inference_mode()
def neuron_writes(traced: Trace, layer: int, position: int) -> Floats:
    """(hidden, neurons): what each neuron of a layer, from 1, adds to each column at one token."""
    block = _layer(traced, layer)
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


def _layer(traced: Trace, layer: int) -> Any:
    return traced.model.llama.model.layers[layer - 1]
