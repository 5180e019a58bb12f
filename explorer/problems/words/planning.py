"""Word problems as `word-tool` takes them: it reads an outline, and writes a plan."""

from dataclasses import dataclass

from explorer.problems.domain import Question
from explorer.problems.words.domains import CalculatorDomain
from explorer.problems.words.outline import MOST_QUANTITIES, TOKENS, outline
from explorer.problems.words.plans import CONSTANTS, RESULTS, STEP, carry_out, in_full
from explorer.problems.words.quantities import quantities
from explorer.problems.words.stories import Story
from explorer.refusal import Refusal
from explorer.vocabulary import Vocabulary

OUTLINE_VERSION = 1
VOCABULARY = Vocabulary((STEP, *RESULTS, *CONSTANTS, *TOKENS))
MOST_TOKENS = 120  # of an outline; at 150, under 80% of one-step stories were answered right


@dataclass(frozen=True)
class PlanDomain(CalculatorDomain):
    """`_ has n1 #1 . she lose n2 . how many #1 are left ? <step>` is continued `n1-n2`."""

    kind = "word-plan"

    version: int = OUTLINE_VERSION  # of the rules and the word lists that make an outline

    def __post_init__(self) -> None:
        if self.version != OUTLINE_VERSION:
            raise Refusal(
                f"This model reads outlines of version {self.version}, and this Carry Lab writes "
                f"version {OUTLINE_VERSION}; upgrade Carry Lab to open it."
            )

    def prompt(self, story: str) -> str:
        found = quantities(story)
        if len(found) > MOST_QUANTITIES:
            raise Refusal(
                f"The story has {len(found)} numbers, and this model can tell {MOST_QUANTITIES} "
                "apart; leave out those that do not matter."
            )
        return " ".join([*outline(story, found), STEP])

    def read(self, typed: str) -> Question:
        question = super().read(typed)
        if (length := question.prompt.count(" ")) > MOST_TOKENS:
            raise Refusal(
                f"The story comes to {length} tokens, about one a word, and this model is "
                f"unreliable beyond {MOST_TOKENS}; shorten it."
            )
        return question

    def question(self, story: Story) -> Question:
        return super().question(story)._replace(expected=in_full(story.answer))

    @property
    def uses_tool(self) -> bool:
        return True

    def carried_out(self, question: Question, written: str) -> str:
        return carry_out(written, quantities(question.text), self.work_out)

    @property
    def about_prompts(self) -> str:
        return (
            "A prompt is the outline of a story, in which `n1` stands for its largest number, `n2` "
            "for the next, and so on. The model writes calls such as `n1-n2`, in which `r1` is the "
            "first result. `carrylab run path/to/this/folder STORY` makes the outline, and works "
            "out the calls."
        )
