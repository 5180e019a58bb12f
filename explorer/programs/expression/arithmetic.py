"""A·B ± C·D by long multiplication, all columns at once, and how often a divisor goes."""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer.compiler import GraphBuilder, Value, add_up, clamp, constant, where
from explorer.programs.expression.factors import Factors
from explorer.programs.expression.logic import one_of

PAIR, GROUP = 100, 10_000
ZERO = constant(0)
BEYOND_REPAIR = 2**14  # no carry from below could bring a last column this large back into range


@dataclass(frozen=True)
class Result:
    digits: list[Value]  # of its size, the ones first
    is_negative: Value
    is_positive: Value
    overflows: Value  # above 0 if the digits are not to be trusted


def multiply_and_add(g: GraphBuilder, f: Factors, room: int) -> Result:
    with g.stage("multiply digits"):
        c = [g.let(f"±C, pair {i}", pair * f.sign) for i, pair in enumerate(f.c)]
        columns = [
            g.let(f"column {k}", column(f.a, f.b, k) + column(f.d, c, k)) for k in range(room // 2)
        ]
        left_out = g.let("A·B past the last column", beyond(f.a, f.b, len(columns)))
        right_out = g.let("C·D past the last column", beyond(f.d, c, len(columns)))
        spills = g.let("a product spills", (left_out > 0) + (right_out != 0))

    with g.stage("carry"):
        groups = in_groups(passed_on(g, columns))
        # Which of the total and its negative is wanted shows only at the end, so carry both.
        plus = carried(g, "total", groups)
        minus = carried(g, "negated total", [-group for group in groups])
        is_negative = g.let("total is negative", plus[-1] < 0)
        is_positive = g.let("total is positive", minus[-1] < 0)
        too_large = g.let("total is too large", one_of(plus[-1] >= GROUP, minus[-1] >= GROUP))
        digits = []
        for i, (kept, negated) in enumerate(zip(plus, minus, strict=True)):
            size = where(is_negative, clamp(negated, 0, GROUP - 1), clamp(kept, 0, GROUP - 1))
            digits += digits_of(g, f"size of group {i}", size)
    return Result(digits, is_negative, is_positive, spills + too_large)


def column(a: Sequence[Value], b: Sequence[Value], k: int) -> Value:
    return add_up(a[i] * b[k - i] for i in range(len(a)) if 0 <= k - i < len(b))


def beyond(a: Sequence[Value], b: Sequence[Value], columns: int) -> Value:
    return add_up(pair * add_up(b[columns - i :]) for i, pair in enumerate(a))


def passed_on(g: GraphBuilder, columns: list[Value]) -> list[Value]:
    """Every column passes its hundreds on at once. That leaves room to join them in twos."""
    split = [g.divide(f"hundreds of column {k}", x, PAIR) for k, x in enumerate(columns[:-1])]
    last = g.let("last column", clamp(columns[-1], -BEYOND_REPAIR, BEYOND_REPAIR))
    kept, received = (
        [*(rest for _, rest in split), last],
        [ZERO, *(hundreds for hundreds, _ in split)],
    )
    return [g.let(f"column {k}, passed on", kept[k] + received[k]) for k in range(len(columns))]


def in_groups(pairs: Sequence[Value]) -> list[Value]:
    return [pairs[i] + PAIR * add_up(pairs[i + 1 : i + 2]) for i in range(0, len(pairs), 2)]


def carried(g: GraphBuilder, name: str, groups: list[Value]) -> list[Value]:
    """Ripple the carry. The last group keeps what it gets, and so has the sign of the whole."""
    settled, carry = [], ZERO
    for i, group in enumerate(groups[:-1]):
        carry, rest = g.divide(f"{name}, carry from group {i}", group + carry, GROUP)
        settled.append(rest)
    return [*settled, groups[-1] + carry]


def digits_of(g: GraphBuilder, name: str, group: Value) -> list[Value]:
    group = g.let(name, group)
    above = [group, *(g.let(f"{name} // {unit}", group // unit) for unit in (10, 100, 1000)), ZERO]
    return [
        (above[i] - 10 * above[i + 1]).known(0, 9, "digit {} of {}", i, group) for i in range(4)
    ]


def times_it_goes(g: GraphBuilder, part: list[Value], divisor: list[Value]) -> Value:
    """Try all nine multiples of the divisor at once, from the highest digits down."""
    with g.stage("find the quotient digit"):
        groups = list(zip(in_groups(part), in_groups(divisor), strict=True))
        fits = []
        for times in range(1, 10):
            *higher, lowest = (have - times * need for have, need in reversed(groups))
            lead = ZERO
            for i, gap in enumerate(higher):
                # Lower digits make up less than 10, so a greater lead need not be known exactly.
                lead = g.let(f"lead over {times} divisors, {i}", clamp(GROUP * lead + gap, -10, 10))
            fits.append(GROUP * lead + lowest >= 0)
        return g.let("quotient digit", add_up(fits))
