"""Holdings that change. Of each, the start, the end or one of the changes is not told."""

from dataclasses import dataclass, replace
from functools import reduce

from explorer.problems.words.lexicon import Word
from explorer.problems.words.stories import Story
from explorer.problems.words.world.amounts import Amount
from explorer.problems.words.world.facts import (
    About,
    Fact,
    Query,
    gaps,
    in_words,
    pick,
    question,
    sentences,
    sums,
)
from explorer.problems.words.world.narrator import NOTHING, Narrator, phrase

GAINS = ("gets", "comes")  # the voices of changes that add; "loses" and "goes" take away


@dataclass
class Holding:
    start: Fact
    changes: list[Fact]
    end: Fact
    unknown: Fact | None  # None if only the changes are told

    def told(self) -> list[Fact]:
        return [self.start, *self.changes, *[self.end] * (self.unknown not in (self.end, None))]


def ledger(narrator: Narrator) -> Story | None:
    holdings = some_holdings(narrator)
    if any(fact.amount.value <= 0 for h in holdings for fact in (h.start, *h.changes, h.end)):
        return None
    first = holdings[0].start.about
    one_thing = all(holding.start.about.thing is first.thing for holding in holdings)
    order = in_order(narrator, holdings)
    told = sentences(narrator, order, one_thing)

    settled = [holding for holding in holdings if holding.unknown]
    starts, ends = [h.start for h in settled], [h.end for h in settled]
    changes = [fact for fact in order if fact.voice in (*GAINS, "loses", "goes")]
    net = [query for holding in holdings for query in net_change(holding)]
    query = pick(
        narrator,
        (6, [Query(h.unknown.amount, [h.unknown]) for h in settled if h.unknown]),
        (2.5, list(gaps(changes))),
        (1.5, list(sums(changes))),
        (1, [*gaps(starts), *sums(starts)]),
        (1, [*gaps(ends), *sums(ends)]),
        (1, net),
    )
    if not query:
        return None
    if query in net:
        asked = net_question(narrator, query)
    else:
        world = [fact for fact in (*starts, *changes, *ends) if fact.voice == query.facts[0].voice]
        asked = question(narrator, query, world)
    hero = first.owner if first.owner.kind == "person" else narrator.new("A")
    return query.answer.as_answer_to(narrator.story_of(told, asked, hero, first.thing), "ledger")


def some_holdings(narrator: Narrator) -> list[Holding]:
    rng, people = narrator.rng, narrator.chance(0.72)
    count = rng.choice((1, 1, 2, 2, 2, 2, 3))
    by_owner = narrator.chance(0.35)
    owners = narrator.several("A" if people else "P", count if by_owner else 1)
    narrator.obvious = None if people or by_owner else owners[0]
    things = narrator.things("T" if people else "being", 1 if by_owner else count)
    voices = ("gets", "loses") if people else ("comes", "goes")
    verbs = {voice: narrator.new(f"{voice}_verb") for voice in voices}
    usual = changes_of(narrator, verbs, rng.choice((1, 2, 2, 2, 3) if count == 1 else (1, 1, 1, 2)))

    holdings = []
    for place, (owner, thing) in enumerate((o, t) for o in owners for t in things):
        kinds = usual
        if place and narrator.chance(0.6):
            kinds = changes_of(narrator, verbs, rng.choice((0, 0, 1)))
        changes = [
            Fact(voice, About(owner, thing, verb, moment), Amount(narrator.number()))
            for voice, verb, moment in kinds
        ]
        holdings.append(balanced(narrator, About(owner, thing, NOTHING, NOTHING), changes, people))
    if people and by_owner and count > 1 and narrator.chance(0.5):
        holdings[:2] = with_gift(narrator, holdings[0].start.about, holdings[1].start.about)
    rng.shuffle(holdings)
    return holdings


def changes_of(
    narrator: Narrator, verbs: dict[str, Word], count: int
) -> list[tuple[str, Word, Word]]:
    """Two changes of one kind are told apart by their verbs, or by when or with whom."""
    voices = narrator.rng.choices(list(verbs), k=count)
    changes = []
    for voice in voices:
        verb, moment = verbs[voice], NOTHING
        if voices.count(voice) > 1 and narrator.chance(0.35):
            verb = narrator.new(f"{voice}_verb")
        elif voices.count(voice) > 1 or narrator.chance(0.12):
            moment = phrase(narrator.say(f"{voice} when", B=narrator.new("B"), W=narrator.new("W")))
        changes.append((voice, verb, moment))
    return changes


