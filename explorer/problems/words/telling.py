"""One telling of a story: casts its people and things, and turns templates into sentences."""

import re
from collections.abc import Callable, Mapping
from random import Random

from explorer.problems.words.grammar import Alternatives, Grammar, Piece, Slot, Template, Tensed
from explorer.problems.words.lexicon import PRONOUNS, Word, invented, read_word

LEFT_OUT = "\0"  # stands where a noun is understood, until the text is tidied
REFERS_BACK = re.compile(rf"{LEFT_OUT}|\b(?:them|they|those|these|that|this|it|rest|some|more)\b")
TIDYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (rf"[ {LEFT_OUT}]+", " "),
        (r" (?=[.,?])|^[ ,]+| $", ""),
        (r"[.,?]+(?=[.?])", ""),
        (r"\ba (?=[aeio])", "an "),
    ]
]
# How often an invented word takes a slot's place, in a story that is allowed them.
INVENTED_SHARE = {"person": 0.5, "noun": 0.5, "verb": 0.15, "word": 0.15, "money": 0.0}
INVENTED_ACTIVITY = 0.5  # `do` can be any verb at all: it never decides the operation


def tidied(text: str) -> str:
    for pattern, replacement in TIDYING:
        text = pattern.sub(replacement, text)
    return text


def capitalised(text: str) -> str:
    return re.sub(r"(?:^|[.?] )[a-z]", lambda start: start[0].upper(), text)


class Telling:
    def __init__(
        self,
        grammar: Grammar,
        rng: Random,
        numbers: Mapping[str, int | str],
        irrelevant: Callable[[], int] | None,
        invent: bool,
    ) -> None:
        self.grammar, self.rng, self.numbers = grammar, rng, numbers
        self.irrelevant, self.invent = irrelevant, invent
        self.past = rng.random() < 0.5
        self.cast: dict[str, Word] = {}
        self.order: list[str] = []  # the numbers, as they come up
        self.distractors = 0
        self.closed = False

    def story(self, template: Template, distract: bool) -> str:
        text = self.tell(template, {}, distract)
        if distract and "aside" in self.grammar.pieces and not self.distractors:
            text = self.with_aside(text)
        text = tidied(text)
        for word in self.cast.values():
            if word.kind == "noun" and "1 " in text:
                text = re.sub(rf"\b1 {word.forms['']}\b", f"1 {word.forms['one']}", text)
        return capitalised(text)

    def with_aside(self, text: str) -> str:
        """Add an irrelevant sentence where it cannot come between a word and what it refers to."""
        sentences = text.split(". ")
        places = [0]
        for place in range(len(sentences) - 1, 0, -1):
            if REFERS_BACK.search(sentences[place]):
                break
            places += [place, place]
        aside = self.tell(self.rng.choice(self.grammar.pieces["aside"]), {}, distract=False)
        sentences.insert(self.rng.choice(places), aside)
        return ". ".join(sentences)

    def tell(self, template: Template, names: dict[str, str], distract: bool) -> str:
        """`names` says which of the story's slots a piece means by each of its own."""
        text, choose = "", self.rng.choice
        for part in template:
            match part:
                case str():
                    text += part
                case Slot(name, form):
                    text += self.fill(names.get(name, name), form)
                case Alternatives(options):
                    text += " " + self.tell(choose(options), names, distract)
                case Tensed(present, past):
                    text += past if self.past else present
                case Piece(name, renamed, distracts):
                    if distracts and not (distract and self.wants_distractor()):
                        continue
                    inner = names | {own: names.get(to, to) for own, to in renamed.items()}
                    text += self.tell(choose(self.grammar.pieces[name]), inner, distract)
        return text

    def wants_distractor(self) -> bool:
        return self.rng.random() < (0.1 if self.distractors else 0.3)

    def fill(self, name: str, form: str) -> str:
        if name in self.numbers:
            self.order.append(name)
            return str(self.numbers[name])
        if name == "x" and self.irrelevant:
            self.distractors += 1
            return str(self.irrelevant())
        if name == "closed":
            self.closed = True
            return ""
        known = name in self.cast
        word = self.cast[name] if known else self.recruit(name)
        if word.kind == "verb" and form in ("", "many"):
            return word.forms["past" if self.past else "base" if form else ""]
        if form == "again":
            understood = known and not self.distractors and self.rng.random() < 0.35
            return LEFT_OUT if understood else word.forms[""]
        if word.kind == "person" and form and not (known and self.pronoun_is_clear(word, form)):
            return word.forms[""] + ("'s" if form == "his" else "")
        return word.forms[form]

    def pronoun_is_clear(self, person: Word, form: str) -> bool:
        alike = sum(word.forms.get("he") == person.forms["he"] for word in self.cast.values())
        return form == "his" or (alike == 1 and self.rng.random() < 0.7)

    def recruit(self, name: str) -> Word:
        """Choose a word for a slot, unlike those of the other slots."""
        rng = self.rng
        while True:
            word = rng.choice(self.grammar.words[name])
            share = INVENTED_ACTIVITY if name == "do" else INVENTED_SHARE[word.kind]
            if self.invent and rng.random() < share:
                pronoun = f"/{rng.choice(list(PRONOUNS))}" if word.kind == "person" else ""
                word = read_word(word.kind, invented(rng) + pronoun)
            # A bystander may be brought in late, and must not capture the hero's pronoun.
            if name == "C" and "A" in self.cast and word.forms["he"] == self.cast["A"].forms["he"]:
                continue
            if all(word.stems.isdisjoint(other.stems) for other in self.cast.values()):
                self.cast[name] = word
                return word
