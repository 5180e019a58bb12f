"""Writes an answer one token at a time: its sign, its digits from the left, and the end."""

from collections.abc import Sequence

from explorer.calculators.reading import Prompt, count
from explorer.calculators.splitting import choose
from explorer.compiler import Graph, GraphBuilder, Operand, Value, constant, where
from explorer.problems.arithmetic.places import place
from explorer.vocabulary import END


def length_of(g: GraphBuilder, name: str, digits: Sequence[Value]) -> Value:
    """How many digits are left once leading zeros are dropped; 0 keeps one."""
    length = above = far_above = constant(0)
    for column in range(len(digits) - 1, 0, -1):
        if far_above.high + above.high + digits[column].high > g.target.largest:
            far_above += g.let(f"{name} has a digit just above the {place(column)}", above > 0)
            above = constant(0)
        above += digits[column]
        length += far_above + above > 0
    length = (length + 1).known(1, len(digits), "the length of {} … {}", digits[-1], digits[0])
    return g.let(f"{name} length", length)


def write_answer(
    g: GraphBuilder,
    prompt: Prompt,
    digits: Sequence[Value],
    negative: Operand = 0,
    early_digits: Sequence[Value] | None = None,
) -> Graph:
    """Close the graph on `digits`, given ones first.

    `early_digits` are the same digits, if some sum of nodes gives them a layer sooner.
    """
    most_tokens = len(digits) + 1  # a difference is short enough to leave room for its sign
    position = count(g, "position in the answer", prompt.answering, most_tokens)
    with g.stage("write the answer"):
        length = length_of(g, "answer", early_digits or digits)
        digits_to_go = length + negative + 1 - position
        tokens: list[Operand] = [g.id(END), *(digit + g.id("0") for digit in digits)]
        token = choose(g, "digits to go", digits_to_go, tokens)
        return finish(g, prompt, signed(g, prompt, negative, token), most_tokens)


def signed(g: GraphBuilder, prompt: Prompt, negative: Operand, token: Value) -> Value:
    """A negative answer opens with a minus sign."""
    minus_is_due = g.let("minus sign is due", where(negative, prompt.is_equals, 0))
    return where(minus_is_due, g.id("-"), token)


def finish(g: GraphBuilder, prompt: Prompt, token: Value, most_tokens: int) -> Graph:
    """Close the graph on `token`, unless the prompt is invalid: then write `?` and stop."""
    refusal = where(prompt.is_equals, g.id("?"), g.id(END))
    return g.finish(where(prompt.invalid, refusal, token), prompt.tokens, most_tokens)
