"""When there is no answer: a malformed line, a wide number, a zero divisor, a full context."""

from explorer.compiler import GraphBuilder, Value, add_up, back, first, latest, where
from explorer.problems.expression import tokens as t
from explorer.programs.expression.choosing import Step
from explorer.programs.expression.logic import all_of, one_of
from explorer.programs.expression.numerals import Numeral
from explorer.programs.expression.powers import Power
from explorer.programs.expression.text import DIGIT, Text
from explorer.vocabulary import END, START, UNKNOWN

OPERATORS = tuple("+-*/^")
AFTER_OPERAND = *OPERATORS, ")", t.EQUALS
OPERAND_START = *DIGIT, ".", "(", "-"
MAY_FOLLOW = {
    (START, "(", *OPERATORS): OPERAND_START,
    (t.EQUALS,): (*OPERAND_START, t.OPENS_SCRATCH),
    DIGIT: (*DIGIT, ".", t.BAR, "%", *AFTER_OPERAND),
    (".", t.BAR): DIGIT,
    (")",): ("%", *AFTER_OPERAND),
    ("%",): AFTER_OPERAND,
    (t.CLOSES_SCRATCH,): (t.EQUALS,),
}


def find_faults(
    g: GraphBuilder, text: Text, numeral: Numeral, step: Step, power: Power, digits: int
) -> Value:
    """Above 0 if the text shows that there is no answer, before anything is worked out."""
    x, y = step.x, step.y
    with g.stage("check the text"):
        pair, power_of_ten = divmod(digits, 2)
        is_wide = (numeral.pairs[pair] >= 10**power_of_ten) + (numeral.places > digits)
        unreadable = g.let("number is too wide", is_wide) + malformed(g, text)
        unreadable = g.let("is unreadable", where(text.is_(START), 0, unreadable > 0))
        is_spoilt = g.let("text is spoilt", first(unreadable, unreadable))

        is_zero = g.let("number is worth 0", add_up(numeral.pairs) == 0)
        y_is_zero = g.at("y is 0", y.top, is_zero)
        by_zero = all_of(step.divides, y_is_zero)
        by_zero += all_of(x.is_fraction, g.at("x is over 0", x.bottom, is_zero))
        by_zero += all_of(y.is_fraction, g.at("y is over 0", y.bottom, is_zero))
        is_unfit = (
            all_of(y.is_negative, 1 - y_is_zero) + y.is_fraction + power.exponent_has_decimals
        )
        impossible = g.let("divides by zero", by_zero)
        impossible += g.let("exponent is not a whole number from 0", step.raises * is_unfit)
        is_full = g.let("context is full", g.position >= g.target.context - t.ROOM_TO_GIVE_UP)
        return g.let("faults", is_spoilt + is_full + text.in_prompt + text.ends_line * impossible)


def giving_up(g: GraphBuilder, text: Text) -> Value:
    """The next token of `…=?`, which starts at the `?` if it can."""
    with g.stage("check the text"):
        breaks_off = where(text.is_(t.BREAKS_OFF), g.id(t.EQUALS), g.id(t.BREAKS_OFF))
        is_due = one_of(text.is_(t.EQUALS), text.in_prompt)
        token = where(
            text.is_(t.NO_ANSWER), g.id(END), where(is_due, g.id(t.NO_ANSWER), breaks_off)
        )
        return g.let("token to give up with", token)


def malformed(g: GraphBuilder, text: Text) -> Value:
    in_line = 1 - text.in_scratch
    faults = [
        all_of(in_line, text.after(*before), 1 - text.is_(*allowed))
        for before, allowed in MAY_FOLLOW.items()
    ]
    depth = g.total("depth of brackets", text.is_("(") - text.is_(")"))
    is_join = text.is_(".", t.BAR)
    has_join = g.let("number has . or ⁄", latest(1 - text.is_(*DIGIT), is_join))
    is_equals = text.is_(t.EQUALS)
    faults += [
        depth < 0,
        where(is_equals, depth > 0, 0),
        all_of(in_line, is_join, g.let("number had . or ⁄ already", back(1, has_join))),
        all_of(text.in_prompt, text.is_(t.BAR)),
        all_of(in_line, text.is_(*t.SCRATCH_ONLY)),
        all_of(text.is_(t.OPENS_SCRATCH), 1 - text.after(t.EQUALS)),
        all_of(text.ends_line, g.let("was in scratch work", back(1, text.in_scratch))),
        text.is_(UNKNOWN, END, t.NO_ANSWER, t.BREAKS_OFF),
    ]
    return g.let("tokens out of place", add_up(faults))
