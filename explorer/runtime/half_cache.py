"""Fits a model to llama.cpp, which rounds its cache to float16 and writes until the end token."""

import math
from copy import deepcopy
from dataclasses import replace
from typing import Any

import torch
from torch.nn.functional import pad, scaled_dot_product_attention
from transformers import AttentionInterface, LlamaForCausalLM

from explorer.compiler.check import check
from explorer.compiler.graph import Graph
from explorer.compiler.passes import make_plan
from explorer.compiler.target import LLAMA_CPP, compiling_for
from explorer.problems.domain import Attempt
from explorer.problems.typed import quoted
from explorer.refusal import Refusal
from explorer.runtime.compiled import CompiledModel, assemble, compile_model
from explorer.runtime.model import Model
from explorer.runtime.trace import twin_of
from explorer.vocabulary import END_ID, START_ID

TRIED = 100  # seeded problems, for a model whose answers cannot be proven
HALF_CACHE = "half cache"  # a kind of attention, which rounds as llama.cpp does


def refuse_what_cannot_fit(model: Model) -> None:
    """All that is known without running the model."""
    if model.domain.uses_tool:
        raise Refusal(f"{model.name} calls a tool, which llama.cpp cannot, so it has no GGUF file.")
    if model.damage:
        raise Refusal("These weights were damaged on purpose, so they have no GGUF file.")
    if isinstance(model, CompiledModel):
        _graph_for_the_cache(model)
    elif model.is_compiled:
        raise Refusal(
            f"A GGUF file needs other heads than this folder has; export {model.name} by its name, "
            "with the same settings."
        )


def fitted(model: Model) -> LlamaForCausalLM:
    """Weights that give this model's answers there, in float32; or a refusal."""
    refuse_what_cannot_fit(model)
    llama, questions = model.llama, list(map(model.domain.read, model.domain.examples))
    if isinstance(model, CompiledModel):  # again, with heads that are proven to survive the cache
        llama = compile_model(
            model.name, make_plan(_graph_for_the_cache(model)), model.domain
        ).llama
    else:
        questions += model.domain.sample(TRIED, seed=0)
    attempts = [
        attempt
        for attempt in model.attempt(questions)
        if attempt.correct is not False
        and len(model.vocabulary.encode(attempt.question.prompt + attempt.written))
        < LLAMA_CPP.context - 8  # near its end, a program may give up
    ]
    if not attempts:
        raise Refusal(f"{model.name} got none of {len(questions)} problems right; train it on.")
    if any(len(model.vocabulary.encode(a.written)) == model.max_new_tokens for a in attempts):
        llama = _with_an_end(llama, model, model.vocabulary.encode(questions[0].prompt)[-1])
    llama = twin_of(llama)
    llama.config._attn_implementation = HALF_CACHE
    for attempt in attempts:
        if not _writes_the_same(llama, model, attempt):
            raise Refusal(
                f"With llama.cpp's 16-bit cache, {model.name} would lose its answer to "
                f"{quoted(attempt.question.text)}; leave out --gguf."
            )
    return llama


def _graph_for_the_cache(model: CompiledModel) -> Graph:
    try:
        with compiling_for(LLAMA_CPP):
            built = model.rebuild() if model.rebuild else model.plan.graph
        check(graph := replace(built, target=LLAMA_CPP))
    except Refusal as refusal:
        raise Refusal(f"{model.name} cannot have a GGUF file. {refusal}") from refusal
    return graph


def _with_an_end(llama: LlamaForCausalLM, model: Model, closing: int) -> LlamaForCausalLM:
    """For answers of a fixed length, which have no end token: one more head, in the first layer.

    It looks at the token that closes the prompt only when that is a whole answer back. Then it
    sets a new column, which is 0 until then, and which only the end token's logit reads.
    """
    config: Any = deepcopy(llama.config)
    before, width = config.hidden_size, config.head_dim
    config.num_attention_heads = config.num_key_value_heads = heads = config.num_attention_heads + 1
    config.hidden_size = (before // heads + 1) * heads  # as Llama requires
    config.tie_word_embeddings = False
    dilution = 1 if model.is_compiled else before / config.hidden_size  # of the norms' mean square
    config.rms_norm_eps *= dilution

    weights = {}
    for name, weight in llama.state_dict().items():
        is_writer = name.endswith(("o_proj.weight", "down_proj.weight"))
        weight = weight.T if is_writer else weight  # so that the stream runs along each row
        rows = (0, width) if "self_attn" in name else ()
        weight = pad(weight, (0, config.hidden_size - before, *rows))
        weight = weight * math.sqrt(dilution) if "norm" in name else weight
        weights[name] = weight.T.contiguous() if is_writer else weight

    # The first layer reads nothing but the token, so any function of the token is a row.
    block: Any = llama.model.layers[0]
    seen = block.input_layernorm(llama.model.embed_tokens.weight[START_ID:]).double()
    is_closing = torch.arange(START_ID, config.vocab_size) == closing
    always, closes = (torch.linalg.pinv(seen) @ f.double() for f in (is_closing | True, is_closing))
    # Other tokens score 0. The closing one scores far below that, until the last distance.
    distances = torch.arange(model.max_new_tokens + 1.0, dtype=torch.float64)
    angles = distances[:, None] * llama.model.rotary_emb.inv_freq
    scores = 256 * math.sqrt(width) * (distances - distances[-1] + 0.5)
    query = torch.linalg.pinv(torch.cat([angles.cos(), -angles.sin()], 1), rtol=1e-4) @ scores

    head = "model.layers.0.self_attn.{}_proj.weight".format
    weights[head("q")][-width:, :before] = torch.outer(query / 64, always)
    weights[head("k")][-width : -width // 2, :before] = 64 * closes
    weights[head("v")][-1, :before] = closes
    weights[head("o")][before, -1] = 1e-2
    weights["model.norm.weight"][before] = weights["model.norm.weight"].abs().max()
    weights["lm_head.weight"][END_ID, before] = 1e8
    return assemble(config, weights)


@torch.inference_mode()
def _writes_the_same(llama: LlamaForCausalLM, model: Model, attempt: Attempt) -> bool:
    prompt = model.vocabulary.encode_prompt(attempt.question.prompt)
    written = model.vocabulary.encode(attempt.written)
    logits = llama(torch.tensor([prompt + written]), use_cache=False).logits
    return bool(logits[0, len(prompt) - 1 :].argmax(-1).tolist() == [*written, END_ID])


def _attend_in_halves(
    module: torch.nn.Module, *inputs: torch.Tensor, **_: object
) -> tuple[torch.Tensor, None]:
    query, key, value = (part.half().float() for part in inputs[:3])
    return scaled_dot_product_attention(query, key, value, is_causal=True).transpose(1, 2), None


AttentionInterface.register(HALF_CACHE, _attend_in_halves)
