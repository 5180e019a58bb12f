"""The stretch of the line that the result replaces, and what stands on either side of it."""

from dataclasses import dataclass

from explorer.compiler import GraphBuilder, Value, back, latest, where
from explorer.programs.expression.choosing import Role, Step
from explorer.programs.expression.logic import all_of, any_of, one_of
from explorer.programs.expression.text import Text


@dataclass(frozen=True)
class Span:
    line_start: Value
    line_end: Value  # its `=`
    start: Value
    end: Value  # the first token that stays
    is_negated: Value  # it takes in a minus sign that stood before it
    is_whole_line: Value
    brackets_negative: Value  # whether a negative result would be misread without brackets
    brackets_fraction: Value


def find_span(g: GraphBuilder, text: Text, step: Step) -> Span:
    x, y = step.x, step.y
    with g.stage("find the next step"):
        # ^ and % bind tighter than a sign that is not in brackets, so that is left outside.
        start = where(step.is_lone, step.operator_at + 1 - step.negates, x.start - x.is_bracketed)
        start += all_of(step.raises, x.is_negative, 1 - x.is_bracketed)
        start += all_of(step.takes_percent, y.is_negative, 1 - y.is_bracketed)
        start, end = g.let("start of the operation", start), step.next_at + step.takes_percent

        before = g.at("role before the operation", start - 1, step.role)
        after = g.at("role after the operation", end, step.role)
        opens = g.let("a bracket opens before it", before == Role.OPENS)
        closes = g.let("a bracket closes after it", after == Role.CLOSES)
        enclosed = g.let("takes in its brackets", all_of(opens, closes))
        start, end = start - enclosed, g.let("end of what is replaced", end + enclosed)

        before = g.at("role before its brackets", start - 1, step.role)
        after = g.at("role after its brackets", end, step.role)
        binds_after = g.let("is before ^ or %", one_of(after == Role.POWER, after == Role.PERCENT))
        negated = g.let("takes in a sign", where(binds_after, 0, before == Role.SIGN))
        start = g.let("start of what is replaced", start - negated)

        before = g.at("role before what is replaced", start - 1, step.role)
        follows_operator = g.let("follows an operator", before >= Role.PLUS)
        follows_tight = g.let("follows a tight operator", before >= Role.DIVIDE)
        opened_before = g.let("where the passage before opened", back(1, text.opened_at))
        return Span(
            g.let("where the old line opened", latest(text.ends_line, opened_before)) + 1,
            g.let("where the old line ends", latest(text.ends_line, g.position)),
            start,
            end,
            negated,
            g.let("replaces the whole line", before + after == Role.EDGE),
            g.let("a negative needs brackets", any_of(follows_operator, binds_after)),
            g.let("a fraction needs brackets", any_of(follows_tight, binds_after)),
        )
