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


@dataclass(frozen=True)
class Due:
    """Flags for which number is being written, where its mark alone does not say."""

    in_one_step: Value  # a result that needs no scratch work
    top: Value  # that, or the first number of scratch work
    bottom: Value  # before any heading
    power: Value
    is_later_power: Value  # than the 0th
    reduced_bottom: Value
    cancelled: Value  # a bottom less a 2, 5 or 10
    decimal_top: Value
    decimal_bottom: Value
    sum_top: Value
    plain_bottom: Value  # of anything but a power
    uses_b: Value
    uses_d: Value


def what_is_due(g: GraphBuilder, text: Text, step: Step, s: Scratch) -> Due:
    def after(mark: str, heading: str) -> Value:
        return all_of(s.follows[mark], s.under[heading])

    in_one_step = one_of(1 - text.in_scratch - text.after_scratch)
    top = one_of(in_one_step, s.is_first_number)
    return Due(
        in_one_step,
        top,
        bottom := g.let("writes a bottom", after(t.BAR, t.OPENS_SCRATCH)),
        g.let("writes a power", after(t.NEXT, t.OPENS_SCRATCH)),
        g.let("has listed a power", s.listed > 0),
        g.let("writes the reduced bottom", after(t.BAR, t.REDUCED)),
        g.let("writes a smaller bottom", after(t.NEXT, t.ENDS)),
        g.let("writes a decimal top", one_of(s.follows[t.DECIMAL], after(t.NEXT, t.DECIMAL))),
        g.let("writes its bottom", after(t.BAR, t.DECIMAL)),
        sum_top := g.let("writes the top of a sum", all_of(top, step.sums)),
        plain_bottom := g.let("writes b·d or c·b", all_of(bottom, 1 - step.raises)),
        uses_b=one_of(sum_top, plain_bottom),
        uses_d=one_of(sum_top, g.let("writes a·d", all_of(top, step.divides)), plain_bottom),
    )


def repeated(text: Text, s: Scratch, due: Due) -> list[tuple[Value, Value]]:
    """When a number is only written again, as A·1, and where it stands."""
    return [
        (one_of(s.follows[t.GCD], s.follows[t.ENDS]), s.bottom),
        (one_of(s.follows[t.TOP], s.follows[t.BOTTOM]), s.division.divisor),
        (s.follows[t.INTO], s.division.taken),
        (s.follows[t.REDUCED], s.reduced_top),
        (due.reduced_bottom, s.division.quotient),
        (text.after_scratch, s.result),
    ]


def positions(text: Text, step: Step, s: Scratch, due: Due) -> tuple[Value, Value, Value, Value]:
    """Where A, B, C and D stand in the text. If no row holds, that is position 0, which reads 0."""
    x, y, division = step.x, step.y, s.division
    quotient, remainder = s.follows[t.GOES], s.follows[t.REMAINDER]
    a = cases(
        (all_of(due.top, 1 - step.raises), x.top),
        (all_of(due.plain_bottom, 1 - step.divides), x.bottom),
        (all_of(due.power, x.is_fraction), s.top),
        (one_of(all_of(due.power, 1 - x.is_fraction), due.cancelled), s.previous),
        (one_of(all_of(due.bottom, step.raises, due.is_later_power), due.decimal_bottom), s.bottom),
        (all_of(quotient, division.has_brought_down), division.quotient),
        (remainder, division.divisor),
        (due.decimal_top, s.top),
        *repeated(text, s, due),
    )
    b = cases(
        (due.uses_d, y.bottom),
        (all_of(due.top, step.multiplies), y.top),
        (due.power, x.top),
        (all_of(due.bottom, step.raises, due.is_later_power), x.bottom),
    )
    c = cases(
        (one_of(due.sum_top, all_of(due.bottom, step.divides)), y.top),
        (all_of(due.plain_bottom, 1 - step.divides, 1 - x.is_fraction), y.bottom),
        (one_of(quotient, remainder), division.part),
    )
    # For a quotient, C and D are left out of the sum: they are compared, to find its last digit.
    return a, b, c, cases((due.uses_b, x.bottom), (quotient, division.divisor))


