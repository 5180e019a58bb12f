"""Writes an answer one token at a time: its sign, its digits from the left, and the end."""

from collections.abc import Sequence

from explorer.calculators.reading import Prompt, count
from explorer.compiler import Graph, GraphBuilder, Operand, Value, constant, select, where
from explorer.vocabulary import END


def length_of(digits: Sequence[Value]) -> Value:
    """How many digits are left once leading zeros are dropped; 0 keeps one."""
    length = above = constant(0)
    for digit in reversed(digits[1:]):
        above += digit
        length += above > 0
    return (length + 1).known(1, len(digits), "the length of {} … {}", digits[-1], digits[0])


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
        length = g.let("answer length", length_of(early_digits or digits))
        digits_to_go = length + negative + 1 - position
        token = select(digits_to_go, [g.id(END), *(digit + g.id("0") for digit in digits)])
        return finish(g, prompt, signed(g, prompt, negative, token), most_tokens)


def signed(g: GraphBuilder, prompt: Prompt, negative: Operand, token: Value) -> Value:
    """A negative answer opens with a minus sign."""
    minus_is_due = g.let("minus sign is due", where(negative, prompt.is_equals, 0))
    return where(minus_is_due, g.id("-"), token)


def finish(g: GraphBuilder, prompt: Prompt, token: Value, most_tokens: int) -> Graph:
    """Close the graph on `token`, unless the prompt is invalid: then write `?` and stop."""
    refusal = where(prompt.is_equals, g.id("?"), g.id(END))
    return g.finish(where(prompt.invalid, refusal, token), prompt.tokens, most_tokens)
