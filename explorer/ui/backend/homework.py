"""Each visitor's drafts and solved challenges, in one file of their own."""

import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from explorer.challenges import Cost
from explorer.paths import data_folder
from explorer.refusal import Refusal
from explorer.workbench import limits

FORMAT_VERSION = 1
LONGEST_DRAFT = 4 * limits.SOURCE_BYTES  # characters: a text over the limit is kept, to be cut down

_lock = threading.RLock()


class Draft(NamedTuple):
    text: str
    edited: int = 0  # in milliseconds, by the browser's clock


class Solved(NamedTuple):
    text: str
    cost: Cost


@dataclass
class Homework:
    """By challenge. The draft of a program of one's own is under the empty name."""

    drafts: dict[str, Draft] = field(default_factory=dict)
    solved: dict[str, Solved] = field(default_factory=dict)


def read_homework(visitor: str) -> Homework:
    file = _file(visitor)
    with _lock:
        try:
            return _parsed(file.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return Homework()
        except OSError as error:
            raise Refusal(
                f"Your work cannot be read ({error.strerror}); tell your teacher."
            ) from None
        except Refusal:
            raise
        except (ValueError, LookupError, TypeError, AttributeError):
            aside = file.with_suffix(f".damaged-{file.stat().st_mtime_ns}")
            file.replace(aside)
            raise Refusal(
                f"Your saved work was damaged, and is set aside on the server as {aside.name}; "
                "reload to start afresh."
            ) from None


def save_draft(visitor: str, challenge: str, draft: Draft) -> None:
    """Unless a later one is there."""
    with _lock:
        if draft.edited > read_homework(visitor).drafts.get(challenge, Draft("")).edited:
            with _changing(visitor) as homework:
                homework.drafts[challenge] = draft


def save_solved(visitor: str, challenge: str, solved: Solved) -> None:
    """The cheapest is kept: by layers, then parameters, then tokens."""
    with _changing(visitor) as homework:
        before = homework.solved.get(challenge, solved)
        homework.solved[challenge] = min(solved, before, key=lambda each: each.cost)


@contextmanager
def _changing(visitor: str) -> Iterator[Homework]:
    with _lock:
        yield (homework := read_homework(visitor))
        stored = {
            "format_version": FORMAT_VERSION,
            "drafts": {name: draft._asdict() for name, draft in homework.drafts.items()},
            "solved": {n: {"text": s.text, **s.cost._asdict()} for n, s in homework.solved.items()},
        }
        file = _file(visitor)
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            with (new := file.with_suffix(".new")).open("w", encoding="utf-8") as stream:
                json.dump(stored, stream, indent=2)
                stream.flush()
                os.fsync(stream.fileno())
            new.replace(file)
        except OSError as error:
            raise Refusal(
                f"Your work could not be saved ({error.strerror}); download it to keep it."
            ) from None


def _parsed(data: bytes) -> Homework:
    stored = json.loads(data)
    if stored["format_version"] > FORMAT_VERSION:
        raise Refusal("Your work was saved by a newer Carry Lab; upgrade this one to open it.")
    drafts = {n: Draft(str(d["text"]), int(d["edited"])) for n, d in stored["drafts"].items()}
    solved = {
        name: Solved(str(each["text"]), Cost(*(int(each[key]) for key in Cost._fields)))
        for name, each in stored["solved"].items()
    }
    return Homework(drafts, solved)


def _file(visitor: str) -> Path:
    return data_folder() / "homework" / f"{visitor}.json"
