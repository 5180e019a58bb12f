"""Seeded expressions that lean on what is hard: signs, zeros, nesting, carries and Euclid."""

from collections.abc import Callable, Iterator
from itertools import product
from random import Random

from explorer.problems.expression.tokens import DIGITS

OPERATORS = "+-*/^"


def long_number(random: Random, digits: int) -> int:
    """Of any length, and often rich in the noughts and nines that make long carries."""
    alphabet = random.choice([DIGITS, DIGITS, "09", "9", "0019", "0599"])
    return int("".join(random.choices(alphabet, k=random.randint(1, digits))))


def small_number(random: Random, with_decimals: bool) -> str:
    whole = str(random.choice([0, 1, 2, 10, *random.sample(range(10), 5), random.randrange(100)]))
    if not with_decimals or random.random() < 0.4:
        return "0" * (random.random() < 0.03) + whole
    decimal = f"{whole}.{random.choice(['0', '5', '25', '50', '05', random.randrange(1000)])}"
    return random.choice([decimal, decimal, decimal.lstrip("0"), f"{whole}%", f"{decimal}%"])


def tree(random: Random, operators: int, kinds: str, with_decimals: bool) -> str:
    """Brackets are put in at random, so precedence often regroups what was drawn."""
    if not operators:
        text = small_number(random, with_decimals)
    elif (operator := random.choice(kinds)) == "^":
        exponent = random.choice(["0", "1", "2", "2", "3", "5", "(1+1)", "2^0", "--2", "(6/2)"])
        text = f"{tree(random, operators - 1, kinds, with_decimals)}^{exponent}"
    else:
        on_left = random.randrange(operators)
        sides = (tree(random, n, kinds, with_decimals) for n in (on_left, operators - 1 - on_left))
        text = operator.join(sides)
    while random.random() < (0.6 if operators else 0.25):
        rare = ["({})", "-({})", *["({})%"] * with_decimals]
        text = random.choice(["({})" if operators else "-{}"] * 4 + rare).format(text)
        if random.random() < 0.6:
            break
    return text


def whole_numbers(random: Random, digits: int) -> str:
    return tree(random, random.randint(1, 12), "+-*", with_decimals=False)


def fractions(random: Random, digits: int) -> str:
    return tree(random, random.randint(1, 5), "+-*//^", with_decimals=False)


def decimals(random: Random, digits: int) -> str:
    return tree(random, random.randint(0, 4), "++--**/^", with_decimals=True)


def long_carries(random: Random, digits: int) -> str:
    a, operator = long_number(random, digits), random.choice("+-*")
    b = long_number(random, max(1, digits - len(str(a))) if operator == "*" else digits)
    b = abs(a + random.randint(-2, 2)) if operator == "-" and random.random() < 0.3 else b

    def dressed(number: int) -> str:
        text = str(number)
        point = random.randrange(len(text)) if random.random() < 0.25 else len(text)
        return random.choice(["", "", "-"]) + f"{text[:point]}.{text[point:]}".removesuffix(".")

    return f"{dressed(a)}{operator}{dressed(b)}"


def hard_quotients(random: Random, digits: int) -> str:
    """A remainder of almost nothing, or almost the divisor, is where a guessed digit is wrong."""
    divisor = long_number(random, digits) or 1
    quotient = long_number(random, max(1, digits - len(str(divisor))))
    return f"{quotient * divisor + random.choice([0, 0, 1, divisor - 1])}/{divisor}"


def fibonacci_neighbours(digits: int) -> list[tuple[int, int]]:
    """No two numbers of their size keep Euclid busy for longer."""
    pairs = [(1, 1)]
    while sum(pairs[-1]) < 10**digits:
        pairs.append((sum(pairs[-1]), pairs[-1][0]))
    return pairs


def long_euclid(random: Random, digits: int) -> str:
    pair = random.sample(random.choice(fibonacci_neighbours(digits)), 2)
    common = random.choice([1, 1, 2, long_number(random, 3) or 1])
    return "/".join(str(common * number) for number in pair)


def powers(random: Random, digits: int) -> str:
    base = random.choice(["2", "(-3)", "-7", "10", "0.5", "1.1", "(2/3)", "(-1/2)", "0", "(-1)"])
    exponent = random.choice([random.randint(0, digits), random.randint(0, 3 * digits)])
    return f"{base}^{long_number(random, digits) if base in ('0', '(-1)') else exponent}"


FAMILIES: dict[str, Callable[[Random, int], str]] = {
    "whole numbers": whole_numbers,
    "fractions": fractions,
    "decimals": decimals,
    "long carries": long_carries,
    "hard quotients": hard_quotients,
    "long Euclid": long_euclid,
    "powers": powers,
}


def one_digit_expressions() -> Iterator[str]:
    """Every expression of up to three one-digit operands, bracketed in each way."""
    yield from DIGITS
    yield from map("".join, product(DIGITS, OPERATORS, DIGITS))
    for shape in ("{}{}{}{}{}", "({}{}{}){}{}", "{}{}({}{}{})"):
        for parts in product(DIGITS, OPERATORS, DIGITS, OPERATORS, DIGITS):
            yield shape.format(*parts)