def small_factors(text: Text, step: Step, s: Scratch, due: Due) -> tuple[Value, Value]:
    """A and B, where they are small numbers that do not stand in the text."""
    zeroth_power = all_of(
        one_of(s.is_first_number, due.bottom), step.raises, 1 - due.is_later_power
    )
    a = one_of(all_of(due.top, step.is_lone), zeroth_power)
    b = cases(
        (one_of(zeroth_power, *(is_due for is_due, _ in repeated(text, s, due))), 1),
        (s.follows[t.GOES], 10),
        (s.follows[t.REMAINDER], s.division.last_goes),
        (due.cancelled, s.previous_tenths),
        (one_of(due.decimal_top, due.decimal_bottom), s.bottom_tenths),
    )
    return a, b


def choose_factors(
    g: GraphBuilder, text: Text, numeral: Numeral, step: Step, s: Scratch
) -> Factors:
    x, y, remainder = step.x, step.y, s.follows[t.REMAINDER]
    x_places = x.places + 2 * step.takes_percent  # y% is 0.01·y

    def fetched(name: str, at: Value) -> list[Value]:
        at = g.let(f"position of {name}", at) if at.units else at
        return [g.at(f"{name}, pair {i}", at, pair) for i, pair in enumerate(numeral.pairs)]

    with g.stage("choose the factors"):
        due = what_is_due(g, text, step, s)
        a_at, b_at, c_at, d_at = positions(text, step, s, due)
        a_small, b_small = small_factors(text, step, s, due)
        a_small = g.let("A is 1", a_small)
        b_tens = tens(g, "B", due.uses_d, y.is_fraction, y.places - x_places)
        d_tens = tens(g, "D", due.uses_b, x.is_fraction, x_places - y.places)
        unlike = is_odd(x.is_negative + y.is_negative + step.subtracts)
        sign = where(due.sum_top, 1 - 2 * unlike, due.plain_bottom - remainder)
        sign = g.let("sign of C·D", sign)

        a_at = g.let("position of A", a_at)
        own_places = where(step.sums, maximum(x_places, y.places), x_places + y.places)
        a_places = g.at("places of A", a_at, numeral.places)
        places = cases((due.in_one_step, own_places), (1 - due.top, a_places))
        places += due.power * x.places + one_of(due.cancelled, due.decimal_top, due.decimal_bottom)

        (a_low, *a_higher), c = fetched("A", a_at), fetched("C", c_at)
        b = with_constant(g, "B", fetched("B", b_at), g.let("small B", b_small), b_tens)
        d = with_constant(g, "D", fetched("D", d_at), remainder, d_tens)
        places = g.let("places of the result", places)
    return Factors([a_low + a_small, *a_higher], b, c, d, sign, places)


def tens(g: GraphBuilder, name: str, is_used: Value, is_fraction: Value, more: Value) -> Value:
    """A decimal's denominator is 10 to the places that it has `more` than the other; else −1."""
    exponent = where(is_used, where(is_fraction, -1, relu(more)), -1)
    return g.let(f"{name} as a power of ten", exponent)


def with_constant(
    g: GraphBuilder, name: str, pairs: list[Value], small: Value, exponent: Value
) -> list[Value]:
    """Add a small number, and 10 to the exponent. Neighbouring tests share their neurons."""
    bends = {at: relu(exponent - at) for at in range(-1, 2 * len(pairs) + 1)}
    is_at = [one_of(bends[at - 1] - 2 * bends[at] + bends[at + 1]) for at in range(2 * len(pairs))]
    return [
        g.let(
            f"{name}, whole pair {i}",
            pair + is_at[2 * i] + 10 * is_at[2 * i + 1] + (0 if i else small),
        )
        for i, pair in enumerate(pairs)
    ]
