"""Which mark follows a finished number of the scratch work. This is the order of all its steps."""

from explorer.compiler import GraphBuilder, Operand, Value, first, where
from explorer.problems.expression import tokens as t
from explorer.programs.expression.choosing import Step
from explorer.programs.expression.logic import all_of, any_of, cases, one_of
from explorer.programs.expression.powers import Power
from explorer.programs.expression.scratch import Scratch
from explorer.programs.expression.surroundings import Span
from explorer.programs.expression.text import Text


def next_mark(
    g: GraphBuilder, text: Text, step: Step, span: Span, s: Scratch, power: Power
) -> Value:
    follows, under, close = s.follows, s.under, g.id(t.CLOSES_SCRATCH)
    with g.stage("choose the next mark"):
        # A fraction becomes a decimal if an operand was one, or if it answers a prompt with one.
        is_point = text.is_(".", "%")
        has_seen_point = g.let("has seen a point or %", first(is_point, is_point))
        answers_in_decimals = all_of(span.is_whole_line, has_seen_point)
        reasons = (step.x.places + step.y.places > 0) + step.takes_percent + answers_in_decimals
        wants_decimal = g.let("wants a decimal", g.let("reasons for a decimal", reasons) > 0)
        in_lowest_terms = where(wants_decimal, g.id(t.ENDS), close)

        only_tops = g.let("lists whole powers", all_of(step.raises, 1 - step.x.is_fraction))
        more_powers = g.let("has more powers to list", all_of(step.raises, 1 - power.is_done))
        opening = where(
            follows[t.BAR],
            where(more_powers, g.id(t.NEXT), g.id(t.GCD)),
            where(only_tops, where(more_powers, g.id(t.NEXT), close), g.id(t.BAR)),
        )
        euclid = where(
            s.is_zero,
            where(s.division.is_first, close, g.id(t.TOP)),
            where(s.is_one, in_lowest_terms, g.id(t.INTO)),
        )
        can_cancel = g.let("a 2 or 5 can be cancelled", s.tenths > 0)
        ends = where(can_cancel, g.id(t.NEXT), where(s.is_one, g.id(t.DECIMAL), close))
        decimal = where(follows[t.BAR], where(s.is_one, close, g.id(t.NEXT)), g.id(t.BAR))
        by_heading: dict[str, Operand] = {
            t.OPENS_SCRATCH: opening,
            t.GCD: euclid,
            t.TOP: g.id(t.BOTTOM),
            t.BOTTOM: g.id(t.REDUCED),
            t.REDUCED: where(follows[t.BAR], in_lowest_terms, g.id(t.BAR)),
            t.ENDS: ends,
            t.DECIMAL: decimal,
        }
        next_part = cases(
            *((under[name], g.let(f"mark under {name}", mark)) for name, mark in by_heading.items())
        )

        has_digits_left = g.let("dividend has digits left", s.division.taken < s.division.dividend)
        in_division = cases(
            (one_of(follows[t.GCD], follows[t.TOP], follows[t.BOTTOM]), g.id(t.INTO)),
            (follows[t.INTO], g.id(t.GOES)),
            (follows[t.GOES], g.id(t.REMAINDER)),
            (all_of(follows[t.REMAINDER], has_digits_left), g.id(t.BRING_DOWN)),
        )
        in_division = g.let("mark within a division", in_division)
        is_dividing = g.let("division goes on", in_division > 0)
        return g.let("next mark", where(is_dividing, in_division, next_part))


def fixed_mark(g: GraphBuilder, text: Text, step: Step, s: Scratch) -> Value:
    """A mark that is due although no number has been worked out, or else 0."""
    with g.stage("choose the next mark"):
        is_hard = any_of(step.divides, step.raises, step.x.is_fraction, step.y.is_fraction)
        is_hard = g.let("needs scratch work", is_hard)
        mark = cases(
            (all_of(text.ends_line, is_hard), g.id(t.OPENS_SCRATCH)),
            (all_of(text.in_scratch, text.after(t.BRING_DOWN)), g.id(t.GOES)),
            (s.division.writes_ditto, g.id(t.DITTO)),
            (text.is_(t.DITTO), g.id(t.GOES)),
            (text.is_(t.CLOSES_SCRATCH), g.id(t.EQUALS)),
        )
        return g.let("fixed mark", mark)
