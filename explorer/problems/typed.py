"""The first step for everything that people type, and the spellings that domains share."""

import re
import unicodedata
from itertools import accumulate

from explorer.refusal import Refusal

MAX_CHARACTERS = 1_000
MAX_NESTING = 50

LOOKALIKES = str.maketrans(
    dict.fromkeys("‐‑‒–—―−﹣➖", "-")
    | dict.fromkeys("×✕✖·⋅∙∗", "*")
    | dict.fromkeys("⁄∕", "/")
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("“”", '"')
    | {"➕": "+", "➗": "÷", "\ufe0f": ""}
)

OPENING = re.compile(
    r"^(?:(?:please|can you|could you|tell me|what is|what's|whats|what does|what do you get"
    r" (?:if|when) you|how much is|calculate|compute|evaluate|solve|find|work out)(?![a-z])"
    r"[ ,:]*)*=? ?"
)
CLOSING = re.compile(r"(?:[ ?=]|,? please|(?<![a-z])(?:equals?|makes?|is))*(?:(?<!\.)\.)?$")
PHRASES = [
    (re.compile(pattern), operator)
    for pattern, operator in [
        (r"add (?P<left>.+?) (?:and|to) (?P<right>.+?)(?: together)?", "+"),
        (r"(?:the )?sum of (?P<left>.+?) and (?P<right>.+)", "+"),
        (r"(?:subtract|take away|take) (?P<right>.+?) (?:away )?from (?P<left>.+)", "-"),
        (r"multiply (?P<left>.+?) (?:by|and|with) (?P<right>.+)", "*"),
        (r"(?:the )?product of (?P<left>.+?) and (?P<right>.+)", "*"),
        (r"divide (?P<left>.+?) by (?P<right>.+)", "÷"),
    ]
]
OPERATOR_WORDS = {
    "plus": "+",
    "added to": "+",
    "minus": "-",
    "take away": "-",
    "times": "*",
    "multiplied by": "*",
    "x": "*",
    "divided by": "÷",
}
OPERATOR_WORD = re.compile(rf"(?<![a-z])(?:{'|'.join(OPERATOR_WORDS)})(?![a-z])")
GROUPED_NUMBER = re.compile(
    r"(?<![0-9])(?<![0-9][.,'])[1-9][0-9]{0,2}(?P<mark>[,' ])[0-9]{3}(?:(?P=mark)[0-9]{3})*"
    r"(?![,']?[0-9])"
)


def tidy(typed: str) -> str:
    """Apply the limits, and give each sign and digit one spelling. Case and `÷` are kept.

    >>> tidy(" １２  −  3² ")
    '12 - 3²'
    """
    if len(typed) > MAX_CHARACTERS:
        raise Refusal(
            f"The problem has {len(typed):,} characters; shorten it to {MAX_CHARACTERS:,} or fewer."
        )
    if not typed.isascii():
        typed = "".join(map(plain_character, typed)).translate(LOOKALIKES)
    text = " ".join(typed.split())
    if not text:
        raise Refusal("The problem is empty; type one, such as 12 + 34.")
    if "(" in text and max(accumulate((c == "(") - (c == ")") for c in text)) > MAX_NESTING:
        raise Refusal(f"The problem has more than {MAX_NESTING} levels of parentheses; use fewer.")
    return text


def plain_character(character: str) -> str:
    """Undo what only changes a character's look. NFKC on its own would turn 2² into 22."""
    if character.isdecimal():
        return str(int(character))
    if unicodedata.category(character) == "Cf":  # zero-width spaces, direction marks
        return ""
    if unicodedata.decomposition(character).startswith(("<wide>", "<small>", "<font>")):
        return unicodedata.normalize("NFKC", character)
    return character


def join_thousands(text: str, marks: str = ",' ") -> str:
    """Drop each of `marks` where it separates thousands, and leave it wherever else it stands.

    >>> join_thousands("1,234 + 5 678 - 1,23")
    '1234 + 5678 - 1,23'
    """

    def joined(number: re.Match[str]) -> str:
        return number[0].replace(number["mark"], "") if number["mark"] in marks else number[0]

    return GROUPED_NUMBER.sub(joined, text)


def in_symbols(text: str) -> str:
    """Rewrite a tidy question as a bare expression, in lower case, with thousands joined.

    >>> in_symbols("What is 1,499 plus 501?"), in_symbols("Subtract 4 + 5 from 12")
    ('1499 + 501', '12 - (4 + 5)')
    """
    text = join_thousands(CLOSING.sub("", OPENING.sub("", text.lower()), count=1))
    for phrase, operator in PHRASES:
        if match := phrase.fullmatch(text):
            text = f"{bracketed(match['left'])} {operator} {bracketed(match['right'])}"
            break
    return OPERATOR_WORD.sub(lambda word: OPERATOR_WORDS[word[0]], text)


def bracketed(operand: str) -> str:
    return operand if re.fullmatch(r"[0-9.,/]+", operand) else f"({operand})"


def quoted(text: str, limit: int = 30) -> str:
    """A user's text, short enough and printable enough for a one-line message."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:limit])
    return f"'{shown}…'" if len(text) > limit else f"'{shown}'"
