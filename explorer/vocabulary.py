"""The tokens that a model reads and writes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

PAD, START, END, UNKNOWN = CONTROL_TOKENS = ("<pad>", "<s>", "</s>", "<unk>")
PAD_ID, START_ID, END_ID, UNKNOWN_ID = range(len(CONTROL_TOKENS))


@dataclass(frozen=True)
class Vocabulary:
    """The four control tokens, then `symbols`: single characters, or longer ones like `<call>`.

    >>> Vocabulary(("1", "+")).encode_prompt("1 + x")
    [1, 4, 5, 3]
    """

    symbols: tuple[str, ...]

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        return CONTROL_TOKENS + self.symbols

    @cached_property
    def ids(self) -> dict[str, int]:
        return {token: index for index, token in enumerate(self.tokens)}

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Matches one token. Spaces are skipped unless the space is itself a symbol."""
        long_tokens = sorted((t for t in self.tokens if len(t) > 1), key=len, reverse=True)
        character = r"[\s\S]" if " " in self.symbols else r"\S"
        return re.compile("|".join([*map(re.escape, long_tokens), character]))

    def encode(self, text: str) -> list[int]:
        ids = self.ids
        return [ids.get(token, UNKNOWN_ID) for token in self.pattern.findall(text)]

    def encode_prompt(self, prompt: str) -> list[int]:
        return [START_ID, *self.encode(prompt)]

    def decode(self, ids: Iterable[int]) -> str:
        return "".join(self.tokens[index] for index in ids)

    def __len__(self) -> int:
        return len(self.tokens)
