"""The named sets of held-out problems that the models are measured on."""

import re
from collections.abc import Iterator
from random import Random

from explorer.problems.words.grammar import WORDING
from explorer.problems.words.numbers import LONGER, LONGEST, SMALL
from explorer.problems.words.stories import Story, Storyteller, Teller
from explorer.problems.words.world.amounts import Amount
from explorer.problems.words.world.teller import ShareTeller, WorldTeller

REWORDINGS = ("slight", "moderate", "large")
SEVERAL_QUESTIONS = "several questions to a story"
SUITES: dict[str, Teller] = {
    "everything": Storyteller(distracted=0.5),
    "one step, small numbers": Storyteller(steps=(1,), numbers=SMALL),
    "one step": Storyteller(steps=(1,)),
    "one step, distractors": Storyteller(steps=(1,), distracted=1.0),
    "two and three steps, distractors": Storyteller(steps=(2, 3), distracted=1.0),
    "longer numbers": Storyteller(steps=(1,), numbers=LONGER),
    "5 to 12 digits": Storyteller(steps=(1,), numbers=LONGEST),
    "small world": WorldTeller(),
    "shares, signs and units": ShareTeller(),
    **{degree: Storyteller((f"reworded/{degree}",)) for degree in (*REWORDINGS, "tuning")},
}


def held_out_stories(teller: Teller, count: int, seed: int | str) -> Iterator[Story]:
    rng = Random(f"held out {seed}")
    return (teller.tell_held_out(rng) for _ in range(count))


def several_questions() -> Iterator[Story]:
    """The frozen set. Its workings go from left to right."""
    text = (WORDING / "reworded" / "questions.txt").read_text(encoding="utf-8")
    for block in re.sub(r"(?m)^#.*", "", text).strip().split("\n\n"):
        story, *lines = block.splitlines()
        for question, _, working in (line.partition(" = ") for line in lines):
            first, *rest = working.split()
            answer = Amount(int(first))
            for operator, number in zip(rest[::2], rest[1::2], strict=True):
                answer = answer.combined(operator, Amount(int(number)))
            yield answer.as_answer_to(f"{story} {question}", SEVERAL_QUESTIONS)
