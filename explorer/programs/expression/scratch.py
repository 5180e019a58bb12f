"""Reads scratch work back. The last mark and the last heading say what is being written, and each
mark points at the number that it follows."""

from dataclasses import dataclass

from explorer.compiler import GraphBuilder, Value, back, latest, minimum, where
from explorer.problems.expression import tokens as t
from explorer.programs.expression.logic import all_of, one_of
from explorer.programs.expression.numerals import JOINS, Numeral
from explorer.programs.expression.text import DIGIT, Text

MARKS = t.OPENS_SCRATCH, "-", t.BAR, t.NEXT, t.INTO, t.GOES, t.REMAINDER, *t.HEADINGS


@dataclass(frozen=True)
class Division:
    """The latest long division. Numbers are given by the positions of their last digits."""

    divisor: Value
    taken: Value  # the last digit of the dividend that has been used so far
    dividend: Value
    part: Value  # what the divisor is going into
    quotient: Value
    last_goes: Value  # the quotient's last digit itself
    has_brought_down: Value
    is_first: Value  # of Euclid's
    writes_ditto: Value


@dataclass(frozen=True)
class Scratch:
    follows: dict[str, Value]  # by mark: the number being written follows it
    under: dict[str, Value]  # by heading, with `[` for what comes before any
    previous: Value  # the number before the mark
    top: Value  # of the latest fraction
    bottom: Value
    reduced_top: Value
    previous_tenths: Value  # what would cancel a 2, 5 or 10 in those numbers
    bottom_tenths: Value
    tenths: Value  # and in the number that ends here
    is_zero: Value
    is_one: Value
    listed: Value  # how many commas so far
    division: Division
    result: Value  # its top, for the line that follows
    result_is_fraction: Value

    @property
    def is_first_number(self) -> Value:
        return one_of(self.follows[t.OPENS_SCRATCH], self.follows["-"])


def read_scratch(g: GraphBuilder, text: Text, numeral: Numeral) -> Scratch:
    with g.stage("read the scratch work"):
        follows = {
            mark: g.let(f"follows {mark}", where(text.in_scratch, numeral.mark == g.id(mark), 0))
            for mark in MARKS
        }
        headings = t.OPENS_SCRATCH, *t.HEADINGS
        heading = g.let("heading", latest(text.is_(*headings), text.token))
        under = {name: g.let(f"is under {name}", heading == g.id(name)) for name in headings}

        is_alone = 1 - text.after(*DIGIT, *JOINS)
        is_zero = g.let("number is 0", all_of(text.is_("0"), is_alone))
        is_one = g.let("number is 1", all_of(text.is_("1"), is_alone))
        tenths = g.token("tenths", lambda token: token in DIGIT and t.tenths_to_cancel(int(token)))
        tenths_before = g.let("tenths 1 back", back(1, tenths))

        mark_before = g.let("mark 1 back", back(1, numeral.mark))
        ends_top = g.let("ends a top", all_of(text.is_(t.BAR), text.in_scratch))
        ends_bottom = where(
            text.is_(t.NEXT, t.CLOSES_SCRATCH, *t.HEADINGS), mark_before == g.id(t.BAR), 0
        )
        ends_bottom = g.let("ends a bottom", ends_bottom)
        top = g.let("latest top", latest(ends_top, g.position - 1))
        bottom = g.let("latest bottom", latest(ends_bottom, g.position - 1))
        turns = g.count("commas and arrows down", text.is_(t.NEXT, t.BRING_DOWN))
        division = read_division(g, text, numeral, mark_before, top, bottom, turns)

        # The result is the last power, or an exact quotient, or else the latest fraction.
        ended_on_zero = text.at_opening("ended on 0", g.let("0 is 2 back", back(2, is_zero)))
        is_power = under[t.OPENS_SCRATCH]
        is_exact = g.let("divided exactly", all_of(under[t.GCD], ended_on_zero))
        result = where(is_power, text.opened_at - 2, where(is_exact, division.quotient, top))
        return Scratch(
            follows,
            under,
            previous=numeral.before - 1,
            top=top,
            bottom=bottom,
            reduced_top=g.let("reduced top", latest(text.is_(t.BOTTOM), division.quotient)),
            previous_tenths=g.let("previous tenths", latest(text.is_(t.NEXT), tenths_before)),
            bottom_tenths=g.let("bottom's tenths", latest(ends_bottom, tenths_before)),
            tenths=tenths,
            is_zero=is_zero,
            is_one=is_one,
            listed=turns - text.at_opening("commas and arrows before the passage", turns),
            division=division,
            result=g.let("result of the scratch work", result),
            result_is_fraction=g.let(
                "result is a fraction",
                all_of(text.after_scratch, 1 - is_power, 1 - is_exact, 1 - under[t.DECIMAL]),
            ),
        )


def read_division(
    g: GraphBuilder,
    text: Text,
    numeral: Numeral,
    mark_before: Value,
    top: Value,
    bottom: Value,
    turns: Value,
) -> Division:
    """Each `into` works out what it divides, and the tokens after it fetch that."""
    is_into, is_remainder, before = text.is_(t.INTO), text.is_(t.REMAINDER), g.position - 1
    divisor = g.let("divisor", latest(is_into, before))
    by_remainder, of_bottom, is_first = (
        g.let(f"divisor follows {mark}", mark_before == g.id(mark))
        for mark in (t.REMAINDER, t.BOTTOM, t.GCD)
    )
    old_divisor = g.let("divisor 1 back", back(1, divisor))
    dividend = where(by_remainder, old_divisor, where(of_bottom, bottom, top))
    dividend = g.let("dividend, at into", dividend)
    dividend_after = g.at("position before the dividend", dividend, numeral.before)
    divisor_length = g.let("length 1 back", back(1, numeral.length))
    taken = g.let("first taken, at into", minimum(dividend_after + divisor_length, dividend))
    brought = turns - g.let("commas and arrows before into", latest(is_into, turns))
    dividend_now = g.let("dividend", latest(is_into, dividend))
    is_goes = text.is_(t.GOES)
    is_ditto = g.let("part is a ditto mark", latest(is_goes, text.after(t.DITTO)))
    part = where(is_ditto, dividend_now, g.let("number before →", latest(is_goes, before)))
    is_long = g.let("divisor is long", divisor_length > t.LONGEST_COPIED)
    is_whole = g.let("dividend is used whole", taken == dividend)
    return Division(
        divisor,
        taken=g.let("first taken", latest(is_into, taken)) + brought,
        dividend=dividend_now,
        part=g.let("part being divided", part),
        quotient=g.let("quotient so far", latest(is_remainder, before)),
        last_goes=g.let("its last digit", latest(is_remainder, numeral.digit_before)),
        has_brought_down=g.let("has brought a digit down", brought > 0),
        is_first=g.let("is Euclid's first division", latest(is_into, is_first)),
        writes_ditto=all_of(is_into, by_remainder, is_long, is_whole),
    )
