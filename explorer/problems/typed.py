"""The first step for everything that people type, whatever the domain."""

import re
import unicodedata

from explorer.refusal import Refusal

MAX_CHARACTERS = 1_000

LOOKALIKES = str.maketrans(
    dict.fromkeys("‐‑‒–—―−﹣➖", "-")
    | dict.fromkeys("×✕✖⋅∗", "*")
    | dict.fromkeys("⁄∕", "/")
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("“”", '"')
    | {"➕": "+", "➗": "÷", "∙": "·", "∶": ":", "٫": ".", "٬": ",", "\ufe0f": ""}
)
GROUPED_NUMBER = re.compile(
    r"(?<![0-9])(?<![0-9][.,'])[1-9][0-9]{0,2}"
    r"(?:(?P<mark>[,' ])[0-9]{3}(?:(?P=mark)[0-9]{3})*|(?P<lakhs>(?:,[0-9]{2})+,[0-9]{3}))"
    r"(?![,']?[0-9])"
)
EXERCISE_LABEL = re.compile(
    r"""^(?: [•◦▪] \ ?
           | (?:q|question|problem|exercise|ex\.?|no\.) \ ? (?:[0-9]+[a-z]? [.:)]? \ | :\ ?)
           | \#[0-9]+ [.:)]? \x20
           | (?:[0-9]{1,3}[a-z]? | [a-z] | [ivx]+) (?:\.?\)\ ? | \.\ ) (?![+*/÷^)] | -\ )
           | \( (?:[0-9]{1,3} | [a-z] | [ivx]+) \) \ (?![-+*/÷^(:·=] | x\b | of\b | times | plus
                                                      | minus | divided | multiplied | take | added)
         )+ (?=.)""",
    re.VERBOSE | re.IGNORECASE,
)


def tidy(typed: str) -> str:
    """Apply the limit, and give each sign and digit one spelling. Case, `÷` and `·` are kept.

    >>> tidy(" １２  −  3² ")
    '12 - 3²'
    """
    if len(typed) > MAX_CHARACTERS:
        raise Refusal(
            f"The problem has {len(typed):,} characters; shorten it to {MAX_CHARACTERS:,} or fewer."
        )
    text = " ".join(plain_characters(typed).split())
    if not text:
        raise Refusal("The problem is empty; type one, such as 12 + 34.")
    return text


def plain_characters(text: str) -> str:
    return text if text.isascii() else "".join(map(plain_character, text)).translate(LOOKALIKES)


def plain_character(character: str) -> str:
    """Undo what only changes a character's look. NFKC on its own would turn 2² into 22."""
    if character.isdecimal():
        return str(int(character))
    if unicodedata.category(character) == "Cf":  # zero-width spaces, direction marks
        return ""
    if unicodedata.decomposition(character).startswith(("<wide>", "<small>", "<font>")):
        return unicodedata.normalize("NFKC", character)
    return character


def unlabelled(text: str) -> str:
    """
    >>> unlabelled("1) 3 + 4"), unlabelled("Q2: (a) 3 + 4"), unlabelled("(2) * 3")
    ('3 + 4', '3 + 4', '(2) * 3')
    """
    return EXERCISE_LABEL.sub("", text)


def join_thousands(text: str, marks: str = ",' ") -> str:
    """Drop each of `marks` where it separates thousands, and leave it wherever else it stands.

    >>> join_thousands("1,234 + 5 678 - 1,23 + 1,23,456")
    '1234 + 5678 - 1,23 + 123456'
    """

    def joined(number: re.Match[str]) -> str:
        mark = number["mark"] or ","
        return number[0].replace(mark, "") if mark in marks else number[0]

    return GROUPED_NUMBER.sub(joined, text)


def quoted(text: str, limit: int = 30) -> str:
    """A user's text, short enough and printable enough for a one-line message."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:limit])
    return f"'{shown}…'" if len(text) > limit else f"'{shown}'"
