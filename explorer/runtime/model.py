"""A stock Llama together with what is needed to talk to it."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import torch
from transformers import LlamaConfig, LlamaForCausalLM

from explorer.problems.domain import Attempt, Domain, Question
from explorer.runtime.generate import generate
from explorer.vocabulary import END, END_ID, PAD_ID, START_ID, Vocabulary

# Building a model changes torch's global default dtype for a moment.
CONSTRUCTION_LOCK = threading.Lock()


def llama_config(vocabulary: Vocabulary, **sizes: Any) -> LlamaConfig:
    special: Mapping[str, Any] = {
        "pad_token_id": PAD_ID,
        "bos_token_id": START_ID,
        "eos_token_id": END_ID,
    }
    return LlamaConfig(vocab_size=len(vocabulary), dtype=torch.float32, **special, **sizes)


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    llama: LlamaForCausalLM
    vocabulary: Vocabulary
    domain: Domain
    max_new_tokens: int

    def ask(self, typed: str) -> Attempt:
        """Read a problem as a user typed it, and let the model answer."""
        return self.attempt([self.domain.read(typed)])[0]

    def attempt(self, questions: list[Question]) -> list[Attempt]:
        """Answer a batch of questions by greedy generation."""
        prompts = [question.prompt for question in questions]
        texts = generate(
            self.llama, self.vocabulary, prompts, self.max_new_tokens, self.domain.tool
        )
        written = [text.removesuffix(END) for text in texts]
        return [
            Attempt(question, text, self.domain.answer(text))
            for question, text in zip(questions, written, strict=True)
        ]
