"""The tellers of the small world, and of stories with shares, signs and units."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

from explorer.problems.words.grammar import read_grammar
from explorer.problems.words.numbers import RESULTS
from explorer.problems.words.stories import WIDE_WORDING, Story, Teller
from explorer.problems.words.telling import Telling
from explorer.problems.words.world.amounts import Amount
from explorer.problems.words.world.groups import groups
from explorer.problems.words.world.ledgers import ledger
from explorer.problems.words.world.narrator import Narrator
from explorer.problems.words.world.tallies import tally

SCENES = {ledger: 9, tally: 7, groups: 4}
FRACTIONS = {"half": "1/2", "a third": "1/3", "two thirds": "2/3", "a quarter": "1/4"}
FRACTIONS |= {"three quarters": "3/4", "3/4": "3/4", "2/5": "2/5", "one tenth": "1/10"}


@dataclass(frozen=True)
class WorldTeller(Teller):
    def tell(self, rng: Random, invent: bool = False) -> Story:
        (scene,) = rng.choices(list(SCENES), list(SCENES.values()))
        while not (story := scene(Narrator(rng, invent))):
            pass
        return story


@dataclass(frozen=True)
class ShareTeller(Teller):
    """Tells `world/shares.txt`, whose numbers are drawn freely: see the top of that file."""

    def tell(self, rng: Random, invent: bool = False) -> Story:
        grammar = read_grammar(*WIDE_WORDING, "world/words", "world/shares")
        kinds = read_grammar("world/shares").kinds
        (kind,) = rng.choices(kinds, [kind.weight for kind in kinds])
        a, b, c, small, large = rng.sample(range(2, rng.choice((20, 99, 400))), 5)
        percent, fraction = (
            rng.choice((5, 10, 15, 20, 25, 40, 50, 75, rng.randint(1, 99))),
            rng.choice(list(FRACTIONS)),
        )
        small, large = sorted((small, large))
        whole = {"a": a, "b": b, "c": c, "k": small, "l": large}
        whole |= {"y": rng.choice((-1, 1)) * a, "z": rng.choice((-1, 1)) * b}
        whole |= {"h": max(whole["y"], whole["z"]), "g": min(whole["y"], whole["z"])}
        words: dict[str, int | str] = {
            **whole,
            "p": f"{percent}{rng.choice(('%', ' percent'))}",
            "f": fraction,
        }
        amounts = {name: Amount(value) for name, value in whole.items()}
        amounts |= {"p": Amount(Fraction(percent, 100)), "f": Amount(Fraction(FRACTIONS[fraction]))}
        if rng.random() < 0.3:
            words["p"], amounts["p"] = words["f"], amounts["f"]

        for (left, operator, right), result in zip(kind.steps, RESULTS, strict=False):
            first, second = (amounts.get(name) or Amount(int(name)) for name in (left, right))
            amounts[result] = answer = first.combined(operator, second)
        telling = Telling(grammar, rng, words, lambda: rng.randint(2, 99), invent)
        text = telling.story(rng.choice(kind.templates), distract=rng.random() < 0.25)
        return answer.as_answer_to(text, kind.name)
