"""Pays with tokens: one column at a time, writing each carry down and reading it back.

`478+365=` is continued `3[1]4[1]8[0]0[0]=843`: a digit and a [carry] for each column, ones first.
"""

from explorer.calculators import captions
from explorer.calculators.calculator import Calculator
from explorer.calculators.columns import column_total, compare
from explorer.calculators.reading import SYMBOLS, Prompt, count, read_prompt
from explorer.calculators.splitting import choose, in_parts, store, take_tens
from explorer.calculators.writing import finish, length_of, signed
from explorer.compiler import Graph, GraphBuilder, Value, back, latest, maximum, where
from explorer.problems.arithmetic.domains import ScratchpadDomain
from explorer.vocabulary import END, Vocabulary


def scratchpad(width: int, ops: str) -> Graph:
    carries = {f"[{carry}]": carry for carry in range(-1, 9 * width + 1 if "*" in ops else 2)}
    most_columns = 2 * width if "*" in ops else width + 1
    g = GraphBuilder(Vocabulary((*SYMBOLS, *carries)))
    prompt = read_prompt(g, width, ops)
    order, negative = compare(g, prompt)
    is_carry = g.token("is a carry", lambda token: token in carries)
    written_carry = g.token("carry on this token", lambda token: carries.get(token, 0))
    column = count(g, "current column", is_carry, 2 * most_columns, role="column")

    with g.stage("column totals"):
        a = g.let("left digit in this column", choose(g, "left", column, [*prompt.left, 0]))
        b = where(prompt.answering, choose(g, "right", column, [*prompt.right, 0]), 0)
        b = g.let("right digit in this column", b)
    with g.stage("multiply digits"):
        # Two tokens ago was the column before, so the text itself shifts the right operand along.
        shifted = [g.let(f"right digit {i} columns ago", back(2 * i, b)) for i in range(width)]
        products = in_parts(g, map(Value.__mul__, prompt.left, shifted))
    with g.stage("column totals"):
        total = store(g, "column total", column_total(prompt, a, b, order, products), "total")

    with g.stage("carry"):
        carry_in = g.let("carry read back", latest(is_carry, written_carry), "carry")
        taken, rest = take_tens(g, "the column", total, carry_in)
        # Dividing by 100 and then by 10 takes far fewer neurons than by 10 alone.
        hundreds, rest = g.divide("hundreds to carry", rest, 100)
        tens, digit = divmod(rest, 10)
        digit = g.let("digit to write", digit)
        carry = g.let("carry to write", taken + 10 * hundreds + tens)

    with g.stage("write the working"):
        done = g.let("all columns are done", column >= columns_needed(g, prompt))
        after_carry = where(done, g.id("="), g.id("0") + digit)
        working = where(prompt.is_digit, g.id("[0]") + carry, after_carry)

    copying, answer = copy_answer(g, prompt, is_carry, negative, most_columns)
    with g.stage("write the answer"):
        return finish(g, prompt, where(copying, answer, working), 3 * most_columns + 2)


def columns_needed(g: GraphBuilder, prompt: Prompt) -> Value:
    left, right = length_of(g, "left", prompt.left), length_of(g, "right", prompt.right)
    longer = maximum(left, right)
    needed = prompt.by_operator({"+": longer + 1, "-": longer, "*": left + right})
    return g.let("columns needed", needed)


def copy_answer(
    g: GraphBuilder, prompt: Prompt, is_carry: Value, negative: Value, most: int
) -> tuple[Value, Value]:
    """Whether the working is closed, and the answer's next token: its digits, read backwards."""
    with g.stage("read the working"):
        follows_carry = g.let("follows a carry", back(1, is_carry))
        closes = g.let("closes the working", prompt.is_equals * follows_carry)
        copying = g.let("working is closed", latest(closes, closes))
        # The answer starts at the last digit of the working that is not 0, or else at the first.
        may_lead = where(prompt.is_digit, where(follows_carry, prompt.digit > 0, 1), 0)
        leads = g.let("leads the answer so far", where(copying, 0, may_lead))
        # Running off the front of the working reads as the end token.
        token = g.let("as a token", where(prompt.answering, g.id("0") + prompt.digit, g.id(END)))
        behind = [g.let(f"digit {i} columns ago", back(2 * i, token)) for i in range(most)]
        answer = [g.let(f"answer token {i + 1}", latest(leads, x)) for i, x in enumerate(behind)]
    position = count(g, "position in the answer", copying, most + 1)
    with g.stage("write the answer"):
        token = choose(g, "answer", position - 1 - negative, [*answer, g.id(END)])
        return copying, signed(g, prompt, negative, token)


CALCULATOR = Calculator(
    "scratchpad",
    scratchpad,
    pays_with="tokens",
    summary="Shows its working. Each carry is written down as a token, and read back.",
    max_digits=64,
    problems=ScratchpadDomain,
    narration=captions.SCRATCHPAD,
)