def balanced(narrator: Narrator, about: About, changes: list[Fact], people: bool) -> Holding:
    """Give the holding a start and an end that agree with its changes, and hide one number."""
    lost = sum(fact.amount.value for fact in changes if fact.voice not in GAINS)
    enough = lost if narrator.chance(0.9) else 0
    start = Fact("had" if people else "were", about, Amount(narrator.number() + enough))
    end = Fact("has now" if people else "are now", about, after(start.amount, changes))
    choices = [end, start, *changes[:1], None] if changes else [end]
    (unknown,) = narrator.rng.choices(choices, (10, 4, 4, 2 * (len(changes) > 1))[: len(choices)])
    if unknown is None:
        start.vague = True
    elif unknown is not end:
        end.amount = Amount(end.amount.value)
        unknown = unknown if unknown is start else narrator.rng.choice(changes)
        others = [fact for fact in changes if fact is not unknown]
        unknown.vague = True
        if unknown is start:
            start.amount = after(end.amount, changes, backwards=True)
        elif unknown.voice in GAINS:
            unknown.amount = end.amount - after(start.amount, others)
        else:
            unknown.amount = after(start.amount, others) - end.amount
    return Holding(start, changes, end, unknown)


def after(amount: Amount, changes: list[Fact], backwards: bool = False) -> Amount:
    def changed(so_far: Amount, fact: Fact) -> Amount:
        return so_far + fact.amount if (fact.voice in GAINS) != backwards else so_far - fact.amount

    return reduce(changed, changes, amount)


def with_gift(narrator: Narrator, giver: About, taker: About) -> list[Holding]:
    """One change that counts for two holdings, and is told from either side."""
    amount = Amount(narrator.number())
    to, source = phrase(f"to {taker.owner.forms['']}"), phrase(f"from {giver.owner.forms['']}")
    given = Fact("gives", giver._replace(verb=narrator.new("give"), moment=to), amount)
    taken = Fact("gets", taker._replace(verb=narrator.new("take"), moment=source), amount)
    holdings = []
    for about, change in ((giver, given), (taker, taken)):
        start = Fact("had", about, Amount(narrator.number() + (about is giver) * amount.value))
        end = Fact("has now", about, after(start.amount, [change]))
        holdings.append(Holding(start, [change], end, end))
    narrator.rng.choice(holdings).changes = []
    return holdings


def in_order(narrator: Narrator, holdings: list[Holding]) -> list[Fact]:
    """Moment by moment, or holding by holding; and now and then with the start or end displaced."""
    facts = [fact for holding in holdings for fact in holding.told()]
    if narrator.chance(0.75) or any(not holding.changes for holding in holdings):
        steps = {
            fact: 9 if fact is holding.end else step
            for holding in holdings
            for step, fact in enumerate(holding.told())
        }
        facts.sort(key=steps.__getitem__)
    starts, ends = [h.start for h in holdings], [h.end for h in holdings]
    facts = [fact for fact in facts if not (fact.vague and fact in starts and narrator.chance(0.4))]
    if narrator.chance(0.12):
        late = [
            replace(fact, voice=f"{fact.voice} before")
            for fact in facts
            if fact in starts and not fact.vague
        ]
        return [fact for fact in facts if fact not in starts] + late
    if narrator.chance(0.08):
        return sorted(
            (f for f in facts if not (f.vague and f in starts)), key=lambda fact: fact not in ends
        )
    return facts


def net_change(holding: Holding) -> list[Query]:
    """By how much a holding has grown or shrunk, in as few calls as the story allows."""
    larger, smaller = sorted((holding.start, holding.end), key=lambda f: -f.amount.value)
    if holding.unknown in holding.changes:
        return [Query(larger.amount - smaller.amount, [larger], [smaller])]
    if len(holding.changes) != 2:
        return []
    first, second = holding.changes
    if (first.voice in GAINS) == (second.voice in GAINS):
        return [Query(first.amount + second.amount, [larger], [smaller])]
    first, second = sorted(holding.changes, key=lambda fact: -fact.amount.value)
    return [Query(first.amount - second.amount, [larger], [smaller])]


def net_question(narrator: Narrator, query: Query) -> str:
    (larger,) = query.facts
    way = "grown" if larger.voice.endswith("now") else "shrunk"
    place = "" if larger.about.owner.kind == "person" else " there"
    return in_words(narrator, f"{way}{place}?", larger.about)
