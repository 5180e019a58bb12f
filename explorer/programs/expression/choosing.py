"""Finds the next operation without a stack, in a depth that no expression can change.

Whatever follows an operand looks back over it, at the operator before it. If that binds at least
as tightly, the operation is ready. The first in the line to be ready is the one to do.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from explorer.compiler import GraphBuilder, Value, back, latest, where
from explorer.problems.expression import tokens as t
from explorer.programs.expression.logic import all_of, any_of, one_of
from explorer.programs.expression.numerals import Numeral
from explorer.programs.expression.text import DIGIT, Text
from explorer.vocabulary import START


class Role(IntEnum):
    """What a token does in a line. Up to `POWER`, each binds at least as tightly as the last."""

    EDGE = 0
    OPENS = 1
    PLUS = 2
    MINUS = 3
    TIMES = 4
    DIVIDE = 5
    SIGN = 6
    POWER = 7
    PERCENT = 8
    CLOSES = 9
    OTHER = 10


ROLES = {START: Role.EDGE, t.EQUALS: Role.EDGE, "(": Role.OPENS, ")": Role.CLOSES}
ROLES |= {"+": Role.PLUS, "-": Role.MINUS, "*": Role.TIMES, "/": Role.DIVIDE}
ROLES |= {"^": Role.POWER, "%": Role.PERCENT}
WAITS_FOR = {t.EQUALS: Role.EDGE, "%": Role.EDGE, ")": Role.PLUS, "+": Role.PLUS, "-": Role.PLUS}
WAITS_FOR |= {"*": Role.TIMES, "/": Role.TIMES}
NEVER = len(Role)
OPERAND_END = *DIGIT, ")", "%"


@dataclass(frozen=True)
class Operand:
    """`top` and `bottom` are positions of last digits. Position 0 holds no number, and reads 0."""

    top: Value
    bottom: Value
    is_fraction: Value
    places: Value
    is_negative: Value
    start: Value  # of its sign, or else of its first digit
    is_bracketed: Value


@dataclass(frozen=True)
class Step:
    """The operation chosen in the last whole line. A lone operand is `y`, and `x` a constant."""

    x: Operand
    y: Operand
    operator_at: Value
    next_at: Value  # the token after y
    sums: Value  # adds or subtracts
    subtracts: Value
    multiplies: Value
    divides: Value
    raises: Value
    is_lone: Value
    negates: Value
    takes_percent: Value
    role: Value  # of every token, not of the step


class Ready(NamedTuple):
    """What each token knows of the operand before it, and of the operator before that."""

    is_negative: Value
    start: Value
    operator: Value
    is_first: Value  # this token shows that the operation is ready, and none before it did


def find_ready(g: GraphBuilder, text: Text, role_before: Value, role_two_before: Value) -> Ready:
    starts = starts_signed_number(g, text)
    is_negative = g.let("number has a sign", latest(starts, text.is_("-")))
    start = g.let("where the number starts", latest(starts, g.position))
    near = g.let("role before the number", latest(starts, role_before))
    far = g.let("role before its bracket", latest(starts, role_two_before))

    # No operation was ready at the `)` before this token, so that holds one number alone.
    bracketed = text.after(")")
    least = g.token("role that it waits for", lambda token: WAITS_FOR.get(token, NEVER))
    spare_brackets = all_of(text.is_(")"), bracketed)
    least = g.let("least role", least - spare_brackets + NEVER * (1 - text.after(*OPERAND_END)))
    is_ready = g.let("an operation is ready", where(bracketed, far >= least, near >= least))
    operator = where(text.is_("%"), Role.PERCENT, where(bracketed, far, near))
    operator = g.let("operator that is ready", operator)
    return Ready(is_negative, start, operator, first_in_line(g, text, is_ready))


def choose_step(g: GraphBuilder, text: Text, numeral: Numeral) -> Step:
    """Hand the first ready operation on: to the end of its line, and from there to every token."""
    with g.stage("find the next step"):
        role, *roles_before = (read_role(g, text, distance) for distance in range(3))
        is_negative, start, operator, is_first = find_ready(g, text, *roles_before)
        bracketed = text.after(")")

        def in_line(name: str, value: Value) -> Value:
            return g.let(f"{name}, in this line", latest(is_first, value))

        def kept(name: str, value: Value) -> Value:
            """A new line has operations too, which must wait until it is finished."""
            value = g.let(f"{name}, at the line's end", value) if value.units else value
            return g.let(name, latest(text.ends_line, value))

        def chosen(name: str, value: Value) -> Value:
            return kept(name, in_line(name, value))

        operator_at, last_digit = start - 1 - bracketed, g.position - 1 - bracketed
        x_at = g.at("last digit before the operator", operator_at, last_digit)
        x_bracketed = g.at("bracket before the operator", operator_at, bracketed)
        lone = one_of(operator <= Role.OPENS, operator == Role.SIGN, operator == Role.PERCENT)
        lone = g.let("has one operand", lone)
        x_at = chosen("last digit of x", g.let("last digit of any x", (1 - lone) * x_at))
        y_at = chosen("last digit of y", last_digit)
        next_at = chosen("position after y", g.position)
        is_lone, operator = in_line("y is alone", lone), in_line("operator", operator)

        is_fraction = g.let("number is a bottom", numeral.mark == g.id(t.BAR))
        top = g.let("last digit of the top", where(is_fraction, numeral.before - 1, g.position))
        bottom = g.let("last digit of the bottom", is_fraction * g.position)
        facts = {"top": top, "bottom": bottom, "is a fraction": is_fraction}
        facts |= {"places": numeral.places, "has a sign": is_negative, "start": start}

        def operand(name: str, at: Value, bracketed: Value) -> Operand:
            found = [g.at(f"{name}: {fact}", at, value) for fact, value in facts.items()]
            found.append(chosen(f"{name}: is in brackets", bracketed))
            return Operand(*found)

        return Step(
            operand("x", x_at, x_bracketed),
            operand("y", y_at, bracketed),
            chosen("position of the operator", operator_at),
            next_at,
            sums=kept("adds or subtracts", one_of(operator == Role.PLUS, operator == Role.MINUS)),
            subtracts=kept("subtracts", operator == Role.MINUS),
            multiplies=kept("multiplies", one_of(operator == Role.TIMES, is_lone)),
            divides=kept("divides", operator == Role.DIVIDE),
            raises=kept("raises to a power", operator == Role.POWER),
            is_lone=kept("y is alone", is_lone),
            negates=kept("negates", operator == Role.SIGN),
            takes_percent=kept("takes a percentage", operator == Role.PERCENT),
            role=role,
        )


def read_role(g: GraphBuilder, text: Text, distance: int) -> Value:
    """Of the token that far back. A minus that follows no operand is a sign."""
    name = f"role {distance} back" if distance else "role"
    role = g.token(f"{name}, by token", lambda token: ROLES.get(token, Role.OTHER))
    if distance:
        role = g.let(f"{name}, unless a sign", back(distance, role))
    is_minus = text.after("-", distance=distance) if distance else text.is_("-")
    is_sign = all_of(is_minus, 1 - text.after(*OPERAND_END, distance=distance + 1))
    return g.let(name, role + (Role.SIGN - Role.MINUS) * is_sign)


def starts_signed_number(g: GraphBuilder, text: Text) -> Value:
    in_number = text.is_(*DIGIT, ".")
    is_sign = all_of(text.is_("-"), 1 - text.after(*OPERAND_END))
    is_unsigned = all_of(in_number, 1 - text.after(*DIGIT, ".", t.BAR, "-"))
    is_subtracted = all_of(in_number, text.after("-"), text.after(*OPERAND_END, distance=2))
    return g.let("starts a number", one_of(is_sign, is_unsigned, is_subtracted))


def first_in_line(g: GraphBuilder, text: Text, is_ready: Value) -> Value:
    was_ready, starts_line = g.let("follows a ready one", back(1, is_ready)), text.after(t.EQUALS)
    mark = g.let("follows a ready one or =", any_of(was_ready, starts_line))
    is_late = g.let("follows a ready one of this line", all_of(was_ready, 1 - starts_line))
    is_late = g.let("this line has had a ready one", latest(mark, is_late))
    return g.let("is the first ready one", all_of(is_ready, 1 - is_late))
