"""From what a user typed to one of the problems that the model was taught, or to a refusal."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from explorer.problems.school import families
from explorer.problems.school.expression_parser import read_expression, whole_number
from explorer.problems.school.families import SchoolProblem
from explorer.problems.spelling import in_symbols
from explorer.problems.typed import quoted, tidy
from explorer.refusal import Refusal

DECIMAL = r"([0-9]+(?:\.[0-9]+)?|\.[0-9]+)"
BRACKETED = r"\( ?[0-9]+ ?/ ?[0-9]+ ?\)"
SIDE = rf"({BRACKETED}|[0-9]+(?: ?/ ?[0-9]+)?)"  # a fraction, or a whole number
TIGHT_SIDE = rf"({BRACKETED}|[0-9]+(?:/[0-9]+)?)"
# A bare slash divides only beside brackets, and a spaced one only if the others are tight.
BETWEEN_SIDES = r"[-+*÷]|of|(?<=\))/(?![0-9]+ ?/)|/(?=\()"
COMMANDS = {  # the pattern of the arguments, and an example
    "cmp": (r"([0-9]+)(?: ?, ?| and | with | to )([0-9]+)", "cmp 12 45"),
    "len": (r"(0|[1-9][0-9]*)", "len 12345"),
    "succ": (r"([0-9]+)", "succ 99"),
    "simplify": (r"([0-9]+) ?/ ?([0-9]+)", "simplify 6/8"),
}
SYNONYMS = {"compare": "cmp"}


def parse(typed: str) -> SchoolProblem:
    if re.search("cmp|compare", text := tidy(typed), re.IGNORECASE):
        typed = re.sub(r"(?<=[0-9]) (?=[0-9])", " and ", text)  # "cmp 12 345" holds no 12,345
    text = unwrapped(in_symbols(typed))
    for read in (read_command, read_percentage, read_decimals, read_fractions):
        if problem := read(text):
            return problem
    return read_expression(text)


def unwrapped(text: str) -> str:
    wrapped = re.fullmatch(r"\( ?([^()]+?) ?\)", text)
    return wrapped[1] if wrapped else text


def read_command(text: str) -> SchoolProblem | None:
    word = re.split("[^a-z]", text)[0]
    name = SYNONYMS.get(word, word)
    if name not in COMMANDS:
        return None
    pattern, example = COMMANDS[name]
    match = re.fullmatch(pattern, unwrapped(text.removeprefix(word).lstrip(": ")))
    if not match:
        raise Refusal(
            f"Cannot read {quoted(text)}; write it like {example}, in whole numbers from 0 "
            "without leading zeros."
        )
    if name == "simplify":
        return families.Simplify(*fraction(match.groups(), families.LARGEST_TO_SIMPLIFY))
    numbers = (whole_number(digits, families.WHOLE_DIGITS, name) for digits in match.groups())
    return families.Primitive(name, tuple(numbers))


def read_percentage(text: str) -> SchoolProblem | None:
    if "%" not in text:
        return None
    match = re.fullmatch(rf"{DECIMAL} ?% ?(?:of ?([0-9]+)|as (frac|dec))", text)
    if not match:
        raise Refusal(
            f"Cannot read {quoted(text)} as a percentage; write it in whole numbers, "
            "like 25% of 80, 20% as frac or 15% as dec."
        )
    percent = Fraction(match[1])
    if percent.denominator != 1 or not 1 <= percent <= 100:
        raise Refusal(f"{quoted(match[1])} percent was not taught; use a whole number, 1 to 100.")
    if match[2]:
        base = whole_number(match[2], families.PERCENT_BASE_DIGITS, "percentages")
        return families.PercentOf(int(percent), base)
    return families.PercentAs(int(percent), match[3])


def read_decimals(text: str) -> SchoolProblem | None:
    if not re.search(r"\.[0-9]", text):
        return None
    match = re.fullmatch(rf"{DECIMAL} ?([-+]) ?{DECIMAL}", text)
    if not match:
        raise Refusal(
            "Decimals were taught only as the sum or difference of two numbers from 0; "
            "write one like 3.25 + 1.4."
        )
    a, b = hundredths(match[1]), hundredths(match[3])
    if a % 100 == b % 100 == 0:
        return families.Sum(a // 100, match[2], b // 100)
    return families.DecimalSum(a, match[2], b)


def hundredths(decimal: str) -> int:
    if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{2}0", decimal):
        raise Refusal(
            f"{quoted(decimal)} is ambiguous, as the point may separate thousands; "
            f"write {decimal.replace('.', '')} or {decimal.rstrip('0').removesuffix('.')}."
        )
    value = 100 * Fraction(decimal)
    if value.denominator != 1 or value >= 100 * 10**families.DECIMAL_DIGITS:
        raise Refusal(
            f"{quoted(decimal)} is too long; use at most {families.DECIMAL_DIGITS} digits "
            "before the point and 2 after it."
        )
    return int(value)


def read_fractions(text: str) -> SchoolProblem | None:
    match = re.fullmatch(rf"{SIDE} ?({BETWEEN_SIDES}) ?{SIDE}", text)
    match = match or re.fullmatch(rf"{TIGHT_SIDE}( / ?|/ ){TIGHT_SIDE}", text)
    if not match or "/" not in match[1] + match[3]:
        return None
    operator = match[2].strip().replace("/", "÷").replace("of", "*")
    left, right = re.findall("[0-9]+", match[1]), re.findall("[0-9]+", match[3])
    if operator == "÷" and len(left) == 1 and "(" not in match[3]:
        return None  # 8 ÷ 4/2 could be 1 or 4, and the expression reader says so
    small = all(int(term) <= families.LARGEST_TERM for term in left + right)
    if not (small and len(left + right) == 4):
        with suppress(Refusal):  # 12/2+3 and 84/4+36/6 are sums of whole numbers
            return read_expression(text)
    a, b = (fraction(side, families.LARGEST_TERM) for side in (left, right))
    if operator == "÷" and b[0] == 0:
        raise Refusal(f"{quoted(text)} divides by zero; change the second fraction.")
    return families.TwoFractions(a, operator, b)


def fraction(terms: Sequence[str], largest: int) -> tuple[int, int]:
    top, bottom = terms if len(terms) == 2 else (terms[0], "1")
    shown = quoted("/".join(terms))
    if int(bottom) == 0:
        raise Refusal(f"{shown} divides by zero; change the denominator.")
    if max(int(top), int(bottom)) > largest:
        raise Refusal(
            f"{shown} is too large for a problem of fractions; use numbers up to {largest}."
        )
    return int(top), int(bottom)
