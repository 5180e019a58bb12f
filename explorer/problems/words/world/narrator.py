"""Puts a world into words: casts it, and fills the pieces in `wording/world/`."""

from collections.abc import Sequence
from random import Random

from explorer.problems.words.grammar import read_grammar
from explorer.problems.words.lexicon import Word
from explorer.problems.words.stories import WIDE_WORDING
from explorer.problems.words.telling import Telling, capitalised, tidied

WORLD_WORDING = (*WIDE_WORDING, "world/words", "world/facts", "world/groups")


def phrase(text: str) -> Word:
    return Word("word", {"": text}, frozenset())


NOTHING = phrase("")


class Narrator(Telling):
    def __init__(self, rng: Random, invent: bool) -> None:
        super().__init__(read_grammar(*WORLD_WORDING), rng, {}, self.number, invent)
        self.past = rng.random() < 0.7
        self.given: dict[str, Word | str] = {}
        self.subject: Word | None = None  # of the last sentence: a pronoun can mean no one else
        self.obvious: Word | None = None  # a story's only place, which may go without saying
        self.told = {0, 1}
        self.largest = rng.choice((20, 40, 99, 99, 999))

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def number(self, most: int | None = None) -> int:
        """One that the story has not used, if there is one."""
        for _ in range(9):
            if (number := self.rng.randint(2, max(2, most or self.largest))) not in self.told:
                break
        self.told.add(number)
        return number

    def new(self, slot: str) -> Word:
        """Someone or something that the story does not have yet."""
        self.cast[f"{slot} {len(self.cast)}"] = word = self.recruit(slot)
        del self.cast[slot]
        return word

    def several(self, slot: str, count: int) -> list[Word]:
        return [self.new(slot) for _ in range(count)]

    def things(self, slot: str, count: int) -> list[Word]:
        """Different things, or kinds of one thing: red beads and blue beads."""
        if not self.chance(0.25 if count > 1 else 0.08):
            return self.several(slot, count)
        noun = self.new(slot)
        return [
            noun._replace(
                forms={form: f"{kind.forms['']} {word}" for form, word in noun.forms.items()}
            )
            for kind in self.several("J", count)
        ]

    def say(self, piece: str, **given: Word | str) -> str:
        self.given = given
        return self.tell(self.rng.choice(self.grammar.pieces[piece]), {}, distract=False)

    def fill(self, name: str, form: str) -> str:
        word = self.given.get(name)
        if word is None:
            return super().fill(name, form)
        if isinstance(word, str):
            return word
        if word is self.obvious and self.subject and self.chance(0.6):
            return ""
        if word.kind == "verb" and form in ("", "many"):
            return word.forms["past" if self.past else "base" if form else ""]
        if word.kind == "person" and form and not (word is self.subject and self.chance(0.75)):
            return word.forms[""] + ("'s" if form == "his" else "")
        return word.forms.get(form, word.forms[""])

    def listing(self, parts: Sequence[str]) -> str:
        return parts[0] if len(parts) == 1 else f"{', '.join(parts[:-1])} and {parts[-1]}"

    def story_of(self, sentences: Sequence[str], question: str, hero: Word, thing: Word) -> str:
        """With an opening and some asides, now and then. The last fact may come after "if"."""
        told = list(sentences)
        ending = f"{question}?"
        if len(told) > 1 and self.chance(0.3):
            last = told.pop()
            ending = f"if {last}, {question}?" if self.chance(0.8) else f"{question} if {last}?"
        self.subject = None
        if self.chance(0.3):
            told.insert(0, self.say("scene", A=hero, T=thing))
        for _ in range(self.rng.choices((0, 1, 2, 5), (78, 16, 4, 2))[0]):
            aside = self.say("remark", A=hero, V=self.new("V"), C=self.new("C"))
            told.insert(self.rng.choice((0, len(told))), aside)
        return capitalised(tidied(". ".join([*told, ending])))
