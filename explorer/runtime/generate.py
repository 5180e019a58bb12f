"""Greedy generation, for one prompt or many, pausing for a tool if there is one."""

from collections import deque
from collections.abc import Iterator, Sequence

import torch
from transformers import DynamicCache, LlamaForCausalLM

from explorer.problems.domain import Tool
from explorer.vocabulary import END_ID, PAD_ID, Vocabulary


def generate(
    llama: LlamaForCausalLM,
    vocabulary: Vocabulary,
    prompts: Sequence[str],
    max_new_tokens: int,
    tool: Tool | None = None,
) -> list[str]:
    """What the model writes after each prompt, its end token included."""
    written = [""] * len(prompts)
    for row, token in stream(llama, vocabulary, prompts, max_new_tokens, tool):
        written[row] += token
    return written


@torch.inference_mode()
def stream(
    llama: LlamaForCausalLM,
    vocabulary: Vocabulary,
    prompts: Sequence[str],
    max_new_tokens: int,
    tool: Tool | None = None,
) -> Iterator[tuple[int, str]]:
    """Yield (prompt number, token) as each token is written, by the model or by the tool."""
    encoded = [vocabulary.encode_prompt(prompt) for prompt in prompts]
    longest = max(map(len, encoded))
    padded = [[PAD_ID] * (longest - len(ids)) + ids for ids in encoded]
    inputs = torch.tensor(padded, device=llama.device)  # (rows, tokens)
    padding = torch.tensor([longest - len(ids) for ids in encoded], device=llama.device)[:, None]
    positions = torch.arange(longest + max_new_tokens, device=llama.device) - padding
    ragged = bool(padding.any())

    cache = DynamicCache()
    rows = list(range(len(prompts)))  # those still writing
    written: list[list[int]] = [[] for _ in prompts]
    from_tool = [deque(vocabulary.encode(tool.opening if tool else "")) for _ in prompts]
    for length in range(longest, longest + max_new_tokens):
        logits = llama(
            input_ids=inputs,
            attention_mask=positions[:, :length] >= 0 if ragged else None,
            position_ids=positions[:, length - inputs.shape[1] : length],
            cache=cache,
            logits_to_keep=1,
        ).logits
        for row, best in zip(rows, logits[:, -1].argmax(-1).tolist(), strict=True):
            inserted = bool(from_tool[row])
            written[row].append(from_tool[row].popleft() if inserted else best)
            token = vocabulary.tokens[written[row][-1]]
            yield row, token
            if tool and token == tool.trigger and not inserted:
                reply = tool.respond(vocabulary.decode(written[row]))
                from_tool[row].extend(vocabulary.encode(reply))

        unfinished = [place for place, row in enumerate(rows) if written[row][-1] != END_ID]
        if not unfinished:
            return
        if len(unfinished) < len(rows):
            rows = [rows[place] for place in unfinished]
            positions = positions[unfinished]
            cache.batch_select_indices(torch.tensor(unfinished, device=llama.device))
        inputs = torch.tensor([written[row][-1:] for row in rows], device=llama.device)
