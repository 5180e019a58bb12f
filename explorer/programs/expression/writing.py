"""Writes the next token. A new line is the old one, copied, with a result in the middle:

    what came before    (    -    digits    ⁄bottom    )    what came after

In scratch work there is only the sign and the digits, and then the next mark.
"""

from dataclasses import dataclass

from explorer.compiler import GraphBuilder, Value, clamp, constant, select, where
from explorer.problems.expression import tokens as t
from explorer.programs.expression.logic import all_of, cases, one_of
from explorer.programs.expression.numerals import Numeral
from explorer.programs.expression.scratch import Scratch
from explorer.programs.expression.spelling import Spelling
from explorer.programs.expression.surroundings import Span
from explorer.programs.expression.text import Text
from explorer.vocabulary import END


@dataclass(frozen=True)
class Layout:
    index: Value  # of the next token among the result's digits and point
    punctuation: Value  # a bracket or sign that is due, or 0
    is_bar: Value
    copies: Value
    copied: Value
    is_after: Value  # the result is complete


def lay_out(
    g: GraphBuilder,
    text: Text,
    numeral: Numeral,
    span: Span,
    s: Scratch,
    number: Spelling,
    is_negative: Value,
) -> Layout:
    in_line, is_fraction = 1 - text.in_scratch, s.result_is_fraction
    longest = 2 * len(number.digits) + 8
    with g.stage("write the next token"):
        as_fraction = g.let("brackets its fraction", all_of(is_fraction, span.brackets_fraction))
        bracketed = where(as_fraction, 1, all_of(in_line, is_negative, span.brackets_negative))
        bracketed = g.let("result is in brackets", bracketed)
        bottom_length = where(is_fraction, clamp(s.bottom - s.top, 1, longest), 0)
        bottom_length = g.let("length of the bar and bottom", bottom_length)

        in_new_line = g.position - text.opened_at - (span.start - span.line_start)
        offset = where(in_line, in_new_line, numeral.length + s.follows["-"])
        offset = g.let("tokens since the result began", offset)
        place = g.let("place in the result", clamp(offset, -1, longest))
        index = place - bracketed - is_negative
        past = index - number.length
        is_after = past >= bottom_length + bracketed

        punctuation = cases(
            (bracketed, g.id("(") * (place == 0) + g.id(")") * (past == bottom_length)),
            (is_negative, g.id("-") * (index == -1)),
        )
        in_bottom = where(is_fraction, (past > 0) - (past >= bottom_length), 0)
        copies = one_of(place < 0, in_bottom, where(span.is_whole_line, 0, is_after))

        before, bottom = span.start + offset, s.top + 1 + past
        after = span.end + offset - 2 * bracketed - is_negative - number.length - bottom_length
        source = before + (place >= 0) * (bottom - before)
        source += (past >= bottom_length) * (after - bottom)
        is_down = text.is_(t.BRING_DOWN)
        source = g.let("position to copy from", where(is_down, s.division.taken, source))
        return Layout(
            index,
            g.let("bracket or sign to write", punctuation),
            g.let("writes the bar", where(is_fraction, past == 0, 0)),
            g.let("copies a token", where(in_line, copies, is_down)),
            g.at("copied token", source, text.token),
            g.let("result is complete", is_after),
        )


def next_token(
    g: GraphBuilder,
    text: Text,
    span: Span,
    s: Scratch,
    number: Spelling,
    layout: Layout,
    goes: Value,
    mark: Value,
) -> Value:
    index, point = layout.index, number.whole_digits
    with g.stage("write the next token"):
        digits, place = [*number.digits, constant(0)], number.places + point - 1 - index
        whole = g.let("digit before the point", select(place, digits))
        decimal = g.let("digit after the point", select(place + 1, digits))
        # The quotient so far is written as ten times what it was, with the new digit added.
        added = where(s.follows[t.GOES], (index == number.length - 1) * goes, 0)
        added = g.let("quotient digit to add", added)

        is_within = g.let("writes the number", one_of((index >= 0) - (index >= number.length)))
        is_whole = g.let("is before the point", index < point)
        is_decimal = g.let("is after the point", index > point)
        bar = g.let("bar to write", where(span.is_whole_line, g.id("/"), g.id(t.BAR)))
        ending = g.let("what ends the number", where(text.in_scratch, mark, g.id(END)))
        own = layout.punctuation + cases(
            (all_of(is_within, is_whole), g.id("0") + whole + added),
            (all_of(is_within, 1 - is_whole, 1 - is_decimal), g.id(".")),
            (all_of(is_within, is_decimal), g.id("0") + decimal),
            (layout.is_bar, bar),
            (layout.is_after, ending),
        )
        return where(layout.copies, layout.copied, own)
