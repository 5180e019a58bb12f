"""Every digit holds the number that ends with it, so a number is known by one position."""

from dataclasses import dataclass

from explorer.compiler import GraphBuilder, Value, back, clamp, latest, maximum, where
from explorer.problems.expression import tokens as t
from explorer.programs.expression.text import DIGIT, Text

JOINS = ".", t.BRING_DOWN  # the digits on both sides make one number: 1.5 is 15 tenths


@dataclass(frozen=True)
class Numeral:
    before: Value  # the position of the token before it
    mark: Value  # that token
    length: Value  # in tokens
    is_joined: Value
    places: Value  # the digits after the join
    digit_before: Value
    pairs: list[Value]  # its digits two at a time, the lowest first: 12345 is 45, 23, 1


def read_numerals(g: GraphBuilder, text: Text, digits: int) -> Numeral:
    with g.stage("read the text"):
        position, is_digit = g.position, text.is_(*DIGIT)
        is_outside, is_no_digit = 1 - text.is_(*DIGIT, *JOINS), 1 - is_digit
        before = g.let("position before the number", latest(is_outside, position))
        mark = g.let("token before the number", latest(is_outside, text.token))
        is_joined = g.let("number has a join", latest(is_no_digit, text.is_(*JOINS)))
        run = position - g.let("position before the digits", latest(is_no_digit, position))
        places = g.let("decimal places", where(is_joined, clamp(run, 0, digits + 1), 0))

        one_back, two_back = (g.let(f"digit {i} back", back(i, text.digit)) for i in (1, 2))
        tens = where(text.after(*JOINS), two_back, one_back)
        pairs = [g.let("pair 0", where(is_digit, 10 * tens + text.digit, 0))]
        for i in range(1, max(digits // 2, 1) + 1):
            skips = g.let(f"pair {i} is before the join", where(is_joined, run <= 2 * i, 0))
            pairs.append(g.at(f"pair {i}", maximum(position - 2 * i - skips, before), pairs[0]))
    return Numeral(before, mark, position - before, is_joined, places, one_back, pairs)
