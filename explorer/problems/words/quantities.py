"""Finds each quantity in a story, and reads it whole: its number, its sign and what it is of."""

from fractions import Fraction
from typing import NamedTuple

from explorer.problems.typed import quoted
from explorer.problems.words import numerals
from explorer.problems.words.number_words import SMALL
from explorer.problems.words.numerals import numeral, pattern, simple_number
from explorer.refusal import Refusal


class Quantity(NamedTuple):
    start: int
    end: int
    written: str  # "$2.5 million"
    value: Fraction
    unit: str  # what else `written` says, such as "dollars" or "times"; "%" for any share


MOST_DIGITS = 100
NAMED = {"twice": (2, "times"), "thrice": (3, "times"), "a couple of": (2, "")}
MONEY_SCALES = {"m": 10**6, "mn": 10**6, "b": 10**9}  # without a currency, 3m is three metres
# After these, "minus" is a sign. After anything else it takes away.
BEFORE_A_SIGN = "is was were to at of by and from plus minus times read reads shows showed reached"

BEGINNING = pattern(rf"{numerals.BEGINNING}|\b(?P<named>{'|'.join(NAMED)})\b")
NO_AMOUNT = pattern(
    r"\b(?:(?:each|every|the|this|that|which|no|any|other|another) one|the two|(?:above|below) zero"
    r"|(?:first|second|other|each|last) half)$"
)
ORDINAL_ENDING = pattern(rf"(?:st|nd|rd|th)\b|-(?:first|second|{'|'.join(numerals.ORDINALS)})\b")
_signed = "|".join(rf"(?<=\b{word} )" for word in BEFORE_A_SIGN.split())
LEAD = pattern(
    rf"(?P<minus>(?<![\w)%])(?<![0-9)%] )-|\bnegative |(?:^|(?<=[.,:] )|{_signed})minus )?"
    r"(?:(?P<currency>[$€£¥₹]) ?(?P<inner_minus>-)?)?$"
)
MONEY_SCALE = pattern(rf"(?:{'|'.join(MONEY_SCALES)})\b")
PERCENT = pattern(r" ?(?:%|per ?cent\b)")
BELOW_ZERO = pattern(r"(?: ?°[CF]?| degrees?(?: celsius| fahrenheit| [CF])?)? below (?:zero|0)\b")
CENTS = pattern(rf" (?:dollar|euro)s?,? (?:and )?({SMALL}|[0-9][0-9]?) cents?\b")
AND_A_HALF = pattern(r" ([a-z]+) and a half\b(?! of\b)")
OF_A_UNIT = pattern(r"(?: of)? an?\b")
OF_A_WHOLE = pattern(r" (?:of|off|the|his|her|their)\b")
UNCLEAR = pattern(
    r"(?<![0-9,.])[0-9]+(?:,[0-9]{1,2}(?![0-9]|,[0-9])|(?:\.[0-9]+){2,}|\.[0-9]{3},[0-9]+)"
    r"|[0-9]+(?:[²³¹⁰-⁹]+|\^[0-9]+)"
)


def quantities(story: str) -> list[Quantity]:
    """
    >>> [str(q.value) for q in quantities("Two and a half, $3 million, 1 250, -4 and 25%")]
    ['5/2', '3000000', '1250', '-4', '1/4']
    """
    found: list[Quantity] = []
    place = 0
    while beginning := BEGINNING.search(story, place):
        if name := beginning["named"]:
            count, unit = NAMED[name.lower()]
            quantity: Quantity | None = Quantity(*beginning.span(), name, Fraction(count), unit)
        else:
            quantity = quantity_at(story, beginning.start(), found[-1].end if found else 0)
        place = quantity.end if quantity else beginning.end()
        if quantity and not ORDINAL_ENDING.match(story, place):
            found.append(quantity)
    return found


def check_numbers(story: str) -> None:
    """Refuse a story whose numbers cannot be read for certain."""
    if unclear := UNCLEAR.search(story):
        raise Refusal(
            f"{quoted(unclear[0])} cannot be read for certain as one number; write it out as in "
            "1250.5, with a space after any comma between numbers."
        )
    if not (found := quantities(story)):
        raise Refusal("The problem has no numbers; give some, as in 12 apples.")
    for quantity in found:
        if max(map(abs, quantity.value.as_integer_ratio())) >= 10**MOST_DIGITS:
            raise Refusal(
                f"{quoted(quantity.written)} has over {MOST_DIGITS} digits; use a shorter number."
            )


def quantity_at(story: str, start: int, free_from: int) -> Quantity | None:
    """The number that begins at `start`, with the signs and words around it that belong to it."""
    read = numeral(story, start)
    if not read or NO_AMOUNT.search(story, max(0, start - len("another  ")), read.end):
        return None
    value, end, _ = read

    lead = LEAD.search(story, max(free_from, start - len("negative $ ")), start)
    assert lead  # every part of it is optional
    unit = "dollars" if lead["currency"] else ""
    if unit and (scale := MONEY_SCALE.match(story, end)):
        value, end = value * MONEY_SCALES[scale[0].lower()], scale.end()

    if tail := PERCENT.match(story, end):
        value, unit = value / 100, "%"
    elif tail := BELOW_ZERO.match(story, end):
        value, unit = -value, "degrees"
    elif (tail := CENTS.match(story, end)) and (cents := simple_number(story, tail.start(1))):
        value, unit = value + cents.value / 100, "dollars"
    elif tail := AND_A_HALF.match(story, end):
        value, unit = value + Fraction(1, 2), tail[1]
    elif 0 < value < 1 and not unit and not (tail := OF_A_UNIT.match(story, end)):
        unit = unit_of_fraction(story, start, end)  # but "half an hour" is a plain amount
    end = tail.end() if tail else end
    value = -abs(value) if lead["minus"] or lead["inner_minus"] else value
    return Quantity(lead.start(), end, story[lead.start() : end], value, unit)


def unit_of_fraction(story: str, start: int, end: int) -> str:
    if story.startswith(" as ", end):
        return "times"
    return "%" if story[start:end].lower() == "half" or OF_A_WHOLE.match(story, end) else ""
