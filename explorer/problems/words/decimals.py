"""Retells a story with numbers that are not whole, such as prices and shares with a remainder."""

import re
from decimal import Decimal
from random import Random

from explorer.problems.words.stories import Story
from explorer.problems.words.tool import evaluate


def with_decimals(story: Story, rng: Random) -> Story:
    """A story of several steps, or whose operands are not each told once, is left as it is."""
    call, told = story.calls[0], re.findall("[0-9]+", story.text)
    operands = (str(call.left), str(call.right))
    if len(story.calls) > 1 or call.left == call.right or any(told.count(n) != 1 for n in operands):
        return story
    places = rng.choice((1, 2, 2))
    left, right = (Decimal(operand).scaleb(-places) for operand in operands)
    whole_left, whole_right = int(call.left), int(call.right)
    ways: dict[str, list[tuple[int | Decimal, int | Decimal]]] = {
        "+": [(left, right), (left, whole_right), (whole_left, right)],
        "-": [(left, right), (whole_left, right)],
        "*": [(left, whole_right), (whole_left, right)],
        "/": [(left, right), (left, whole_right), (whole_left + 1, whole_right)],
    }
    left_told, right_told = new = rng.choice(ways[call.operator])
    call = call._replace(left=left_told, right=right_told)
    changes = dict(zip(operands, map(str, new), strict=True))
    return story._replace(
        text=re.sub("[0-9]+", lambda number: changes.get(number[0], number[0]), story.text),
        calls=(call._replace(result=evaluate(str(call))),),
        expression=str(call),
    )
