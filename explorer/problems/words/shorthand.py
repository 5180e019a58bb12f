"""How a story is spelt for a model: in characters, but in fewer of them.

Each word keeps its first four letters, and a capital stands for the space before it. That saves
a third of the tokens, and makes "share", "shares" and "shared" one word. Numbers stay as written.
"""

import re
import string
from decimal import Decimal

from explorer.problems.typed import join_thousands
from explorer.problems.words.number_words import in_digits
from explorer.problems.words.quantities import quantities
from explorer.vocabulary import Vocabulary

QUESTION, CALL, RESULT, ANSWER = "<question>", "<call>", "<result>", "<answer>"
VOCABULARY = Vocabulary(
    (QUESTION, CALL, RESULT, ANSWER, *string.digits, *string.ascii_letters, *" .,?$%+-*/=()")
)
LETTERS_KEPT = 4

SILENT = re.compile(r"(?<=[a-z]) ?' ?s\b|(?<=[a-z]) ?- ?(?=[a-z])|\b(mrs?|ms|dr)\.|['\"]")
PIECE = re.compile(r"[^\W\d_]+|[0-9]+(?:\.[0-9]+)?|\S")
SIGNS = {"!": ".", ";": ",", ":": ",", "÷": "/", "€": "$", "£": "$"}


def with_digits(story: str) -> str:
    """Shares, signs and dozens stay as they are: these models know them as words, or not at all.

    >>> with_digits("Half of 3 million, two dozen, twenty-one, $1 250 and two and a half")
    'Half of 3000000, 2 dozen, 21, $1250 and 2.5'
    """
    for start, end, written, value, unit in reversed(quantities(story)):
        is_plain = value > 1 and unit in ("", "dollars") and "dozen" not in written
        if is_plain and not re.fullmatch(r".?[0-9,.]+|[0-9]+/[0-9]+", written):
            digits = format(Decimal(value.numerator) / value.denominator, "f")
            story = story[:start] + "$" * bool(unit) + digits + story[end:]
    return in_digits(join_thousands(story, marks=","))


def shorthand(story: str) -> str:
    """
    >>> shorthand("Sara's basket holds 26 apples. How many are left?")
    'SaraBaskHold 26Appl.HowManyAreLeft?'
    """
    return "".join(map(shortened, pieces_of(story)))


def pieces_of(story: str) -> list[str]:
    """Its words, in lower case, and its numbers and signs."""
    return PIECE.findall(SILENT.sub(r"\1 ", story.lower()))


def shortened(piece: str) -> str:
    return f" {piece}" if piece[0].isdigit() else SIGNS.get(piece) or piece[:LETTERS_KEPT].title()
