"""How a story is given to `word-tool`: a token a word, with stand-ins for numbers and names.

    Maya has 26 marbles and 9 shells. She loses 18 marbles. How many marbles are left?
    _ has n1 #1 and n3 _ . she lose n2 #1 . how many #1 are left ?

`n1` is the largest quantity, `n2` the next. `#1` is the first word of the question that recurs,
and `@1` another word that does. `_` stands for words that the model does not know. Fixed rules
do this matching and no more: which numbers count, and what to do with them, is left to the model.
"""

import re
from collections import Counter
from collections.abc import Container, Sequence
from functools import cache, lru_cache
from itertools import pairwise

import snowballstemmer

from explorer.problems.words.grammar import WORDING
from explorer.problems.words.quantities import Quantity

MOST_QUANTITIES, MOST_LINKS = 12, 8
SLOTS = tuple(f"n{rank}" for rank in range(1, MOST_QUANTITIES + 1))
ASKED = tuple(f"#{number}" for number in range(1, MOST_LINKS + 1))
REPEATED = tuple(f"@{number}" for number in range(1, MOST_LINKS + 1))
OTHER = "_"
SIGNS = (".", ",", "?", "+", "-", "*", "/", "=", "(", ")", "%", "'s")

SAME_SIGN = {"!": ".", ";": ",", ":": ",", "÷": "/", "&": "and", "°": "degrees", "¢": "cents"}
SILENT = re.compile(r"(?<=[a-z]) ?- ?(?=[a-z])|\b(?:mrs?|ms|dr)\b\.?|(?<=\b[a-z])\.(?=[a-z]\.)")
PIECE = re.compile(r"(?:n't|' ?s)\b|[^\W\d_]+?(?=n't)|[^\W\d_]+|[.,?+*/=()%!;:÷&°¢-]")
ENDS = (".", "?")


@cache
def listed(name: str) -> tuple[str, ...]:
    """Checkpoints rely on these lists: a change to them is a new version of the outline."""
    text = (WORDING / "outline" / f"{name}.txt").read_text(encoding="utf-8")
    return tuple(re.sub(r"(?m)^#.*", "", text).split())


SMALL_WORDS = frozenset((*listed("small"), *SIGNS, *SLOTS))  # never stemmed, and never linked
IRREGULAR = {
    form: entry.split("/")[0] for entry in listed("irregular") for form in entry.split("/")
}
KNOWN = frozenset(listed("known"))
TOKENS = tuple(dict.fromkeys((*SLOTS, *ASKED, *REPEATED, OTHER, *SIGNS, *listed("small"), *listed("known"))))  # fmt: skip  # noqa: E501


def slots(found: Sequence[Quantity]) -> list[str]:
    """The name of each quantity. Of equals, the first told comes first."""
    ranked = sorted(found, key=lambda quantity: quantity.value, reverse=True)
    return [SLOTS[ranked.index(quantity)] for quantity in found]


def outline(story: str, found: Sequence[Quantity], known: Container[str] = KNOWN) -> list[str]:
    """
    >>> from explorer.problems.words.quantities import quantities
    >>> story = "Al had 5 toy cars and 9 figs. Al sold one toy car. How many toy cars are left?"
    >>> " ".join(outline(story, quantities(story)))
    '@1 had n2 #1 and n1 _ . @1 sell n3 one #1 . how many #1 are left ?'
    """
    stems = without_second_halves(stems_of(story, found), known)
    counts = Counter(stems)
    asked = [s for s in dict.fromkeys(question_in(stems)) if s not in SMALL_WORDS and counts[s] > 1]
    links = dict(zip(asked, ASKED, strict=False))
    unknown = [s for s in counts if s not in SMALL_WORDS and s not in known and s not in links]
    links |= zip((stem for stem in unknown if counts[stem] > 1), REPEATED, strict=False)

    tokens: list[str] = []
    for stem in stems:
        if stem in links:
            tokens.append(links[stem])
        if stem in SMALL_WORDS or stem in known:
            tokens.append(stem)
        elif stem not in links and tokens[-1:] != [OTHER]:
            tokens.append(OTHER)
    return tokens


def stems_of(story: str, found: Sequence[Quantity]) -> list[str]:
    stems, done = [], 0
    for quantity, slot in zip(found, slots(found), strict=True):
        stems += [*words_in(story[done : quantity.start]), slot]
        stems += words_in(f"one {quantity.unit}" if quantity.value == 1 else quantity.unit)
        done = quantity.end
    return stems + words_in(story[done:])


def words_in(text: str) -> list[str]:
    return list(map(stem_of, PIECE.findall(SILENT.sub(" ", text.lower()))))


@lru_cache(maxsize=20_000)
def stem_of(piece: str) -> str:
    """
    >>> [stem_of(piece) for piece in ("boxes", "bought", "buying", "had", "!")]
    ['box', 'buy', 'buy', 'had', '.']
    """
    word = SAME_SIGN.get(piece) or IRREGULAR.get(piece) or piece.replace(" ", "")
    if word in SMALL_WORDS:
        return word
    stem: str = snowballstemmer.stemmer("english").stemWord(word)  # one is not safe for threads
    return stem


def without_second_halves(stems: list[str], known: Container[str]) -> list[str]:
    """Unknown words that only ever come together, like "toy car", are one word."""
    counts, pairs = Counter(stems), Counter(pairwise(stems))
    second_halves = {
        second
        for (first, second), count in pairs.items()
        if 1 < count == counts[first] == counts[second]
        and not any(stem in SMALL_WORDS or stem in known for stem in (first, second))
    }
    return [stem for stem in stems if stem not in second_halves]


def question_in(stems: list[str]) -> list[str]:
    """From the last "how" or "what" to the end of its sentence, or else the last sentence."""
    ends = [place for place, stem in enumerate(stems[:-1]) if stem in ENDS]
    last = max(ends, default=0)
    asking = [place for place, stem in enumerate(stems) if stem in ("how", "what")]
    start = max(asking, default=last)
    return stems[start : min((end for end in ends if end > start), default=None)]
