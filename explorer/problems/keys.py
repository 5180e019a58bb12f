"""What an answer key means, and whether an answer agrees with it.

A key is read however people write it. An answer is taken as the model wrote it, or not at all.
"""

import re
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from explorer.problems.notation import CURRENCY, untypeset
from explorer.problems.typed import MAX_CHARACTERS, join_thousands, plain_characters
from explorer.problems.words.number_words import in_digits

POINT, COMMA = ".", ","
FLOAT_DIGITS = 15  # a spreadsheet keeps no more, and what it shows beyond them is noise

ANSWER = re.compile(r"(?!-0$)-?(?:0|[1-9][0-9]*)(?:\.[0-9]+|/[1-9][0-9]*)?")
WHOLE = re.compile(r"-?[0-9]{1,999}")
CONCLUSION = re.compile(r"(?s).*(?:####|\banswer(?: is)? ?:|\banswer is\b|(?=\\boxed))", re.I)
BOXED = re.compile(r"\\boxed ?\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}")
ABOUT = re.compile(r"[≈~]|\b(?:about|approx(?:imately|\.)?|roughly)(?![a-z])", re.I)
ROUNDED = re.compile(r",? ?\(?(?:to )?[0-9]+ ?(?:d\.? ?p\.?|decimal places?)\)?$", re.I)
MONEY = re.compile(rf"(?:\b[A-Z]{{1,2}})?{CURRENCY}|\b(?:USD|EUR|GBP|CHF|INR|Rs|kr)(?![a-z])\.?")
REMAINDER = re.compile(r"(?:q ?= ?)?([0-9]+),? ?(?:r|rem|rest|remainder)\.? ?=? ?([0-9]+)", re.I)
QUANTITY = re.compile(
    r"""(?P<subject> [A-Z][A-Za-z',: ]*[ :] )??
        (?P<sign> [-+] | (?i:minus|negative) )? \ ?
        (?: (?: (?P<whole>[0-9]+) (?:\ and\ |[- ]) )?
            \(? (?P<top>-?[0-9]+) \ ?/\ ? (?P<bottom>[0-9]+) \)?
          | (?P<decimal>[0-9]*\.[0-9]*) \( (?P<recurring>[0-9]+) \)
          | (?P<digits> [0-9]+ (?:\.[0-9]+)? | \.[0-9]+ )
            (?: (?:[eE] | \ ?[*x]\ ?10\^) (?P<exponent>[-+]?[0-9]{1,3}) )?
            (?P<goes_on> \.\.\. | … | \ recurring )?
        )
        (?P<scale> \ ?% | \ (?i:per\ ?cent | dozen | hundred | thousand | [mb]illion)\b )?
        (?P<unit> \ ? \(? (?: (?:[^\W\d_] | °) (?:[^\W\d_] | [-/.,' ] | \^[23])* | /[a-z]+ ) \)? )?
    """,
    re.VERBOSE,
)
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
# Beside a number these change its value or make it something else, so they are no mere unit.
NOT_A_UNIT = re.compile(
    r"^ ?(?:[kKMBxeiπ]|bn|squared|cubed|or .*)$|π|\b(?i:pi|not|than|below|minus|negative|sqrt|root"
    r"|half|halves|thirds?|quarters?|(?:four|fif|six|seven|eigh|nin|ten|hundred|thousand)ths?"
    r"|dozens?|hundreds?|thousands?|tens|[a-z]+illions?|lakhs?|crores?|repeating"
    r"|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b"
)


class Reading(NamedTuple):
    value: Fraction
    step: Fraction = Fraction(0)  # what it is rounded to: 1/100 for 3.33, and 0 if it is exact

    def covers(self, exact: Fraction) -> bool:
        """A tie may have been rounded away from zero, as at school, or to an even digit."""
        gap = 2 * abs(exact - self.value)
        if gap and gap == self.step:
            return abs(exact) < abs(self.value) or self.value / self.step % 2 == 0
        return gap <= self.step


class Key(NamedTuple):
    text: str  # as a plain number
    readings: tuple[Reading, ...]

    def agrees(self, answer: str) -> bool:
        """
        >>> key = read_key("£3.33 each")
        >>> key.agrees("10/3"), key.agrees("3.34"), key.agrees("03.33")
        (True, False, False)
        """
        value = value_of(answer)
        return value is not None and any(reading.covers(value) for reading in self.readings)


def value_of(answer: str) -> Fraction | None:
    """Of a well-formed answer. `007` and `1.2.3` have none."""
    return Fraction(answer) if len(answer) < 4000 and ANSWER.fullmatch(answer) else None


def by_decimal_mark(written: str, problem: str = "") -> dict[str, Key]:
    """What a key means where decimals have a point, and where they have a comma.

    >>> [{mark: key.text for mark, key in by_decimal_mark(k).items()} for k in ("2,500", "2,5")]
    [{'.': '2500', ',': '2.500'}, {',': '2.5'}]
    """
    text = conclusion(written)
    swapped = re.sub(r"(?<=[0-9])[.,](?=[0-9])", lambda m: ",."[m[0] == COMMA], text)
    spellings = {POINT: text} if swapped == text else {POINT: text, COMMA: swapped}
    return {mark: key for mark in spellings if (key := read_key(spellings[mark], problem))}


