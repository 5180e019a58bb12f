"""Shorthand with the words that recur marked, as a pupil might underline them.

A small model finds it hard to match one spelt-out word with another. The marks do that matching
and no more: which numbers count, and what to do with them, is left to the model.
"""

import re
from collections import Counter

from explorer.problems.words.shorthand import LETTERS_KEPT, VOCABULARY, pieces_of, shortened
from explorer.vocabulary import Vocabulary

ASKED, REPEATED = "!", "~"  # a word that recurs in the question, and one that recurs elsewhere
MARKED_VOCABULARY = Vocabulary((*VOCABULARY.symbols, ASKED, REPEATED))
COMMON = frozenset(
    """a also an and are as at be been but by can could did do does for from had has have he her
    him his how i if in is it its many much of on or she than that the their them then there they
    this to was we were what will with would you""".split()  # noqa: SIM905
)
PLURAL = re.compile("(?:es|s|e)$")
ENDS = (".", "?", "!")


def marked_shorthand(story: str) -> str:
    """A mark stands before its word, or before the number that counts it.

    >>> marked_shorthand("Ann has 5 figs and 3 eggs. Ann eats 1 fig. How many figs are left?")
    '~AnnHas! 5FigsAnd 3Eggs.~AnnEats! 1Fig.HowMany!FigsAreLeft?'
    """
    pieces = [piece for piece in pieces_of(story) if piece != REPEATED]
    stems = [stem_of(piece) for piece in pieces]
    recurring = {stem for stem, count in Counter(stems).items() if stem and count > 1}
    asked = set(stems[question_in(pieces)])
    written = [shortened(piece) for piece in pieces]
    for place, stem in enumerate(stems):
        if stem in recurring:
            counted = place > 0 and pieces[place - 1][0].isdigit()
            mark = ASKED if stem in asked else REPEATED
            written[place - counted] = mark + written[place - counted]
    return "".join(written)


def stem_of(piece: str) -> str:
    """The same for "box" and "boxes", and empty for what is never marked."""
    return PLURAL.sub("", piece)[:LETTERS_KEPT] if piece.isalpha() and piece not in COMMON else ""


def question_in(pieces: list[str]) -> slice:
    """From the last "how" or "what" to the end of its sentence, or else the last sentence."""
    asking = [place for place, piece in enumerate(pieces) if piece in ("how", "what")]
    ends = [place for place, piece in enumerate(pieces[:-1]) if piece in ENDS]
    start = max(asking or ends, default=0)
    return slice(start, min((end for end in ends if end > start), default=None))
