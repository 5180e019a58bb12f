"""Reads one number that begins at a given place: in digits, in words, or in both."""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from explorer.problems.typed import GROUPED_NUMBER
from explorer.problems.words.number_words import SMALL, TEEN, TEN, UNIT, value_of


class Numeral(NamedTuple):
    value: Fraction
    end: int
    scale: int = 1  # of its last word, if that is "thousand" or the like


SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "k": 10**3, "lakh": 10**5}
SCALES |= {"million": 10**6, "crore": 10**7, "billion": 10**9, "bn": 10**9, "trillion": 10**12}
ORDINALS = ("third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
PARTS = {word: parts for parts, word in enumerate((*ORDINALS, "eleventh", "twelfth"), start=3)}
PARTS |= {"half": 2, "halve": 2, "quarter": 4, "sixteenth": 16, "twentieth": 20}
PARTS |= {"hundredth": 100, "thousandth": 1000}


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.ASCII)


_part = rf"(?:{'|'.join(PARTS)})s?\b"
_scale = rf"(?:{'|'.join(word for word in SCALES if len(word) > 2)})\b"
_glyph = "[¼-¾⅐-⅞]"
_after_hundred = rf"(?:[- ](?:and )?{SMALL}(?![- ](?:hundred\b|{_part} of\b))(?!-{_part}))?"
_place = rf"zero\b|oh\b|{SMALL}"

BEGINNING = (
    rf"[0-9]|\.[0-9]|{_glyph}"
    rf"|\b(?:{UNIT}|{TEEN}|{TEN}|(?:zero|half|hundred|dozen)\b|an?[- ](?:{_part}|{_scale}))"
)
IN_DIGITS = pattern(
    rf"(?:{GROUPED_NUMBER.pattern})(?:\.[0-9]+)?"
    r"|(?:[0-9]+(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+)(?:e[-+]?[0-9]{1,2}\b)?"
)
IN_WORDS = pattern(
    rf"\b(?P<whole>(?:(?:a|{SMALL})[- ])?hundred\b{_after_hundred}|{SMALL}|zero\b)"
    rf"(?: point(?P<places>(?: (?:{_place}))+))?"
)
FRACTION = pattern(
    rf"(?P<glyph>{_glyph})"
    r"|(?P<above>[0-9]+)/(?P<below>0*[1-9][0-9]*)(?![.,]?[0-9])(?:ths?\b|rds?\b)?"
    rf"|\b(?:(?P<count>an?|{SMALL}|[0-9]+)(?P<gap>[- ])(?P<part>{_part})|half\b)"
)
SCALE = pattern(rf"(?:[- ]|(?: of)? a )?({_scale}|bn\b)|(k)\b")
NO_COUNT = pattern(rf"a(?=[- ]{_scale})|(?=dozen)")
BETWEEN_TERMS = pattern(",? (?:and )?|-")
AFTER_A_SHARE = pattern(r" (?:of|as|off)\b")
NO_NOUN = pattern(r" ?[.,?]|$| (?:is|was)\b")
BEFORE_FRACTION = pattern("[- ]and[- ]| & |[- ]|")


def numeral(text: str, start: int) -> Numeral | None:
    """Terms of falling size are one number.

    >>> numeral("2 million 300 thousand and five", 0).value
    Fraction(2300005, 1)
    """
    read = term(text, start)
    while read and read.scale >= 100 and (gap := BETWEEN_TERMS.match(text, read.end)):
        more = term(text, gap.end())
        if not more or more.value >= read.scale or (more.scale < 100 and begins_anew(text, gap)):
            break
        is_part = more.value < 1  # "a million and a half"
        read = more._replace(value=read.value + more.value * (read.scale if is_part else 1))
    return read


def begins_anew(text: str, gap: re.Match[str]) -> bool:
    """As a second number does in "2 thousand and 300 pears", or "a thousand, five"."""
    after = text[gap.end() :]
    if after[0].isdigit():
        return gap[0] != " "
    return gap[0].startswith(",") and not re.match(r"\w+ hundred", after)


def term(text: str, start: int) -> Numeral | None:
    """A number with its words of scale: "two and a half million"."""
    read = fraction(text, start, alone=True) or mixed_number(text, start)
    if not read and (no_count := NO_COUNT.match(text, start)):
        read = Numeral(Fraction(1), no_count.end())
    while read and (word := SCALE.match(text, read.end)):
        scale = SCALES[(word[1] or word[2]).lower()]
        read = Numeral(read.value * scale, word.end(), scale)
    if read and read.scale == 12 and text.startswith(half := " and a half", read.end):
        return Numeral(read.value + 6, read.end + len(half))
    return read


def mixed_number(text: str, start: int) -> Numeral | None:
    read = simple_number(text, start)
    if read and (gap := BEFORE_FRACTION.match(text, read.end)):
        part = fraction(text, gap.end(), alone=False)
        if part and part.value < 1 and ("and" in gap[0].lower() or not text[gap.end()].isalpha()):
            return Numeral(read.value + part.value, part.end)
    return read


def fraction(text: str, start: int, alone: bool) -> Numeral | None:
    if not (found := FRACTION.match(text, start)):
        return None
    if found["glyph"]:
        spelt_out = unicodedata.normalize("NFKC", found["glyph"]).replace("⁄", "/")
        return Numeral(Fraction(spelt_out), found.end())
    if found["above"]:
        return Numeral(Fraction(int(found["above"]), int(found["below"])), found.end())
    if not found["part"]:
        return Numeral(Fraction(1, 2), found.end())

    counted, part = simple_number(text, start), found["part"].lower()
    count = counted.value if counted else Fraction(1)
    # "3 quarters" may be coins, "a third" the next box, and "20 fifth graders" children.
    certain = part == "half" or found["gap"] == "-" or AFTER_A_SHARE.match(text, found.end())
    stands_alone = text.endswith((" by ", " of "), 0, start) and NO_NOUN.match(text, found.end())
    likely = not found["count"].isdigit() and (not alone or (counted and "quarter" not in part))
    if part.endswith("s") == (count != 1) and (certain or likely or (stands_alone and not counted)):
        return Numeral(count / PARTS[part.removesuffix("s")], found.end())
    return None


def simple_number(text: str, start: int) -> Numeral | None:
    """In digits, or in words with no scale above "hundred"."""
    if found := IN_DIGITS.match(text, start):
        return Numeral(Fraction(re.sub("[,' ]", "", found[0])), found.end())
    if found := IN_WORDS.match(text, start):
        words = re.findall(_place, (found["places"] or "zero").lower().replace("oh", "zero"))
        places = "".join(str(value_of(word)) for word in words)
        return Numeral(Fraction(f"{value_of(found['whole'])}.{places}"), found.end())
    return None
