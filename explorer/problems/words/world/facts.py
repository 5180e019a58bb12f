"""Facts such as "Ann picked 5 figs on Monday": how they are told, and what can be asked of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, permutations
from operator import add
from typing import NamedTuple

from explorer.problems.words.lexicon import Word
from explorer.problems.words.world.amounts import Amount
from explorer.problems.words.world.narrator import NOTHING, Narrator, phrase


class About(NamedTuple):
    """What a number counts."""

    owner: Word  # a person or a place
    thing: Word
    verb: Word
    moment: Word  # or whatever else ends the sentence: "to Bob", "in the park"


AXES = OWNER, THING, VERB, MOMENT = range(4)


@dataclass(eq=False)
class Fact:
    voice: str  # names the pieces that tell it and ask for it: `tells_does` and `asks_does`
    about: About
    amount: Amount
    vague: bool = False  # told as "some"


class Query(NamedTuple):
    """A question that is not yet in words: the sum of some facts, less that of others."""

    answer: Amount
    facts: Sequence[Fact]
    less: Sequence[Fact] = ()


def differences(first: Fact, second: Fact) -> list[int]:
    return [axis for axis in AXES if first.about[axis] is not second.about[axis]]


def total(facts: Sequence[Fact]) -> Amount:
    return reduce(add, (fact.amount for fact in facts))


def in_words(narrator: Narrator, piece: str, about: About, **given: str) -> str:
    owner, thing, verb, moment = about
    return narrator.say(piece, A=owner, T=thing, v=verb, W=moment, **given)


def clause(narrator: Narrator, voice: str, about: About, amount: str) -> str:
    text = in_words(narrator, f"tells_{voice}", about, amount=amount)
    narrator.subject = about.owner
    return text


def counted(narrator: Narrator, fact: Fact, understood: bool = False) -> str:
    """Such as "5 figs", "5 more figs", "5 of them" or "some figs"."""
    piece = f"{fact.voice} count" if f"{fact.voice} count" in narrator.grammar.pieces else "count"
    number = narrator.say("some") if fact.vague else str(fact.amount)
    piece = (
        "understood" if understood else "count" if fact.vague and narrator.chance(0.6) else piece
    )
    return in_words(narrator, piece, fact.about, n=number)


def sentences(narrator: Narrator, facts: Sequence[Fact], one_thing: bool) -> list[str]:
    """Neighbours that differ in their thing or their moment alone may share a sentence."""
    told: list[str] = []
    waiting = list(facts)
    while waiting:
        first, *rest = waiting
        axes = differences(first, rest[0]) if rest else []
        run = [first]
        if axes in ([THING], [MOMENT]) and narrator.chance(0.7):
            while rest and rest[0].voice == first.voice and differences(first, rest[0]) == axes:
                run.append(rest.pop(0))
        waiting = rest
        understood = one_thing and bool(told) and narrator.chance(0.35)
        about, parts = first.about, [counted(narrator, first, understood)]
        parts += [counted(narrator, f, axes == [MOMENT] and narrator.chance(0.4)) for f in run[1:]]
        if len(run) > 1 and axes == [MOMENT]:
            parts = [
                f"{part} {f.about.moment.forms['']}" for part, f in zip(parts, run, strict=True)
            ]
            about = about._replace(moment=NOTHING)
        text = clause(narrator, first.voice, about, narrator.listing(parts))
        if told and len(run) == 1 and " and " not in told[-1] and narrator.chance(0.25):
            text = f"{told.pop()} {narrator.say('and')} {text}"
        told.append(text)
    return told


def sums(facts: Sequence[Fact]) -> Iterator[Query]:
    """Every two or three facts that a question can pick out: they differ in one way."""
    for count in (2, 3):
        for chosen in combinations(facts, count):
            axes = {axis for other in chosen[1:] for axis in differences(chosen[0], other)}
            if len(axes) == 1 and VERB not in axes:
                yield Query(total(chosen), chosen)


def gaps(facts: Sequence[Fact]) -> Iterator[Query]:
    for larger, smaller in permutations(facts, 2):
        if len(differences(larger, smaller)) == 1 and larger.amount.value > smaller.amount.value:
            yield Query(larger.amount - smaller.amount, [larger], [smaller])


def contrast(narrator: Narrator, fact: Fact, axis: int) -> str:
    """What follows "than"."""
    person = fact.about.owner.kind == "person"
    pieces = ("owner" if person else "place", "thing", "deed" if person else "move", "moment")
    return in_words(narrator, f"than {pieces[axis]}", fact.about)


def question(narrator: Narrator, query: Query, world: Sequence[Fact]) -> str:
    """`world` has the facts that the question must not seem to include."""
    if query.less:
        more = narrator.chance(0.75)
        first, second = (*query.facts, *query.less)[:: 1 if more else -1]
        (axis,) = differences(first, second)
        about = narrowed(narrator, [first, second], world)._replace(
            **{About._fields[axis]: first.about[axis]}
        )
        than = contrast(narrator, second, axis)
        piece = "gap of things?" if axis == THING else "gap?"
        given = {"than": than, "more": "more" if more else narrator.say("fewer")}
        return in_words(
            narrator, piece, about, did=predicate(narrator, first.voice, about), **given
        )
    about = narrowed(narrator, query.facts, world)
    did = predicate(narrator, query.facts[0].voice, about)
    return in_words(narrator, "sum?" if len(query.facts) > 1 else "one?", about, did=did)


def predicate(narrator: Narrator, voice: str, about: About) -> str:
    return in_words(narrator, f"asks_{voice}", about)


def narrowed(narrator: Narrator, facts: Sequence[Fact], world: Sequence[Fact]) -> About:
    """Name what the facts are about, leaving out now and then what tells nothing apart."""
    return About(*(named(narrator, axis, facts, world) for axis in AXES))


def named(narrator: Narrator, axis: int, facts: Sequence[Fact], world: Sequence[Fact]) -> Word:
    words = list({id(fact.about[axis]): fact.about[axis] for fact in facts}.values())
    others = [fact for fact in world if fact not in facts]
    has_rivals = any(differences(own, other) == [axis] for own in facts for other in others)
    all_of_them = all(any(fact.about[axis] is word for word in words) for fact in world)
    are_people, are_many = words[0].kind == "person", len(words) > 1

    if axis == MOMENT and not has_rivals and narrator.chance(0.7 if all_of_them else 0.3):
        return NOTHING
    if axis == OWNER and all_of_them and not are_people and narrator.chance(0.5):
        return NOTHING
    if axis == OWNER and all_of_them and are_people and are_many and narrator.chance(0.7):
        return phrase("they")
    if axis == THING and all_of_them and are_many and narrator.chance(0.5):
        return phrase(narrator.say("things"))
    return phrase(narrator.listing([word.forms[""] for word in words])) if are_many else words[0]


def pick(narrator: Narrator, *kinds: tuple[float, Sequence[Query]]) -> Query | None:
    """A kind of question by its weight, then one of that kind. Short workings are likelier."""
    weights = (0.0, 1.0, 0.45, 0.15)  # by the number of calls
    queries, chances = [], []
    for weight, kind in kinds:
        short = [query for query in kind if len(query.answer.calls) < len(weights)]
        queries += short
        chances += [weight * weights[len(query.answer.calls)] / len(short) for query in short]
    return narrator.rng.choices(queries, chances)[0] if any(chances) else None