def conclusion(written: str) -> str:
    """The end of a worked solution, in plain characters."""
    if marked := CONCLUSION.match(written):
        written = written[marked.end() :]
        written = boxed[0] if (boxed := BOXED.match(written[:MAX_CHARACTERS])) else written
    if len(written) > MAX_CHARACTERS:
        return ""
    return untypeset(plain_characters(written).strip().removeprefix("'").strip('*"'))


def exact_text(written: str) -> str:
    """A key that is not a value, without what only sets its symbols apart.

    >>> exact_text("'0123"), exact_text("B, A, E"), exact_text("10,2")
    ('0123', 'BAE', '10,2')
    """
    text = "".join(plain_characters(written).split()).removeprefix("'")
    return text[::2] if re.fullmatch(r"[^,](?:,[^,])+", text) else text


def read_key(text: str, problem: str = "") -> Key | None:
    """`problem` gives the divisor of '20 r 5', and tells whether 25% may stand for 25."""
    if WHOLE.fullmatch(text):
        return Key(str(int(text)), (Reading(Fraction(text)),))
    text = re.sub(r"(?i)^one\b(?! hundred| thousand)", "1", text.replace("·", POINT))
    text = join_thousands(in_digits(text))
    if division := REMAINDER.fullmatch(text):
        return with_remainder(int(division[1]), int(division[2]), problem)
    is_rounded = bool(ABOUT.search(text) or ROUNDED.search(text))
    text = ROUNDED.sub("", ABOUT.sub("", re.split("=|(?<=.)≈", text)[-1]))
    text = " ".join(MONEY.sub(" ", text).split())
    text = re.sub(r"(?<!\.)\.$|[.,]-$", "", text).strip()
    # Accounts write a debt as (225) or 225-.
    text = re.sub(r"^\( ?([0-9.]+%?) ?\)$|^([0-9.]+)-$", r"-\1\2", text)
    found = QUANTITY.fullmatch(text)
    if not found or any(NOT_A_UNIT.search(found[part] or "") for part in ("subject", "unit")):
        return None
    with suppress(ZeroDivisionError):
        return scaled(found, magnitude(found, is_rounded), problem)
    return None


def magnitude(found: re.Match[str], is_rounded: bool) -> Reading:
    if found["top"]:
        return Reading(int(found["whole"] or 0) + Fraction(int(found["top"]), int(found["bottom"])))
    if recurring := found["recurring"]:
        places = len(found["decimal"].partition(".")[2])
        tail = Fraction(int(recurring), 10**places * (10 ** len(recurring) - 1))
        return Reading(Fraction(f"0{found['decimal']}0") + tail)
    number = Decimal(f"{found['digits']}e{found['exponent'] or 0}")
    value, (_, digits, last_place) = Fraction(number), number.as_tuple()
    if "." not in found["digits"] and not is_rounded and not is_percentage(found):
        return Reading(value)
    step = Fraction(10) ** int(last_place)
    if found["goes_on"] or len(digits) >= FLOAT_DIGITS:
        step *= 2  # it may have been cut off, and not rounded
    if FLOAT_DIGITS <= len(digits) <= FLOAT_DIGITS + 2:
        step = max(step, min(value, Fraction(1000)) / 10**12)
    return Reading(value, step)


def is_percentage(found: re.Match[str]) -> bool:
    return bool(found["scale"]) and found["scale"].strip().lower() not in SCALES


def scaled(found: re.Match[str], size: Reading, problem: str) -> Key:
    sign = 1 if found["sign"] in (None, "+") else -1
    factors = [Fraction(SCALES.get((found["scale"] or "").strip().lower(), 1))]
    if is_percentage(found):
        asks_for_one = re.search(r"per ?cent|what %", problem, re.I)
        factors = [Fraction(1, 100), *factors] if asks_for_one else [Fraction(1, 100)]
    readings = tuple(Reading(sign * factor * size.value, factor * size.step) for factor in factors)
    if found["top"] or found["recurring"]:
        return Key(str(readings[-1].value), readings)
    number = Decimal(f"{found['digits']}e{found['exponent'] or 0}")
    if factors[-1] != 1:
        number = number * factors[-1].numerator / factors[-1].denominator
    text = f"{number:f}" if readings[-1].value.denominator > 1 else str(abs(readings[-1].value))
    return Key("-" * (readings[-1].value < 0) + text, readings)


def with_remainder(quotient: int, remainder: int, problem: str) -> Key | None:
    divisors = [d for d in map(int, re.findall("[0-9]+", problem)) if d > remainder]
    readings = tuple(Reading(quotient + Fraction(remainder, divisor)) for divisor in divisors)
    return Key(f"{quotient} r {remainder}", readings) if readings else None
