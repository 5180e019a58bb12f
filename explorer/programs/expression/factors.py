"""Every number that the model writes is A·B ± C·D. This table says what those four are.

With x = a/b and y = c/d, where a decimal's denominator is a power of ten:

    x ± y = (a·d ± c·b) / b·d        x · y = a·c / b·d        x / y = a·d / c·b
"""

from dataclasses import dataclass

from explorer.compiler import GraphBuilder, Value, maximum, relu, where
from explorer.problems.expression import tokens as t
from explorer.programs.expression.choosing import Step
from explorer.programs.expression.logic import all_of, cases, is_odd, one_of
from explorer.programs.expression.numerals import Numeral
from explorer.programs.expression.scratch import Scratch
from explorer.programs.expression.text import Text


@dataclass(frozen=True)
class Factors:
    """Each is a list of pairs of digits, the lowest first."""

    a: list[Value]
    b: list[Value]
    c: list[Value]
    d: list[Value]
    sign: Value  # of C·D: 1, −1, or 0 to leave it out
    places: Value  # of the result


def choose_factors(
    g: GraphBuilder, text: Text, numeral: Numeral, step: Step, s: Scratch
) -> Factors:
    x, y, division, follows = step.x, step.y, s.division, s.follows
    with g.stage("choose the factors"):
        # What is being written?
        in_fresh_line = one_of(1 - text.in_scratch - text.after_scratch)
        top = one_of(in_fresh_line, s.is_first_number)
        bottom = g.let("writes a bottom", all_of(follows[t.BAR], s.under[t.OPENS_SCRATCH]))
        power = g.let("writes a power", all_of(follows[t.NEXT], s.under[t.OPENS_SCRATCH]))
        is_later = g.let("has listed a power", s.listed > 0)
        reduced_bottom = g.let(
            "writes the reduced bottom", all_of(follows[t.BAR], s.under[t.REDUCED])
        )
        cancelled = g.let("writes a smaller bottom", all_of(follows[t.NEXT], s.under[t.ENDS]))
        decimal_top = one_of(follows[t.DECIMAL], all_of(follows[t.NEXT], s.under[t.DECIMAL]))
        decimal_top = g.let("writes a decimal top", decimal_top)
        decimal_bottom = g.let("writes its bottom", all_of(follows[t.BAR], s.under[t.DECIMAL]))
        quotient, remainder = follows[t.GOES], follows[t.REMAINDER]
        sum_top = g.let("writes the top of a sum", all_of(top, step.sums))
        plain_bottom = g.let("writes b·d or c·b", all_of(bottom, 1 - step.raises))
        uses_d = one_of(sum_top, g.let("writes a·d", all_of(top, step.divides)), plain_bottom)
        uses_b = one_of(sum_top, plain_bottom)

        copies = [
            (one_of(follows[t.GCD], follows[t.ENDS]), s.bottom),
            (one_of(follows[t.TOP], follows[t.BOTTOM]), division.divisor),
            (follows[t.INTO], division.taken),
            (follows[t.REDUCED], s.reduced_top),
            (reduced_bottom, division.quotient),
            (text.after_scratch, s.result),
        ]
        a_at = cases(
            (all_of(top, 1 - step.raises), x.top),
            (all_of(plain_bottom, 1 - step.divides), x.bottom),
            (all_of(power, x.is_fraction), s.top),
            (one_of(all_of(power, 1 - x.is_fraction), cancelled), s.previous),
            (one_of(all_of(bottom, step.raises, is_later), decimal_bottom), s.bottom),
            (all_of(quotient, division.has_brought_down), division.quotient),
            (remainder, division.divisor),
            (decimal_top, s.top),
            *copies,
        )
        b_at = cases(
            (uses_d, y.bottom),
            (all_of(top, step.multiplies), y.top),
            (power, x.top),
            (all_of(bottom, step.raises, is_later), x.bottom),
        )
        c_at = cases(
            (one_of(sum_top, all_of(bottom, step.divides)), y.top),
            (all_of(plain_bottom, 1 - step.divides, 1 - x.is_fraction), y.bottom),
            (one_of(quotient, remainder), division.part),
        )
        d_at = cases((uses_b, x.bottom), (quotient, division.divisor))

        # Factors that are not in the text are added to what position 0 gives, which is nothing.
        zeroth_power = all_of(one_of(s.is_first_number, bottom), step.raises, 1 - is_later)
        a_small = g.let("A is 1", one_of(all_of(top, step.is_lone), zeroth_power))
        b_small = cases(
            (one_of(zeroth_power, *(is_copy for is_copy, _ in copies)), 1),
            (quotient, 10),
            (remainder, division.last_goes),
            (cancelled, s.previous_tenths),
            (one_of(decimal_top, decimal_bottom), s.bottom_tenths),
        )
        x_places = x.places + 2 * step.takes_percent
        b_tens = tens(g, "B", uses_d, y.is_fraction, y.places - x_places)
        d_tens = tens(g, "D", uses_b, x.is_fraction, x_places - y.places)

        unlike = is_odd(x.is_negative + y.is_negative + step.subtracts)
        sign = g.let("sign of C·D", where(sum_top, 1 - 2 * unlike, plain_bottom - remainder))
        a_at = g.let("position of A", a_at)
        places = cases(
            (in_fresh_line, where(step.sums, maximum(x_places, y.places), x_places + y.places)),
            (1 - top, g.at("places of A", a_at, numeral.places)),
        )
        places += power * x.places + one_of(cancelled, decimal_top, decimal_bottom)

    with g.stage("choose the factors"):

        def fetched(name: str, at: Value) -> list[Value]:
            at = g.let(f"position of {name}", at) if at.units else at
            return [g.at(f"{name}, pair {i}", at, pair) for i, pair in enumerate(numeral.pairs)]

        a, c = fetched("A", a_at), fetched("C", c_at)
        b = with_constant(g, "B", fetched("B", b_at), g.let("small B", b_small), b_tens)
        d = with_constant(g, "D", fetched("D", d_at), remainder, d_tens)
        return Factors(
            [a[0] + a_small, *a[1:]], b, c, d, sign, g.let("places of the result", places)
        )


def tens(g: GraphBuilder, name: str, is_used: Value, is_fraction: Value, more: Value) -> Value:
    """A decimal's denominator is 10 to the places that it has `more` than the other; else −1."""
    exponent = where(is_used, where(is_fraction, -1, relu(more)), -1)
    return g.let(f"{name} as a power of ten", exponent)


def with_constant(
    g: GraphBuilder, name: str, pairs: list[Value], small: Value, exponent: Value
) -> list[Value]:
    bends = {at: relu(exponent - at) for at in range(-1, 2 * len(pairs) + 1)}
    is_at = [one_of(bends[at - 1] - 2 * bends[at] + bends[at + 1]) for at in range(2 * len(pairs))]
    return [
        g.let(
            f"{name}, whole pair {i}",
            pair + is_at[2 * i] + 10 * is_at[2 * i + 1] + (0 if i else small),
        )
        for i, pair in enumerate(pairs)
    ]
