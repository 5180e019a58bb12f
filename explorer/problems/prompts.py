"""How a problem is put to a pretrained language model, and how its reply is read."""

import re
from typing import NamedTuple

from explorer.problems.typed import join_thousands, plain_characters, quoted
from explorer.refusal import Refusal

Turn = tuple[str, str]  # a problem as it is put, and its answer

NUMBER = re.compile(r"(?:(?<![0-9)])(?<![0-9)] )-)?[0-9]+(?:\.[0-9]+|/[0-9]+)?")
OPERATOR = re.compile(r"(?<=[0-9)%])[-+*/^]")
SUMS = (("472+86", "558"), ("13*24", "312"), ("25-61", "-36"), ("3906-1458", "2448"))
STORIES = (
    ("A tray holds 6 buns. How many buns are on 13 trays?", "78"),
    ("Ken had 52 seeds and planted 17. How many seeds are left?", "35"),
)


class Prompt(NamedTuple):
    form: str  # with {} for the problem
    examples: tuple[Turn, ...]
    most_tokens: int  # of a reply; a sum gets more, by its length
    spaced: bool = False  # around operators, as sums are mostly printed
    begun: bool = False  # the reply is begun with "12 + 34 =", so that the answer comes next

    def printed(self, problem: str) -> str:
        return OPERATOR.sub(r" \g<0> ", problem) if self.spaced else problem

    def put(self, problem: str) -> str:
        return self.form.format(self.printed(problem))

    def opening(self, problem: str) -> str:
        return f"{self.printed(problem)} =" if self.begun else ""

    def answer_in(self, reply: str) -> str:
        numbers = numbers_in(reply)
        return numbers[0 if self.begun else -1] if numbers else ""

    def as_chat(self, problem: str) -> list[dict[str, str]]:
        messages = []
        for example, answer in self.examples:
            messages.append({"role": "user", "content": self.put(example)})
            messages.append({"role": "assistant", "content": answer})
        return [*messages, {"role": "user", "content": self.put(problem)}]

    def as_text(self, problem: str) -> str:
        """For a model with no chat template, which goes on with whatever it is given.

        >>> FOR_SUMS["question"].as_text("12+-3"), FOR_SUMS["equation"].as_text("12*3")
        ('Q: What is 12 + -3?\\nA:', '12 * 3 =')
        """
        frame = "{}" if self.form.endswith("=") else "Q: {}\nA:"
        worked = (f"{frame.format(self.put(asked))} {answer}\n" for asked, answer in self.examples)
        return (
            f"{''.join(worked)}{frame.format(self.put(problem))} {self.opening(problem)}".rstrip()
        )


FOR_SUMS = {
    "equation": Prompt("{} =", (), 120, spaced=True),
    "question": Prompt("What is {}?", (), 120, spaced=True),
    "equations": Prompt("{} =", SUMS, 12, spaced=True),
    "questions": Prompt("What is {}?", SUMS, 12, spaced=True),
    "begun": Prompt("What is {}?", (), 4, spaced=True, begun=True),
}
FOR_STORIES = {
    "question": Prompt("{}", (), 200),
    "questions": Prompt("{}", STORIES, 60),
}
# By whether the problems are stories, and whether the model has a chat template. These did best
# for GPT-2 and SmolLM2, on other problems than those scored: see benchmarks/language_models.py.
USUAL = {
    (False, False): "questions",
    (False, True): "begun",
    (True, False): "question",
    (True, True): "questions",
}


def prompt_called(name: str, stories: bool) -> Prompt:
    prompts = FOR_STORIES if stories else FOR_SUMS
    if name not in prompts:
        raise Refusal(
            f"There is no prompt {quoted(name)} for these problems; choose {', '.join(prompts)}."
        )
    return prompts[name]


def numbers_in(reply: str) -> list[str]:
    """
    >>> numbers_in("12 - 5 is not -1,250 or $4.50.")
    ['12', '5', '-1250', '4.50']
    """
    return NUMBER.findall(join_thousands(plain_characters(reply), marks=","))
