"""Numbers that people spell out."""

import re

from text_to_num import text2num

# The library gives the value of a number in words. It is not left to find where one ends, as it
# joins "twenty and five", splits "3 million" and takes "two thirds" for an ordinal.
UNIT = r"(?:one|two|three|four|five|six|seven|eight|nine)\b"
TEEN = r"(?:ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen)\b"
TEN = r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty\b"
SMALL = rf"(?:{TEN}(?:(?: ?- ?| ){UNIT})?|{TEEN}|{UNIT})"

_hundreds = rf"(?:(?:a|{SMALL}) hundred\b(?: (?:and )?{SMALL})?|{SMALL})"
PLAIN = re.compile(
    rf"\b(?:(?:a|{_hundreds}) thousand\b(?: (?:and )?{_hundreds})?|{_hundreds}|zero\b)",
    re.I | re.A,
)
# After a number, these make it part of an ordinal, a fraction or a number too large for the above.
GOES_ON = re.compile(
    r"-(?:first|second|third|quarter|[a-z]+th)s?\b| (?:thirds|[a-z]+illion)\b", re.I
)


def value_of(spelt: str) -> int:
    """In parts, since the library takes "twelve hundred" but not "twelve hundred thousand"."""
    words = re.sub(r"^a\b", "one", re.sub("[- ]+", " ", spelt.lower()))
    thousands, _, rest = words.rpartition(" thousand")
    rest = rest.strip().removeprefix("and ")
    return (1000 * value_of(thousands) if thousands else 0) + (text2num(rest, "en") if rest else 0)


def in_digits(text: str) -> str:
    """Whole numbers below a million. A lone "one" and "the two" are seldom amounts, and stay.

    >>> in_digits("The two of them put one hundred and five figs, twenty-one at a time, in one box")
    'The two of them put 105 figs, 21 at a time, in one box'
    """

    def digits(found: re.Match[str]) -> str:
        spelt = found[0].lower()
        pronoun = spelt == "one" or re.search(r"\bthe two$", text[: found.end()], re.I)
        if pronoun or GOES_ON.match(text, found.end()):
            return found[0]
        return str(value_of(spelt))

    return PLAIN.sub(digits, text)
