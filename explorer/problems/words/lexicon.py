"""The words that fill a story's slots, with their forms."""

import re
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from explorer.problems.words.shorthand import LETTERS_KEPT

PRONOUNS = {"he": ("him", "his"), "she": ("her", "her"), "it": ("it", "its")}
TITLES = {"the", "of", "mr", "mrs"}
ONSETS = "- - b bl br c ch cl cr d dr f fl fr g gl gr h j k l m n p pl pr qu r s sc sh sk sl sn sp st t th tr v w y z"  # fmt: skip  # noqa: E501
VOWELS = "a a a e e e i i o o u ai ea ee ie oa oo ou y"
CODAS = "- - - b c ck d f g l ll m mp n nd ng nt p r rd rt s ss st t v w x"
SYLLABLE = [[sound.strip("-") for sound in part.split()] for part in (ONSETS, VOWELS, CODAS)]


class Word(NamedTuple):
    kind: str
    forms: dict[str, str]  # "" is the form that a bare slot gets
    stems: frozenset[str]  # what a model sees of it; two slots of a story never share one


def with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search("(s|x|ch|sh|^go)$", word) else "s")


def with_ed(word: str) -> str:
    return word[:-1] + "ied" if re.search("[^aeiou]y$", word) else word.removesuffix("e") + "ed"


def person(name: str, pronoun: str = "she") -> dict[str, str]:
    him, his = PRONOUNS[pronoun]
    return {"": name, "he": pronoun, "him": him, "his": his}


def noun(one: str, many: str = "") -> dict[str, str]:
    return {"": many or with_s(one), "one": one}


def verb(base: str, past: str = "", done: str = "") -> dict[str, str]:
    head, space, particle = base.partition(" ")
    past = past or with_ed(head) + space + particle
    return {"": with_s(head) + space + particle, "base": base, "past": past, "done": done or past}


KINDS: dict[str, Callable[..., dict[str, str]]] = {
    "person": person,
    "noun": noun,
    "verb": verb,
    "money": lambda name, after, before: {"": name, "after": after, "before": before},
    "word": lambda word: {"": word},
}


def read_word(kind: str, entry: str) -> Word:
    """
    >>> read_word("verb", "give away/gave away/given away").forms[""]
    'gives away'
    """
    forms = KINDS[kind](*entry.split("/"))
    parts = set(forms[""].lower().split()) - TITLES if kind in ("person", "noun") else {entry}
    kept = LETTERS_KEPT if kind in ("person", "noun") else None
    return Word(kind, forms, frozenset(part[:kept] for part in parts))


def invented(rng: Random) -> str:
    """A word that could be English, so that a model learns not to be thrown by new ones."""
    return "".join(rng.choice(sounds) for sounds in SYLLABLE + SYLLABLE[:2])
