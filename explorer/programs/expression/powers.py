"""The exponent: how many powers to list, and whether it is one that can be taken at all."""

from dataclasses import dataclass

from explorer.compiler import GraphBuilder, Value, add_up, clamp, latest, where
from explorer.programs.expression.choosing import Step
from explorer.programs.expression.logic import all_of, one_of
from explorer.programs.expression.numerals import Numeral
from explorer.programs.expression.scratch import Scratch
from explorer.programs.expression.text import Text

MOST = 1000  # a base other than 0 or 1 is too wide long before this


@dataclass(frozen=True)
class Power:
    is_done: Value
    is_negative: Value
    exponent_has_decimals: Value


def follow_power(g: GraphBuilder, text: Text, numeral: Numeral, step: Step, s: Scratch) -> Power:
    x, y = step.x, step.y
    with g.stage("read the scratch work"):
        low, *higher = numeral.pairs
        size = clamp(low + 100 * higher[0] + MOST * add_up(higher[1:]), 0, MOST)
        ones_at = g.let("the exponent's ones", y.top - y.places - (y.places > 0))
        exponent = g.at("exponent", ones_at, g.let("number, if small", size))
        is_odd = g.at("exponent is odd", ones_at, text.is_(*"13579"))

        only_zeros = g.let("decimals are all 0", latest(1 - text.is_("0"), text.is_(".")))
        has_decimals = g.let("number has decimals", all_of(numeral.is_joined, 1 - only_zeros))

        is_reached = g.let("has listed enough powers", s.listed == exponent)
        repeats = all_of(one_of(s.is_zero, s.is_one), 1 - x.is_fraction, 1 - s.is_first_number)
        return Power(
            g.let("powers are done", where(is_reached, 1, repeats)),
            g.let("power is negative", all_of(step.raises, x.is_negative, x.is_bracketed, is_odd)),
            g.at("exponent has decimals", y.top, has_decimals),
        )
