"""Pays with tokens: it rewrites the expression one operation at a time, as a pupil would.

    2*(3+4*5)=2*(3+20)=2*23=46

Nothing is remembered but the text. For each token it reads the last line, chooses the operation,
works out the whole of one number, and writes one digit of that or copies one token.
"""

from explorer.compiler import Graph, GraphBuilder, where
from explorer.problems.expression import tokens as t
from explorer.programs.expression.arithmetic import multiply_and_add, times_it_goes
from explorer.programs.expression.choosing import choose_step
from explorer.programs.expression.factors import choose_factors
from explorer.programs.expression.faults import find_faults, giving_up
from explorer.programs.expression.marks import fixed_mark, next_mark
from explorer.programs.expression.numerals import read_numerals
from explorer.programs.expression.powers import follow_power
from explorer.programs.expression.scratch import read_scratch
from explorer.programs.expression.spelling import find_sign, spell
from explorer.programs.expression.surroundings import find_span
from explorer.programs.expression.text import Text
from explorer.programs.expression.writing import lay_out, next_token

SHORTEST_PROMPT = 3  # tokens; a longer one leaves less of the context to the working


def expression(digits: int) -> Graph:
    g = GraphBuilder(t.VOCABULARY)
    text = Text(g)
    numeral = read_numerals(g, text, digits)
    step = choose_step(g, text, numeral)
    span = find_span(g, text, step)
    scratch = read_scratch(g, text, numeral)
    power = follow_power(g, text, numeral, step, scratch)

    factors = choose_factors(g, text, numeral, step, scratch)
    result = multiply_and_add(g, factors, t.room_for(digits))
    goes = times_it_goes(g, factors.c, factors.d)
    number = spell(g, result, factors.places, digits)
    is_negative = find_sign(g, text, step, span, scratch, power, result)

    layout = lay_out(g, text, numeral, span, scratch, number, is_negative)
    mark = next_mark(g, text, step, span, scratch, power)
    token = next_token(g, text, span, scratch, number, layout, goes, mark)
    fixed = fixed_mark(g, text, step, scratch)
    faults = find_faults(g, text, numeral, step, power, digits)

    with g.stage("write the next token"):
        is_fixed = g.let("writes a fixed mark", fixed > 0)
        gives_up = g.let("gives up", where(is_fixed, faults > 0, faults + number.is_too_wide > 0))
        token = where(gives_up, giving_up(g, text), where(is_fixed, fixed, token))
        return g.finish(token, SHORTEST_PROMPT, g.target.context - SHORTEST_PROMPT)
