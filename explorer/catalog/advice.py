"""Which model would take a problem that another has refused.

A domain's refusal names only the cause. Whatever is suggested here has been tried on the problem,
so a suggestion never leads to a second refusal, and a new model is offered once it is listed.
"""

from bisect import bisect_left
from functools import lru_cache

from explorer.catalog.choosing import MEMORY_CAP, choose
from explorer.catalog.listing import entries
from explorer.catalog.model_entry import Entry, Settings
from explorer.problems.domain import Domain, Question
from explorer.problems.symbols import NO_ANSWER
from explorer.refusal import Refusal


def read(name: str, domain: Domain, typed: str, memory_cap: int = MEMORY_CAP) -> Question:
    """`domain.read`, for the model called `name`, with advice added to a refusal."""
    try:
        return domain.read(typed)
    except Refusal as refusal:
        raise Refusal(f"{refusal} {advice(name, domain, typed, memory_cap)}".strip()) from None


def advice(name: str, domain: Domain, typed: str, memory_cap: int = MEMORY_CAP) -> str:
    """One sentence, or nothing. The same model comes first, and then the catalog's order."""
    for entry in sorted(entries(), key=lambda entry: entry.name != name):
        same = entry.name == name
        # 1011 is a problem for parity and for reverse, but only a sum means the same to all.
        if not (same or (domain.keys_are_values and entry.settings().domain.keys_are_values)):
            continue
        settings = least_settings(entry, typed, domain.settings if same else {})
        if settings and fits(settings, memory_cap):
            present = domain.settings if same else entry.settings().values
            return f"Try {entry.name}{changes(settings, present)}."
    return ""


def least_settings(entry: Entry, typed: str, present: dict[str, int | str]) -> Settings | None:
    """The smallest size that takes the problem, with the present options if they will do."""
    start = entry.settings(**present)
    if not (program := entry.program):
        return start if takes(start, typed) else None
    sizes = range(start.size or 1, program.size.largest + 1)
    for options in (start.values, {}):
        offered = [entry.settings(**{**options, program.size.name: size}) for size in sizes]
        if offered and takes(offered[-1], typed):
            return offered[bisect_left(offered, True, key=lambda settings: takes(settings, typed))]
    return None


def takes(settings: Settings, typed: str) -> bool:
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


def changes(settings: Settings, present: dict[str, int | str]) -> str:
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
