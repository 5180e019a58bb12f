"""People do something to several things at several moments. One count may be left to infer."""

from itertools import product

from explorer.problems.words.stories import Story
from explorer.problems.words.world.amounts import Amount
from explorer.problems.words.world.facts import (
    MOMENT,
    OWNER,
    THING,
    VERB,
    About,
    Fact,
    Query,
    clause,
    contrast,
    differences,
    gaps,
    in_words,
    narrowed,
    pick,
    question,
    sentences,
    sums,
)
from explorer.problems.words.world.narrator import NOTHING, Narrator

# A voice, with its weight and the slots that its owners, things, verbs and moments come from.
VOICES = {
    "does": (6, "A", "T", "deed", "when"),
    "has": (2, "A", "T", None, "P"),
    "there": (2, "P", "being", None, "W"),
    "moves": (1, "P", "L", "arrive", "W"),
}


def tally(narrator: Narrator) -> Story | None:
    facts = some_facts(narrator)
    hidden = facts[-1]
    known = [fact for fact in facts[:-1] if len(differences(hidden, fact)) == 1]
    one_thing = all(fact.about.thing is hidden.about.thing for fact in facts)
    if known and narrator.chance(0.45):
        other = narrator.rng.choice(known)
        first = narrator.chance(0.25)
        told = [relation(narrator, hidden, other, facts)] if first else []
        told += sentences(narrator, facts[:-1], one_thing)
        told += [] if first else [relation(narrator, hidden, other, facts)]
        plain = facts[:-1]
        # A total that the story tells is not worth asking for.
        summed = hidden.amount.calls[0][1:3] == ("-", str(other.amount))
        both = [] if summed else list(sums([other, hidden]))
        kinds = [(6.0, [Query(hidden.amount, [hidden])]), (2.0, both)]
        query = pick(narrator, *kinds, (1, list(sums(plain))), (1, list(gaps(plain))))
    else:
        told = sentences(narrator, facts, one_thing)
        query = pick(narrator, (1, list(sums(facts))), (1.3, list(gaps(facts))))
    if not query:
        return None
    hero = facts[0].about.owner if facts[0].about.owner.kind == "person" else narrator.new("A")
    text = narrator.story_of(told, question(narrator, query, facts), hero, facts[0].about.thing)
    return query.answer.as_answer_to(text, "tally")


def some_facts(narrator: Narrator) -> list[Fact]:
    """Two to six cells of a table with one or two dimensions."""
    rng = narrator.rng
    (voice,) = rng.choices(list(VOICES), [weight for weight, *_ in VOICES.values()])
    _, owners, things, verbs, moments = VOICES[voice]
    axes = [OWNER, THING, THING, MOMENT, *[VERB, MOMENT] * (voice == "does")]
    varied = set(rng.sample(axes, rng.choice((1, 2, 2))))
    counts = [
        rng.choice((2, 3, 3, 4) if len(varied) == 1 else (2, 2, 3)) if axis in varied else 1
        for axis in range(4)
    ]
    table = product(
        narrator.several(owners, counts[OWNER]),
        narrator.things(things, counts[THING]),
        narrator.several(verbs, counts[VERB]) if verbs else [NOTHING],
        narrator.several(moments, counts[MOMENT])
        if MOMENT in varied or narrator.chance(0.2)
        else [NOTHING],
    )
    cells = [About(*cell) for cell in table]
    kept = sorted(rng.sample(range(len(cells)), min(len(cells), rng.choice((3, 3, 4, 4, 4, 6)))))
    cells = [cells[place] for place in kept]
    if narrator.chance(0.15):
        rng.shuffle(cells)
    elif narrator.chance(0.5):
        axis = rng.choice(sorted(varied))
        cells.sort(key=lambda cell: cell[axis].forms[""])
    return [Fact(voice, cell, Amount(narrator.number())) for cell in cells]


def relation(narrator: Narrator, hidden: Fact, other: Fact, world: list[Fact]) -> str:
    """Tell `hidden` only through `other`, and set its amount to match."""
    (axis,) = differences(hidden, other)
    how = narrator.rng.choice(("more", "more", "fewer", "fewer", "times", "sum"))
    if how == "sum" and axis != VERB:
        whole = Amount(other.amount.value + narrator.number())
        hidden.amount = whole - other.amount
        about = narrowed(narrator, [other, hidden], world)
        amount = in_words(narrator, "in all", about, n=str(whole))
        return clause(narrator, hidden.voice, about, amount)

    how = "times" if how == "sum" else how
    subject, compared = (hidden, other) if narrator.chance(0.65) else (other, hidden)
    larger = (how != "fewer") == (subject is hidden)
    if how == "times":
        by = Amount(narrator.number(9))
        hidden.amount = other.amount * by if larger else other.amount / by
    else:
        by = Amount(narrator.number(None if larger else int(other.amount.value) - 1))
        hidden.amount = other.amount + by if larger else other.amount - by
    than = contrast(narrator, compared, axis)
    about, moment = subject.about._replace(moment=NOTHING), subject.about.moment.forms[""]
    amount = in_words(narrator, f"{how} than", about, n=str(by), than=than, at=moment)
    return clause(narrator, subject.voice, about, amount)
