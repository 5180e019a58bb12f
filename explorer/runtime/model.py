"""A stock Llama together with what is needed to talk to it."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

import torch
from transformers import LlamaConfig, LlamaForCausalLM

from explorer.display import Drawn
from explorer.problems.domain import Attempt, Domain, Question
from explorer.refusal import Refusal
from explorer.runtime.drafts import agreed_opening, follows_drafts
from explorer.runtime.generate import generate
from explorer.runtime.model_map import ModelMap
from explorer.vocabulary import END, END_ID, PAD_ID, START_ID, Vocabulary

if TYPE_CHECKING:
    from explorer.runtime.intervene import Intervention
    from explorer.runtime.trace import Trace

# Building a model changes torch's global default dtype for a moment.
CONSTRUCTION_LOCK = threading.Lock()


def llama_config(vocabulary: Vocabulary, **sizes: Any) -> LlamaConfig:
    special: Mapping[str, Any] = {
        "dtype": torch.float32,
        "pad_token_id": PAD_ID,
        "bos_token_id": START_ID,
        "eos_token_id": END_ID,
    }
    return LlamaConfig(vocab_size=len(vocabulary), **{**special, **sizes})


@dataclass(frozen=True, eq=False, repr=False)
class Model(Drawn):
    name: str
    llama: LlamaForCausalLM
    vocabulary: Vocabulary
    domain: Domain
    max_new_tokens: int
    stored_map: ModelMap | None = field(default=None, kw_only=True)  # a folder's map.json
    damage: tuple[str, ...] = field(default=(), kw_only=True)  # what was done to its weights

    @property
    def is_compiled(self) -> bool:
        """True of its folder too: only compiled weights have their norms switched off."""
        return self.llama.config.rms_norm_eps > 1

    @property
    def precision(self) -> str:
        """The format that it was made for, whatever it has been cast to since."""
        return str(self.llama.config.dtype).removeprefix("torch.")

    @property
    def has_map(self) -> bool:
        return self.stored_map is not None

    @property
    def map(self) -> ModelMap:
        """Where its named values live."""
        if self.stored_map is None:
            raise Refusal(
                f"The values of {self.name} have no names: it was trained, or its folder has no "
                "map.json for these weights; compile a model, or export it again."
            )
        return self.stored_map

    def trace(self, typed: str) -> "Trace":
        """Let the model answer, and record its activations."""
        from explorer.runtime.trace import answer_and_trace

        return answer_and_trace(self, self.domain.read(typed))

    def damaged(self, *interventions: "Intervention") -> Self:
        """A copy with edited weights. This one stays as it is."""
        from explorer.runtime.intervene import damaged

        return damaged(self, *interventions)

    def __repr__(self) -> str:
        config, damage = self.llama.config, "".join(f"; {what}" for what in self.damage)
        return (
            f"<{self.name}: {config.num_hidden_layers} layers, width {config.hidden_size:,}, "
            f"{self.llama.num_parameters():,} parameters{damage}>"
        )

    def ask(self, typed: str) -> Attempt:
        """Read a problem as a user typed it, and let the model answer."""
        return self.attempt([self.domain.read(typed)])[0]

    def attempt(self, questions: Sequence[Question]) -> list[Attempt]:
        """What greedy decoding writes. One pass over a draft often shows that, and is quicker."""
        if len(questions) == 1:
            return [self._go_on(questions[0], agreed_opening(self, questions[0]))]
        pairs = list(zip(questions, follows_drafts(self, questions), strict=True))
        rest = iter(self.token_by_token([question for question, follows in pairs if not follows]))
        return [self.wrote(q, q.draft or "") if follows else next(rest) for q, follows in pairs]

    def token_by_token(self, questions: Sequence[Question]) -> list[Attempt]:
        """The same with no drafts, as anyone else would run the model. Latency is timed on this."""
        prompts = [question.prompt for question in questions]
        texts = self._generate(prompts, self.max_new_tokens) if prompts else []
        return list(map(self.wrote, questions, texts))

    def text_of(self, attempt: Attempt) -> str:
        """What passed through the model, which never sees the work of a tool that came after it."""
        if self.domain.uses_tool and not self.domain.tool:
            return self._generate([attempt.question.prompt], self.max_new_tokens)[0]
        return attempt.written + END

    def _go_on(self, question: Question, opening: list[int]) -> Attempt:
        text, tokens_left = self.vocabulary.decode(opening), self.max_new_tokens - len(opening)
        if tokens_left and END_ID not in opening:
            text += self._generate([question.prompt + text], tokens_left)[0]
        return self.wrote(question, text)

    def _generate(self, prompts: Sequence[str], most_tokens: int) -> list[str]:
        return generate(self.llama, self.vocabulary, prompts, most_tokens, self.domain.tool)

    def wrote(self, question: Question, text: str) -> Attempt:
        written = self.domain.carried_out(question, text.removesuffix(END))
        return Attempt(question, written, self.domain.answer(written))
