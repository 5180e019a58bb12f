"""Word problems as the two models read and answer them."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from explorer.problems.domain import Attempt, Domain, Question, Tool
from explorer.problems.typed import quoted, tidy, unlabelled
from explorer.problems.words.findings import errors, tool_use
from explorer.problems.words.marks import marked_shorthand
from explorer.problems.words.quantities import check_numbers
from explorer.problems.words.shorthand import ANSWER, CALL, QUESTION, RESULT, shorthand, with_digits
from explorer.problems.words.stories import Call, Story, Teller
from explorer.problems.words.suites import SUITES, held_out_stories
from explorer.problems.words.tool import calculator, evaluate
from explorer.refusal import Refusal
from explorer.vocabulary import END

Span = tuple[str, bool]  # text, and whether it is the model that writes it

EXAMPLES = {
    "Maya has 26 marbles. She gives 18 of them to Leo. How many marbles does she have left?": 8,
    "A crate holds 48 oranges. How many oranges are in 37 crates?": 1776,
    "Omar shares 288 stamps equally among 12 friends. How many does each friend get?": 24,
    "A zoo sold 4827 tickets on Monday and 3695 on Tuesday. How many did it sell in all?": 8522,
    "Ben is 9 years old. He has 6 bags of 24 beads each. Then he loses 17 beads. "
    "How many beads are left?": 127,
    "A tram set off with 40 riders. Half of them got off. How many stayed on?": 20,
    "A city has 2.5 million people, and 35,371 more move in. How many live there now?": 2535371,
    "A coat costs $80. It is 25% off. What does it cost now?": 60,
    "It was 3 degrees. It fell by eight degrees. What is it now?": -5,
    "Ann had 31 figs and 24 plums. She ate 7 figs and 9 plums. How many plums are left?": 15,
}


class WordDomain(Domain):
    keys_are_values = True
    has_findings = True
    teller: ClassVar[Teller]  # what `sample` draws from

    @abstractmethod
    def prompt(self, story: str) -> str:
        """What the model is given."""

    @abstractmethod
    def working(self, calls: tuple[Call, ...]) -> list[Span]:
        """What a perfect model and its tool would write."""

    def read(self, typed: str) -> Question:
        text = unlabelled(tidy(typed))
        if dotted := re.search("[0-9]+·[0-9]+", text):
            raise Refusal(
                f"{quoted(dotted[0])} is ambiguous, as a raised dot may be a decimal point or a "
                "product; write . or *."
            )
        text = text.replace("·", "*")
        check_numbers(text)
        expected = EXAMPLES.get(text)
        return Question(text, self.prompt(text), (expected and str(expected)) or None)

    def question(self, story: Story) -> Question:
        slices = {
            "operation": story.calls[0].operator if len(story.calls) == 1 else "several",
            "steps": str(len(story.calls)),
            "answer length": str(len(story.answer)),
        }
        draft = "".join(text for text, _ in self.working(story.calls))
        prompt = self.prompt(story.text)
        return Question(story.text, prompt, story.answer, draft, tuple(slices.items()))

    def sample(self, count: int, seed: int) -> Iterator[Question]:
        return map(self.question, held_out_stories(self.teller, count, seed))

    @property
    def examples(self) -> tuple[str, ...]:
        return tuple(EXAMPLES)

    def findings(self, off_draft: Sequence[Attempt], total: int) -> dict[str, float]:
        return errors(off_draft, total)


class ShorthandDomain(WordDomain):
    """The model copies digits, so a typed number is first put into them."""

    def read(self, typed: str) -> Question:
        question = super().read(typed)
        text = with_digits(question.text)
        return question._replace(text=text, prompt=self.prompt(text))


@dataclass(frozen=True)
class DirectDomain(ShorthandDomain):
    """`<question>…<answer>26-18=8`: the model picks the numbers, and does the sum itself."""

    kind = "word-direct"
    teller = SUITES["one step, small numbers"]

    def prompt(self, story: str) -> str:
        return QUESTION + shorthand(story) + ANSWER

    def working(self, calls: tuple[Call, ...]) -> list[Span]:
        sums = (f"{call.left}{call.operator}{call.right}={call.result}" for call in calls)
        return [(",".join(sums) + END, True)]

    def answer(self, written: str) -> str:
        return written.rpartition("=")[2] if "=" in written else ""


class CalculatorDomain(WordDomain):
    """The record of an answer is `<call>26 - 18<result>8<answer>8`."""

    teller = SUITES["everything"]

    def work_out(self, call: str) -> str:
        return evaluate(call)

    def working(self, calls: tuple[Call, ...]) -> list[Span]:
        spans = []
        for call in calls:
            spans += [(f"{CALL}{call}{RESULT}", True), (str(call.result), False)]
        return [*spans, (f"{ANSWER}{calls[-1].result}{END}", True)]

    def answer(self, written: str) -> str:
        return written.partition(ANSWER)[2]

    def findings(self, off_draft: Sequence[Attempt], total: int) -> dict[str, float]:
        return errors(off_draft, total) | tool_use(off_draft, total)


@dataclass(frozen=True)
class ToolDomain(CalculatorDomain, ShorthandDomain):
    """The first format of `word-tool`: the model writes each call's digits, and the answer's."""

    kind = "word-tool"

    marks: bool = False

    def prompt(self, story: str) -> str:
        return QUESTION + (marked_shorthand if self.marks else shorthand)(story)

    @property
    def tool(self) -> Tool:
        return calculator(self.work_out)
