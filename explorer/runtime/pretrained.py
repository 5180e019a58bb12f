"""Someone else's causal language model, asked our problems and decoded greedily."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, GenerationConfig

from explorer.problems.domain import Attempt, Question
from explorer.problems.keys import read_key
from explorer.problems.prompts import USUAL, Prompt, prompt_called
from explorer.problems.typed import quoted
from explorer.refusal import Refusal
from explorer.runtime.report import Report
from explorer.runtime.verify import Judged, report_on

BATCH = 32
LINE_TOKENS = 16  # for a model that does not chat, and may never end its line


@dataclass(frozen=True)
class Pretrained:
    name: str
    network: Any  # any of transformers' causal models
    tokenizer: Any

    @property
    def chats(self) -> bool:
        return self.tokenizer.chat_template is not None

    def usual_prompt(self, stories: bool) -> Prompt:
        return prompt_called(USUAL[stories, self.chats], stories)

    def given(self, prompt: Prompt, problem: str) -> str:
        if not self.chats:
            return prompt.as_text(problem)
        chat = prompt.as_chat(problem)
        text = self.tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True)
        return f"{text}{prompt.opening(problem)}"

    def tokens(self, text: str) -> list[str]:
        ids = self.tokenizer.encode(text, add_special_tokens=False)
        return [self.tokenizer.decode([token]) for token in ids]

    def attempt(self, prompt: Prompt, questions: Sequence[Question]) -> list[Attempt]:
        """Answers are compared by value. A model that does not chat ends with its line."""
        texts = [self.given(prompt, question.text) for question in questions]
        # A chat template writes the special tokens itself.
        batch = self.tokenizer(texts, padding=True, add_special_tokens=not self.chats)
        inputs = {name: torch.tensor(batch[name]) for name in ("input_ids", "attention_mask")}
        length = inputs["input_ids"].shape[1]
        most = prompt.most_tokens if self.chats else min(prompt.most_tokens, LINE_TOKENS)
        # A reply may restate the sum, and its answer be as long again.
        most += prompt.spaced * 2 * max(len(q.text) for q in questions)
        context = getattr(self.network.config, "max_position_embeddings", None)
        if context and length + most > context:
            raise Refusal(
                f"A problem and its reply may take {length + most:,} tokens, and {self.name} "
                f"holds {context:,}; choose shorter problems, or a --prompt without examples."
            )
        ending = {} if self.chats else {"stop_strings": "\n", "tokenizer": self.tokenizer}
        written = self.network.generate(**inputs, max_new_tokens=most, **ending)[:, length:]
        replies = self.tokenizer.batch_decode(written, skip_special_tokens=True)
        replies = replies if self.chats else [reply.partition("\n")[0] for reply in replies]
        return [
            Attempt(
                question._replace(
                    prompt=text, key=question.key or read_key(question.expected or "")
                ),
                reply,
                prompt.answer_in(reply),
            )
            for question, text, reply in zip(questions, texts, replies, strict=True)
        ]

    def verify(
        self,
        prompt: Prompt,
        questions: Iterable[Question],
        progress: Callable[[int], object] | None = None,
    ) -> Report:
        def judged(waiting: Iterator[Question]) -> Iterator[Judged]:
            while chunk := list(islice(waiting, BATCH)):
                yield chunk, self.attempt(prompt, chunk)

        report = report_on(self.name, questions, judged, progress)
        return replace(report, prompt=self.given(prompt, "PROBLEM"))


def load(name: str, folder: Path) -> Pretrained:
    """From safetensors, in their own precision, and with no code that a folder may name."""
    try:
        tokenizer = AutoTokenizer.from_pretrained(
            folder, trust_remote_code=False, padding_side="left"
        )
        loaded: Any = AutoModelForCausalLM.from_pretrained(
            folder,
            trust_remote_code=False,
            use_safetensors=True,
            dtype="auto",
            attn_implementation="eager",  # a config may name a kernel to download and run
            output_loading_info=True,
        )
    except Exception as error:  # transformers has no one class for a model that it cannot load
        cause = quoted(str(error).partition("\n")[0], 120)
        raise Refusal(
            f"{name} does not load as a causal language model without code of its own: {cause}."
        ) from error
    network, loading = loaded
    if loading["missing_keys"] or type(network).__name__ not in (
        network.config.architectures or ()
    ):
        raise Refusal(f"{name} is not a whole causal language model; choose one that writes text.")
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    if tokenizer.pad_token is None or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise Refusal(f"{name} has no tokenizer with an end token; save one beside the weights.")
    # Its own settings may ask for sampling or penalties.
    network.generation_config = GenerationConfig(
        do_sample=False,
        eos_token_id=network.generation_config.eos_token_id,
        pad_token_id=tokenizer.pad_token_id,
    )
    return Pretrained(name, network, tokenizer)
