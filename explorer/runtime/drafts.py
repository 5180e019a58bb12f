"""One forward pass over prompt and draft tells whether greedy decoding would write the draft."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from transformers import DynamicCache, LlamaForCausalLM

from explorer.problems.domain import Question
from explorer.problems.vocabulary import END_ID
from explorer.runtime.model import Model

# Generation adds the same numbers in another order, so a closer call is left to generation.
MARGIN = 1e-2
BATCH_VALUES = 150_000  # in the widest activation, so that a batch stays in the processor's cache
MIN_BATCH_TOKENS = 512  # with fewer, a large model spends its time fetching weights
MIN_SAVING = 0.3  # the share of tokens at which a second pass and its cache pay off


def follows_drafts(model: Model, questions: Sequence[Question]) -> list[bool]:
    """True where the model is certain to write the question's draft, and nothing more."""
    follows = np.zeros(len(questions), dtype=bool)
    # A tool's replies are not the model's choice, and low precision rounds far beyond the margin.
    if model.domain.tool or model.llama.dtype != torch.float32:
        return [False] * len(questions)

    by_shape: dict[tuple[int, int], list[tuple[int, list[int]]]] = defaultdict(list)
    for place, question in enumerate(questions):
        draft = model.vocabulary.encode(question.draft or "")
        ends_at = draft.index(END_ID) + 1 if END_ID in draft else model.max_new_tokens
        if len(draft) == ends_at <= model.max_new_tokens:
            row = model.vocabulary.encode_prompt(question.prompt) + draft
            by_shape[len(row), len(draft)].append((place, row))

    for (_, draft_length), group in by_shape.items():
        places, rows = zip(*group, strict=True)
        tokens = torch.from_numpy(np.array(rows)).to(model.llama.device)
        follows[list(places)] = picks_last(model.llama, tokens, draft_length).cpu().numpy()
    return list(follows.tolist())


@torch.inference_mode()
def picks_last(llama: LlamaForCausalLM, tokens: torch.Tensor, count: int) -> torch.Tensor:
    """For each row of `tokens`, whether the model clearly picks each of the last `count`."""
    shared = shared_length(tokens[:, : -count - 1], tokens.shape[1])
    widest = max(llama.config.hidden_size, llama.config.intermediate_size)
    batch_tokens = max(MIN_BATCH_TOKENS, BATCH_VALUES // widest)
    verdicts = []
    for batch in tokens.split(max(1, batch_tokens // (tokens.shape[1] - shared))):
        logits = llama(
            input_ids=batch[:, shared:-1],
            cache=cache_of(llama, batch[:, :shared]) if shared else None,
            use_cache=bool(shared),
            logits_to_keep=count,
        ).logits
        drafted = batch[:, -count:, None]  # (rows, count, 1)
        lead = logits.gather(-1, drafted)[..., 0] - logits.scatter(-1, drafted, -torch.inf).amax(-1)
        verdicts.append((lead > MARGIN).all(-1))
    return torch.cat(verdicts)


def shared_length(openings: torch.Tensor, row_length: int) -> int:
    """How many leading tokens are worth running once for all the neighbours that share them.

    In an exhaustive run, ten rows at a time begin `<s>123+45`, which is half of their work.
    """
    if len(openings) < 2 or not openings.shape[1]:
        return 0
    repeats = (openings[1:] == openings[:-1]).cumprod(1).sum(0)  # rows, by length of opening
    saved = repeats * torch.arange(1, openings.shape[1] + 1, device=openings.device)
    return int(saved.argmax()) + 1 if saved.max() > MIN_SAVING * len(openings) * row_length else 0


def cache_of(llama: LlamaForCausalLM, openings: torch.Tensor) -> DynamicCache:
    is_new = (openings != openings.roll(1, 0)).any(1)
    is_new[0] = True
    cache = DynamicCache()
    llama(input_ids=openings[is_new], cache=cache, use_cache=True, logits_to_keep=1)
    cache.batch_select_indices(is_new.cumsum(0) - 1)
    return cache
