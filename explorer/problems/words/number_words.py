"""Numbers that people spell out, put into the digits that the models copy."""

import re

UNITS = "one two three four five six seven eight nine"
TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
VALUES = {word: value for value, word in enumerate(f"zero {UNITS} {TEENS}".split())} | {
    word: 10 * value for value, word in enumerate(TENS.split(), start=2)
}
SCALES = {"hundred": 100, "thousand": 1000}

_unit, _teen, _ten = (f"(?:{words.replace(' ', '|')})\\b" for words in (UNITS, TEENS, TENS))
_small = f"(?:{_ten}(?:[- ]{_unit})?|{_teen}|{_unit})"
_hundreds = f"(?:(?:a|{_small}) hundred\\b(?: (?:and )?{_small})?|{_small})"
SPELT = re.compile(
    rf"\b(?:(?:a|{_hundreds}) thousand\b(?: (?:and )?{_hundreds})?|{_hundreds}|zero\b)", re.I
)
# After a number, these make it part of an ordinal, a fraction or a number too large for the above.
GOES_ON = re.compile(
    r"-(?:first|second|third|quarter|[a-z]+th)s?\b| (?:thirds|[a-z]+illion)\b", re.I
)


def in_digits(text: str) -> str:
    """A lone "one" and "the two" are seldom amounts, so they are left for the model to judge.

    >>> in_digits("The two of them put one hundred and five figs, twenty-one at a time, in one box")
    'The two of them put 105 figs, 21 at a time, in one box'
    """

    def digits(found: re.Match[str]) -> str:
        spelt = found[0].lower()
        pronoun = spelt == "one" or re.search(r"\bthe two$", text[: found.end()], re.I)
        if pronoun or GOES_ON.match(text, found.end()):
            return found[0]
        return str(value_of(spelt))

    return SPELT.sub(digits, text)


def value_of(spelt: str) -> int:
    total = 0
    for word in re.split("[- ]", spelt):
        if scale := SCALES.get(word):
            thousands, rest = divmod(total, 1000)
            total = 1000 * thousands + (rest or 1) * scale
        else:
            total += VALUES.get(word, 0)
    return total
