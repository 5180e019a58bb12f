"""Damage done to training stories, so that a model learns to read past what it does not know."""

import re
from random import Random

from explorer.problems.words.lexicon import invented

SMALL_WORDS = """a about all also an and are as at be been but by can could did do for from had has
have he her here him his how i if in is it its just my new of off on one only or our out over own
she so some that the their them then there these they this to too two up very was we went were what
when which while who will with would you your , , ,""".split()  # noqa: SIM905
RATES = (0.0, 0.0, 0.04, 0.08, 0.16)  # of damage to a word; each story draws one


def chatter(rng: Random, most: int) -> list[str]:
    return [
        invented(rng) if rng.random() < 0.55 else rng.choice(SMALL_WORDS)
        for _ in range(rng.randint(1, most))
    ]


def with_noise(story: str, rng: Random) -> str:
    """Drop, replace, swap and insert words, and add sentences of nonsense. Numbers all stay."""
    rate = rng.choice(RATES)
    if not rate:
        return story
    words = [*chatter(rng, 7), "."] if rng.random() < 0.15 else []
    for word in re.sub(r"[?,]|\.(?![0-9])", r" \g<0>", story).split():
        if rng.random() >= rate:
            words.append(word)
            continue
        damage = rng.random()
        if word in ".?" and damage < 0.7:
            words += [*chatter(rng, 4), word] if damage < 0.5 else [word, *chatter(rng, 5), "."]
        elif damage < 0.45 or word[-1].isdigit():
            words += [word, *chatter(rng, 2)]
        elif damage < 0.7:
            words += chatter(rng, 1)
        elif damage < 0.8 and words and words[-1].isalpha():
            words.insert(-1, word)
    return " ".join(words)


def with_padding(story: str, rng: Random) -> str:
    """Sentences that say nothing, so that a model learns to reach across a long story."""
    sentences = story.split(". ")
    for _ in range(rng.randint(2, 12)):
        words = [word for word in chatter(rng, 12) if word not in ("one", "two")]
        sentences.insert(rng.randrange(len(sentences)), " ".join(words))
    return ". ".join(sentences)


def with_one_spelt_out(story: str, rng: Random) -> str:
    """Typed numbers are put into digits, all but "one": a model must learn when it is an amount."""
    return re.sub(r"(?<![0-9$.])1(?![.]?[0-9])", lambda _: rng.choice(("1", "1", "one")), story)
