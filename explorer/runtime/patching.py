"""Activation patching: run one problem with part of another's residual stream put in."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import zip_longest

import numpy as np
import torch
from numpy.typing import NDArray

from explorer.problems.domain import Question
from explorer.refusal import Refusal
from explorer.runtime.trace import Trace, record, run_visiting
from explorer.vocabulary import END_ID

MOST_WORK = 4e9  # for one map: patches × tokens × parameters, which is about a second


def patched(
    traced: Trace,
    donor: Trace,
    names: Sequence[str],
    slot: int | None,
    column: int | None,
    token: int | None,
) -> Trace:
    """The model writes its answer anew. Tokens beyond the donor's last are left alone."""
    model = traced.model
    _check_donor(traced, donor.attempt.question)
    if donor.residual.shape[::2] != traced.residual.shape[::2]:
        raise Refusal("The donor is from a model of another shape; trace both on one model.")
    if bool(names) == (slot is not None) or (names and column is not None):
        raise Refusal("Say what to patch: the names of nodes, or else a slot=.")
    limits = zip(
        ("slot", "token", "column"), (slot, token, column), donor.residual.shape, strict=True
    )
    for what, index, size in limits:
        if index is not None and index not in range(size):
            raise Refusal(f"The {what} must be from 0 to {size - 1}, not {index!r}.")
    nodes = [model.map.node(name) for name in names]
    places = [(slot, column)] if slot is not None else [(n.written, n.column) for n in nodes]
    given = torch.from_numpy(donor.residual)

    def edit(now: int, stream: torch.Tensor) -> None:
        shared = min(stream.shape[1], len(donor.tokens))
        tokens = slice(shared) if token is None else slice(token, min(token + 1, shared))
        for its_slot, its_column in places:
            if its_slot == now:
                columns = slice(None) if its_column is None else its_column
                stream[0, tokens, columns] = given[now, tokens, columns]

    # Each pass takes the last one's choices as its text, and so settles at least one more token.
    prompt, text = traced.ids[: traced.prompt_length], traced.ids[traced.prompt_length :]
    while True:
        residual, logits = record(model.llama, prompt + text, edit)
        chosen = logits[len(prompt) - 1 :].argmax(-1).tolist()[: model.max_new_tokens]
        chosen = chosen[: chosen.index(END_ID) + 1] if END_ID in chosen else chosen
        is_whole = END_ID in chosen or len(chosen) == model.max_new_tokens
        if is_whole and chosen[:-1] == text:
            break
        text = chosen[:-1] if is_whole else chosen
    attempt = model.wrote(traced.attempt.question, model.vocabulary.decode(chosen))
    tokens = tuple(model.vocabulary.tokens[token] for token in prompt + text)
    return Trace(model, attempt, tokens, len(prompt), residual, logits)


def patch_map(traced: Trace, donor: Question) -> NDArray[np.int64]:
    """[slot, token]: what is chosen at each writing position, with that one vector the donor's.

    The donor reads the same written tokens, so that every difference comes from the prompts.
    """
    model, (slots, length, _) = traced.model, traced.residual.shape
    _check_donor(traced, donor)
    check_map_size(traced)
    its_ids = model.vocabulary.encode_prompt(donor.prompt) + traced.ids[traced.prompt_length :]
    given = torch.from_numpy(record(model.llama, its_ids)[0])
    tokens = torch.arange(length)

    def edit(slot: int, stream: torch.Tensor) -> None:
        stream[slot * length + tokens, tokens] = given[slot].to(stream.dtype)

    logits = run_visiting(model.llama, torch.tensor([traced.ids] * (slots * length)), edit)
    return logits[:, traced.prompt_length - 1 :].argmax(-1).reshape(slots, length, -1).numpy()


def check_map_size(traced: Trace) -> None:
    slots, length, _ = traced.residual.shape
    if slots * length**2 * traced.model.llama.num_parameters() > MOST_WORK:
        raise Refusal(
            f"Patching each of {slots * length:,} places in turn would take too long; "
            "choose a smaller model or a shorter problem."
        )


def near_miss(traced: Trace) -> Question:
    """A donor worth trying: one symbol changed, as late as can be, and the answer changed most."""
    model, question = traced.model, traced.attempt.question

    def distance(other: Question) -> int:
        return sum(a != b for a, b in zip_longest(other.expected or "", question.expected or ""))

    for place in reversed(range(len(question.text))):
        others = []
        for symbol in model.vocabulary.symbols:
            with suppress(Refusal):
                other = model.domain.read(
                    question.text[:place] + symbol + question.text[place + 1 :]
                )
                _check_donor(traced, other)
                others += [other] * (len(other.text) == len(question.text))
        if others and distance(furthest := max(others, key=distance)):
            return furthest
    return question


def _check_donor(traced: Trace, donor: Question) -> None:
    model = traced.model
    if model.domain.uses_tool:
        raise Refusal(f"{model.name} calls a tool, so it cannot be patched.")
    if (length := len(model.vocabulary.encode_prompt(donor.prompt))) != traced.prompt_length:
        raise Refusal(
            f"The two prompts must line up token by token, but have {traced.prompt_length - 1} "
            f"and {length - 1} tokens; choose a problem of the same shape."
        )
