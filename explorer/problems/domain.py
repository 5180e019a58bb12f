"""What a model can be asked, and how its writing is judged."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, NamedTuple

from explorer.problems.keys import Key
from explorer.refusal import Refusal
from explorer.vocabulary import Vocabulary

LONGEST_LABEL = 11


class Question(NamedTuple):
    """One problem, ready for a model."""

    text: str  # how the problem was read: "123*456"
    prompt: str  # what the model is given: "123*456="
    expected: str | None  # the true answer, if it is known: "56088"
    # What a perfect model would write: "56088</s>". If one forward pass shows that the model
    # picks each of these tokens, then greedy generation would too, and can be skipped.
    draft: str | None = None
    slices: tuple[tuple[str, str], ...] = ()  # (("operator", "*"), ("operand lengths", "3,3"))
    key: Key | None = None  # if the truth is a file's word, which any equal answer agrees with
    listed: bool = False  # whether it is asked as one of all the domain's problems


class Attempt(NamedTuple):
    """What a model made of a question."""

    question: Question
    written: str  # everything after the prompt, without the end token
    answer: str  # the model's answer, as the domain reads it from `written`

    @property
    def correct(self) -> bool | None:
        if self.question.key:
            return self.question.key.agrees(self.answer)
        return None if self.question.expected is None else self.answer == self.question.expected


@dataclass(frozen=True)
class Tool:
    """Pauses generation after the token `trigger`, and inserts `respond(all written so far)`."""

    trigger: str
    respond: Callable[[str], str]
    opening: str = ""  # inserted before the model writes anything


class Domain(ABC):
    """A set of problems in one format. Subclasses are frozen dataclasses of JSON values, which
    a checkpoint stores beside `kind`."""

    kind: ClassVar[str]
    # Whether answers are numbers, so that a file's key of 3/4 agrees with 0.75. If not, they are
    # exact text, in which a leading zero matters.
    keys_are_values: ClassVar[bool] = False
    has_findings: ClassVar[bool] = False  # if so, a verification keeps what `findings` needs

    @abstractmethod
    def read(self, typed: str) -> Question:
        """Understand what a user typed, or raise a `Refusal`."""

    @abstractmethod
    def answer(self, written: str) -> str:
        """Pick the answer out of what a model wrote. Never repairs it."""

    def carried_out(self, question: Question, written: str) -> str:
        """What a model wrote, with the work of a tool that waits until it has finished."""
        return written

    def answer_tokens(self, written: str, vocabulary: Vocabulary) -> list[str]:
        """The answer token by token, in reading order, however garbled it is."""
        return vocabulary.pattern.findall(self.answer(written))

    @abstractmethod
    def sample(self, count: int, seed: int) -> Iterator[Question]:
        """Seeded problems to test a model on."""

    @property
    @abstractmethod
    def examples(self) -> tuple[str, ...]:
        """A few problems worth trying, as a user would type them. The first is the default."""

    @property
    def longest(self) -> str:
        """A problem whose answer is as long as any, for timing."""
        return max(self.examples, key=len)

    def label(self, example: str) -> str:
        """Short enough for a button."""
        return example if len(example) <= LONGEST_LABEL else f"{example[:6]}…{example[-4:]}"

    @property
    def settings(self) -> dict[str, int | str]:
        """Those of a program that this domain shows, such as its size."""
        return {}

    def stored(self) -> dict[str, Any]:
        """What a checkpoint keeps, and later hands to the constructor."""
        return asdict(self)  # type: ignore[call-overload, no-any-return]

    @property
    def about_prompts(self) -> str:
        """For the model card, in Markdown."""
        return "`carrylab run path/to/this/folder PROBLEM` makes such a prompt from a problem."

    @property
    def bad_prompts(self) -> tuple[str, ...]:
        """One of each kind of fault that a compiled model should answer with `?`."""
        return ()

    @property
    def size(self) -> int | None:
        """How many problems `every` gives, or None if they cannot be listed."""
        return None

    def every(self) -> Iterator[Question]:
        raise Refusal("This model's problems cannot all be listed; verify a sample instead.")

    @property
    def tool(self) -> Tool | None:
        return None

    def why_no_answer(self, question: Question) -> str:
        """One sentence, for a question whose expected answer is `?`."""
        return "The problem has no answer."

    def true_value(self, question: Question) -> str:
        """What a file's key is held against, if `expected` is not written as one number."""
        return question.expected or ""

    @property
    def uses_tool(self) -> bool:
        """As it writes, or afterwards."""
        return self.tool is not None

    def findings(self, off_draft: Sequence[Attempt], total: int) -> dict[str, float]:
        """Figures beyond accuracy. Of `total` attempts, `off_draft` left their drafts."""
        return {}
