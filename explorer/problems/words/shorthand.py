"""How a story is spelt for a model: in characters, but in fewer of them.

Each word keeps its first four letters, and a capital stands for the space before it. That saves
a third of the tokens, and makes "share", "shares" and "shared" one word. Numbers stay as written.
"""

import re
import string

from explorer.vocabulary import Vocabulary

QUESTION, CALL, RESULT, ANSWER = "<question>", "<call>", "<result>", "<answer>"
VOCABULARY = Vocabulary(
    (QUESTION, CALL, RESULT, ANSWER, *string.digits, *string.ascii_letters, *" .,?$%+-*/=()")
)
LETTERS_KEPT = 4

SILENT = re.compile(r"(?<=[a-z]) ?' ?s\b|(?<=[a-z]) ?- ?(?=[a-z])|\b(mrs?|ms|dr)\.|['\"]")
PIECE = re.compile(r"[^\W\d_]+|[0-9]+(?:\.[0-9]+)?|\S")
SIGNS = {"!": ".", ";": ",", ":": ",", "÷": "/", "€": "$", "£": "$"}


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
