"""The one list of models. Nothing here imports torch until weights are asked for."""

from explorer.catalog.advice import advice, read
from explorer.catalog.choosing import (
    MEMORY_CAP,
    Choice,
    check_memory,
    choose,
    choose_program,
    load,
    shipped_folder,
)
from explorer.catalog.listing import (
    add_program,
    calculator,
    calculators,
    entries,
    entry,
    names,
    program,
    programs,
    settings_for,
    task,
)
from explorer.catalog.model_entry import Entry, Settings
from explorer.catalog.own_files import PROGRAM_FILES

__all__ = [
    "MEMORY_CAP",
    "PROGRAM_FILES",
    "Choice",
    "Entry",
    "Settings",
    "add_program",
    "advice",
    "calculator",
    "calculators",
    "check_memory",
    "choose",
    "choose_program",
    "entries",
    "entry",
    "load",
    "names",
    "program",
    "programs",
    "read",
    "settings_for",
    "shipped_folder",
    "task",
]
