"""How the result is spelt: its sign, its point, and no needless zeros."""

from dataclasses import dataclass

from explorer.compiler import GraphBuilder, Value, add_up, maximum, relu, where
from explorer.programs.expression.arithmetic import Result
from explorer.programs.expression.choosing import Step
from explorer.programs.expression.logic import all_of, is_odd, one_of
from explorer.programs.expression.powers import Power
from explorer.programs.expression.scratch import Scratch
from explorer.programs.expression.surroundings import Span
from explorer.programs.expression.text import Text


@dataclass(frozen=True)
class Spelling:
    digits: list[Value]
    places: Value
    whole_digits: Value
    length: Value
    is_too_wide: Value  # if above 0


def spell(g: GraphBuilder, result: Result, places: Value, width: int) -> Spelling:
    digits, ends = result.digits, range(1, len(result.digits) + 1)
    with g.stage("spell the result"):
        leading = add_up(relu(1 - add_up(digits[-end:])) for end in ends)
        used = g.let("digits in use", len(digits) - leading)
        trailing = add_up(relu(1 - add_up(digits[:end])) for end in ends)
        trailing = g.let("zeros at the end", trailing + places.high * relu(1 - add_up(digits)))
        whole, decimals = maximum(used - places, 1), places - trailing
        is_long = (used - places > width) + (used - trailing > width) + (decimals > width)
        return Spelling(
            digits,
            places,
            g.let("digits before the point", whole),
            g.let("length of the number", whole + relu(decimals) + (decimals > 0)),
            g.let("result is too wide", is_long + result.overflows),
        )


def find_sign(
    g: GraphBuilder, text: Text, step: Step, span: Span, s: Scratch, power: Power, result: Result
) -> Value:
    x, y = step.x, step.y
    with g.stage("spell the result"):
        y_counts = one_of(step.multiplies, step.divides)
        is_left_outside = g.let(
            "sign is outside the %", all_of(step.takes_percent, 1 - y.is_bracketed)
        )
        own = x.is_negative + step.negates + all_of(y_counts, y.is_negative, 1 - is_left_outside)
        noted = g.at("scratch work opens with a sign", span.line_end + 2, text.is_("-"))
        in_line = 1 - text.in_scratch
        minuses = where(text.after_scratch, noted + power.is_negative, (1 - step.raises) * own)
        flips = g.let(
            "sign is flipped", is_odd(g.let("minus signs", minuses + in_line * span.is_negated))
        )
        is_signed = one_of(in_line, s.is_first_number)
        return g.let(
            "result is negative",
            one_of(
                all_of(is_signed, flips, result.is_positive),
                all_of(is_signed, 1 - flips, result.is_negative),
            ),
        )
