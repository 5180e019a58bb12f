"""One forward pass over prompt and draft tells whether greedy decoding would write the draft."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch
from transformers import LlamaForCausalLM

from explorer.problems.domain import Question
from explorer.vocabulary import END_ID

if TYPE_CHECKING:
    from explorer.runtime.model import Model

# Generation adds the same numbers in another order, so a closer call is left to generation.
MARGIN = 1e-2
BATCH_VALUES = 150_000  # in the widest activation, so that a batch stays in the processor's cache
MIN_BATCH_TOKENS = 512  # with fewer, a model with a wide stream spends its time fetching weights
PACK_TOKENS = 64
VECTOR = 16  # attention is much quicker on a multiple of this many tokens


def can_check_drafts(model: "Model") -> bool:
    """A tool's replies are not the model's choice, and a cast rounds far beyond the margin."""
    llama = model.llama
    is_exact = model.is_compiled and not model.damage and llama.dtype == llama.config.dtype
    return not model.domain.uses_tool and (llama.dtype == torch.float32 or is_exact)


def leads(llama: LlamaForCausalLM, logits: torch.Tensor, drafted: torch.Tensor) -> torch.Tensor:
    """By how much each drafted token beats all others. 0 where one pass cannot tell."""
    logits, drafted = logits.float().cpu(), drafted[..., None]
    lead = logits.gather(-1, drafted)[..., 0] - logits.scatter(-1, drafted, -torch.inf).amax(-1)
    if llama.config.rms_norm_eps > 1:
        # Compiled weights have no working norm, so once noise has made their values fractions,
        # they magnify the order of addition without limit.
        lead = lead * (logits == logits.round()).all(-1)
    return lead.nan_to_num()


@torch.inference_mode()
def agreed_opening(model: "Model", question: Question) -> list[int]:
    """As many tokens of the draft as the model is certain to write."""
    draft = model.vocabulary.encode(question.draft or "")[: model.max_new_tokens]
    draft = draft[: draft.index(END_ID) + 1] if END_ID in draft else draft
    if not draft or not can_check_drafts(model):
        return []
    row = model.vocabulary.encode_prompt(question.prompt) + draft[:-1]
    tokens = torch.tensor([row], device=model.llama.device)
    logits = model.llama(tokens, logits_to_keep=len(draft), use_cache=False).logits[0]
    for place, lead in enumerate(leads(model.llama, logits, torch.tensor(draft)).tolist()):
        if lead <= MARGIN:
            return draft[:place] if lead < -MARGIN else []
    return draft


def follows_drafts(model: "Model", questions: Sequence[Question]) -> list[bool]:
    """True where the model is certain to write the question's draft, and nothing more."""
    follows = np.zeros(len(questions), dtype=bool)
    if not can_check_drafts(model):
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
        tokens = torch.from_numpy(np.array(rows))
        follows[list(places)] = picks_last(model.llama, tokens, draft_length).numpy()
    return list(follows.tolist())


class Packing(NamedTuple):
    """Short rows run side by side in one sequence, masked from each other, after one copy of
    the opening that they share. In an exhaustive run, ten at a time begin `<s>123+45`."""

    members: torch.Tensor  # (sequences, rows in each): row numbers, the last repeated to fill up
    opening: int
    tokens: int  # in each sequence, padding included


@torch.inference_mode()
def picks_last(llama: LlamaForCausalLM, rows: torch.Tensor, count: int) -> torch.Tensor:
    """For each row of tokens, whether the model clearly picks each of the last `count`."""
    length = rows.shape[1] - 1  # the last token is only predicted
    members, opening, tokens = tightest_packing(rows[:, : length - count], length)
    tail, branches = length - opening, members.shape[1]

    place = torch.arange(tokens)
    in_opening = place < opening
    branch = (place - opening).clamp(min=0) // tail  # from `branches` on, it is padding
    position = torch.where(in_opening, place, opening + (place - opening) % tail)
    visible = (place <= place[:, None]) & (in_opening | (branch == branch[:, None]))
    mask = torch.where(visible, 0.0, -torch.inf)[None, None]  # (1, 1, queries, keys)
    predicting = place[(branch < branches) & (position >= length - count)]

    hidden, mlp = llama.config.hidden_size, llama.config.intermediate_size
    batch_tokens = max(min(MIN_BATCH_TOKENS, 4 * hidden), BATCH_VALUES // max(hidden, mlp))
    verdicts = torch.zeros(len(rows), dtype=torch.bool)
    for batch in members.split(max(1, batch_tokens // tokens)):
        logits = llama(
            input_ids=rows[batch[:, branch.clamp(max=branches - 1)], position].to(llama.device),
            position_ids=position[None].to(llama.device),
            attention_mask=mask.to(llama.device, llama.dtype) if branches > 1 else None,
            logits_to_keep=predicting.to(llama.device),
            use_cache=False,
        ).logits
        drafted = rows[batch, -count:]  # (sequences, branches, count)
        lead = leads(llama, logits.unflatten(1, (branches, count)), drafted)
        verdicts[batch] = (lead > MARGIN).all(-1)
    return verdicts


def tightest_packing(openings: torch.Tensor, length: int) -> Packing:
    """Of the openings that neighbouring rows share, use the one that leaves the fewest tokens."""
    in_common = (openings == openings.roll(1, 0)).cumprod(1).sum(1)  # with the row before
    in_common[0] = -1
    sizes = {0, *in_common[1:].tolist()} if length < PACK_TOKENS else {0}
    packings = (pack(in_common < size, size, length) for size in sorted(sizes))
    return min(packings, key=lambda packing: len(packing.members) * packing.tokens)


def pack(starts_run: torch.Tensor, opening: int, length: int) -> Packing:
    """Cut each run of rows that share an opening into sequences."""
    row = torch.arange(len(starts_run))
    place_in_run = row - (row * starts_run).cummax(0).values
    tail = length - opening
    branches = max(1, min((PACK_TOKENS - opening) // tail, int(place_in_run.max()) + 1))
    first = row[place_in_run % branches == 0]
    last = (first.roll(-1) - 1) % len(row)
    members = torch.minimum(first[:, None] + torch.arange(branches), last[:, None])
    return Packing(members, opening, -(-(opening + branches * tail) // VECTOR) * VECTOR)
