"""Which model would take a problem that another has refused.

A domain's refusal names only the cause. Whatever is suggested here has been tried on the problem,
so a suggestion never leads to a second refusal, and a new model is offered once it is listed.
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache, partial

from explorer.catalog.choosing import MEMORY_CAP, choose
from explorer.catalog.listing import entries
from explorer.catalog.model_entry import Entry, Settings
from explorer.problems.domain import Domain, Question
from explorer.problems.symbols import NO_ANSWER
from explorer.programs.settings import Values
from explorer.refusal import Refusal


def read(
    name: str, domain: Domain, chosen: Values, typed: str, memory_cap: int = MEMORY_CAP
) -> Question:
    """`domain.read`, for the model `name` with the `chosen` settings, and advice if it refuses."""
    try:
        return domain.read(typed)
    except Refusal as refusal:
        way_out = advice(name, domain, chosen, typed, memory_cap)
        raise Refusal(f"{refusal} {way_out}".strip()) from None


def why_unanswered(
    name: str, domain: Domain, chosen: Values, question: Question, memory_cap: int = MEMORY_CAP
) -> str:
    """Why the true answer is `?`, and what would help. Nothing, if there is an answer."""
    if question.expected != NO_ANSWER:
        return ""
    way_out = advice(name, domain, chosen, question.text, memory_cap)
    return f"{domain.why_no_answer(question)} {way_out}".strip()


def advice(
    name: str, domain: Domain, chosen: Values, typed: str, memory_cap: int = MEMORY_CAP
) -> str:
    """One sentence, or nothing. The same model comes first, and then the catalog's order."""
    present = chosen | domain.settings
    for entry in sorted(entries(), key=lambda entry: entry.name != name):
        same = entry.name == name
        # 1011 is a problem for parity and for reverse, but only a sum means the same to all.
        if same or (domain.keys_are_values and entry.settings().domain.keys_are_values):
            for settings in least_settings(entry, typed, present, same):
                if fits(settings, memory_cap):
                    return f"Try {entry.name}{changes(settings, present)}."
    return ""


def least_settings(entry: Entry, typed: str, present: Values, same: bool) -> Iterator[Settings]:
    """The smallest size that takes the problem: with the present options, then the defaults."""
    if not (program := entry.program):
        yield from filter(partial(takes, typed), [entry.settings()])
        return
    size = program.size
    smallest = int(present.get(size.name, size.default)) if same else size.default
    for options in (present, {}):
        sizes = range(smallest, size.largest + 1)
        offered = [entry.settings(**{**options, size.name: n}) for n in sizes]
        if offered and takes(typed, offered[-1]):
            yield offered[bisect_left(offered, True, key=partial(takes, typed))]


def takes(typed: str, settings: Settings) -> bool:
    try:
        return settings.domain.read(typed).expected not in (None, NO_ANSWER)
    except Refusal:
        return False


@lru_cache(maxsize=256)
def fits(settings: Settings, memory_cap: int) -> bool:
    try:
        choose(settings.name, memory_cap=memory_cap, **settings.values)  # type: ignore[arg-type]
    except Refusal:
        return False
    return True


def changes(settings: Settings, present: Values) -> str:
    """As in ' at a width of 7, with the operators + - *'. The size is always named."""
    if not (program := settings.entry.program):
        return ""
    measure = "width" if program.size.name == "digits" else "length"
    options = [
        f", with the {option.label.lower()} {' '.join(option.picked(str(value)))}"
        for option in program.options
        if (value := settings.values[option.name]) != present.get(option.name, option.default)
    ]
    return f" at a {measure} of {settings.size}{''.join(options)}"
