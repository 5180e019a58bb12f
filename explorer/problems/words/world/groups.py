"""Equal groups, rates, prices and shares: count × each = whole, with one of the three untold."""

from itertools import combinations
from typing import NamedTuple

from explorer.problems.words.lexicon import Word
from explorer.problems.words.stories import Story
from explorer.problems.words.world.amounts import Amount
from explorer.problems.words.world.narrator import Narrator

ROLES = ("count", "each", "whole")
# A setting, with its weight and the slot that its groups come from.
SETTINGS = {"packed": (5, "holder"), "rate": (3, "D"), "priced": (2, "T"), "shared": (2, "R")}


class Grouping(NamedTuple):
    cast: dict[str, Word]  # the owner A, the thing T, the group G and the verb v
    told: dict[str, int]  # by role; with one alone, it is a number that leads nowhere
    unknown: str


class Told(NamedTuple):
    role: str
    number: int
    cast: dict[str, Word]


def groups(narrator: Narrator) -> Story | None:
    rng = narrator.rng
    (setting,) = rng.choices(list(SETTINGS), [weight for weight, _ in SETTINGS.values()])
    groupings = some_groupings(narrator, setting)
    lead = groupings[0].cast
    facts = [Told(role, number, g.cast) for g in groupings for role, number in g.told.items()]
    facts = list({fact[:2]: fact for fact in facts}.values())  # a shared count is told once
    if narrator.chance(0.5):
        rng.shuffle(facts)
    elif narrator.chance(0.5):
        facts.sort(key=lambda fact: ROLES.index(fact.role))

    told = []
    for role, number, cast in facts:
        told.append(narrator.say(f"{setting} {role}", n=str(number), **cast))
        narrator.subject = lead["A"] if cast["A"] is lead["A"] else None
    if len(groupings) == 1:
        others = {"V": "V", "H": SETTINGS[setting][1], "B": "B"}
        extras = {name: narrator.new(slot) for name, slot in others.items()}
        aside = narrator.say(f"{setting} aside", **lead, **extras)
        told.insert(rng.randint(0, len(told)), aside)

    solved = rng.choice([grouping for grouping in groupings if len(grouping.told) == 2])
    asked = narrator.say(f"{setting} {solved.unknown}?", **solved.cast), solution(solved)
    question, answer = comparison(narrator, setting, facts) or asked
    text = narrator.story_of(told, question, lead["A"], lead["G" if setting == "priced" else "T"])
    return answer.as_answer_to(text, "groups")


def some_groupings(narrator: Narrator, setting: str) -> list[Grouping]:
    """One or two, of different things, which may be put into the same groups."""
    slot, size = SETTINGS[setting][1], narrator.rng.choice((1, 2, 2))
    same_groups = setting != "priced" and narrator.chance(0.55)
    hero, verb = narrator.new("A"), narrator.new("deed")
    group, count = narrator.new(slot), narrator.number(30)

    groupings = []
    for place, thing in enumerate(narrator.things("T", size)):
        if place and not same_groups:
            group, count = narrator.new(slot), narrator.number(30)
        each = narrator.number(30)
        unknown = narrator.rng.choice(ROLES[1:] if same_groups and size > 1 else ROLES)
        apart = size > 1 and setting == "rate" and not same_groups and narrator.chance(0.5)
        owner = narrator.new("A") if apart and place else hero
        numbers = zip(ROLES, (count, each, count * each), strict=True)
        told = [(role, number) for role, number in numbers if role != unknown]
        told = told[-1:] if place and narrator.chance(0.5) else told
        cast = {"A": owner, "T": thing, "G": group, "v": verb}
        groupings.append(Grouping(cast, dict(told), unknown))
    return groupings


def solution(grouping: Grouping) -> Amount:
    first, second = map(Amount, grouping.told.values())
    return first * second if grouping.unknown == "whole" else second / first


def comparison(narrator: Narrator, setting: str, facts: list[Told]) -> tuple[str, Amount] | None:
    """Now and then, a question about two like numbers, in which the groups play no part."""
    pairs = [(a, b) for a, b in combinations(facts, 2) if a.role == b.role]
    if not (pairs and narrator.chance(0.22)):
        return None
    first, second = narrator.rng.choice(pairs)
    way, operator = narrator.rng.choice((("sum", "+"), ("gap", "-")))
    if way == "gap" and first.number < second.number:
        first, second = second, first
    if (piece := f"{setting} {first.role} {way}?") not in narrator.grammar.pieces:
        return None
    question = narrator.say(piece, **first.cast, U=second.cast["T"], H=second.cast["G"])
    return question, Amount(first.number).combined(operator, Amount(second.number))
