"""The model, its settings and the problem, which every page shares. They are kept in the link."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import streamlit as st

from explorer import catalog
from explorer.catalog import Entry, Settings
from explorer.problems.typed import quoted
from explorer.programs.program import Program
from explorer.programs.settings import Option, Values
from explorer.refusal import Refusal
from explorer.ui.backend.models import pickable
from explorer.ui.shell.link import link
from explorer.ui.shell.linked import whole_number
from explorer.workbench.program import ReadProgram
from explorer.workbench.sharing import pack, unpack

MODEL, PROGRAM, PROBLEM = "model", "program", "problem"


@dataclass
class Wishes:
    """What the visitor has asked of the models that do one job."""

    values: Values = field(default_factory=dict)  # a setting that is missing has its default
    sizes: dict[str, int] = field(default_factory=dict)  # as chosen, before any model cut them down
    typed: str | None = None  # a problem of their own, which no change of settings touches
    example: int = 0  # otherwise, which of the model's examples


@dataclass
class SharedState:
    entry: Entry = field(default_factory=lambda: catalog.entry("ripple"))
    complaints: list[str] = field(default_factory=list)  # about the last link or choice
    own: Entry | None = None  # a program from the Workbench or from a link
    _by_job: dict[str, Wishes] = field(default_factory=dict)
    _reading: threading.Lock = field(default_factory=threading.Lock)

    @property
    def offered(self) -> list[Entry]:
        return [*map(catalog.entry, pickable()), *filter(None, [self.own])]

    @property
    def wishes(self) -> Wishes:
        program = self.entry.program
        return self._by_job.setdefault(program.job if program else "arithmetic", Wishes())

    @property
    def settings(self) -> Settings:
        return self.entry.settings(**self.wishes.values)

    @property
    def examples(self) -> tuple[str, ...]:
        with suppress(Refusal):  # the page will say so
            return self.settings.domain.examples
        return ()

    @property
    def problem(self) -> str:
        wishes, examples = self.wishes, self.examples or ("",)
        if wishes.typed is not None:
            return wishes.typed
        return examples[wishes.example if wishes.example < len(examples) else 0]

    @property
    def query(self) -> dict[str, str]:
        """A model that is too large to build has no examples, and so no problem to name."""
        has_problem = self.wishes.typed is not None or self.examples
        return query_for(self.settings, self.problem if has_problem else None)

    def choose_model(self, name: str) -> None:
        """A problem of the visitor's own comes along, unless it is for another job."""
        known = {entry.name.lower(): entry for entry in self.offered}
        if name.strip().lower() not in known:
            choices = ", ".join(pickable())
            raise Refusal(f"The link names the model {quoted(name)}; choose one of {choices}.")
        before, self.entry = self.wishes, known[name.strip().lower()]
        sizes = self.wishes.sizes
        if (program := self.entry.program) and (size := program.size).name in sizes:
            self.wishes.values[size.name] = max(size.smallest, min(sizes[size.name], size.largest))
        if self.wishes is not before and not self._reads(self.wishes.typed):
            self.wishes.typed = None
        if self._reads(before.typed):
            self.wishes.typed = before.typed

    def offer(self, own: Entry) -> None:
        """If the one before it is on show, this takes its place."""
        if own != self.own:
            self.own = own
            if not self.entry.is_listed:
                self.choose_model(own.name)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """A visitor's programs are read one at a time, so that none can hold every worker."""
        with self._reading:
            shared()  # a call to Streamlit, which ends this run if a newer one has begun
            yield

    def choose_size(self, program: Program, word: str) -> None:
        size, wanted = program.size, whole_number(word)
        if wanted is None or not size.smallest <= wanted <= size.largest_counted:
            raise Refusal(
                f"{program.name} takes {size.smallest} to {size.largest_counted:,} {size.unit}, "
                f"not {quoted(word)}; this page shows {self.settings.size:,} instead."
            )
        self.wishes.values[size.name] = self.wishes.sizes[size.name] = wanted

    def choose_option(self, program: Program, option: Option, word: str) -> None:
        """A link may also list some that only other models offer."""
        word = word.replace(" ", "+") if "+" in option.choices else word  # as a URL has it
        rivals = [o for p in catalog.programs() for o in p.options if o.name == option.name]
        widest = max(rivals, key=lambda rival: len(rival.choices)) if option.several else option
        self.wishes.values[option.name] = widest.read(word, program.name)

    def choose_problem(self, typed: str) -> None:
        self.wishes.typed = typed

    def choose_example(self, index: int) -> None:
        self.wishes.typed, self.wishes.example = None, index

    def follow(self, asked: dict[str, str]) -> None:
        """What a link leaves out stays as it is, unless the link names a model."""
        if PROGRAM in asked:
            try:
                with self._reading:
                    self.own = ReadProgram(unpack(asked[PROGRAM])).entry
            except Refusal as refusal:
                self.complaints.append(f"The link's program cannot be opened. {refusal}")
                return
            asked = asked | {MODEL: self.own.name}
        if MODEL in asked:
            with self.complaining():
                self.choose_model(asked[MODEL])
                self.wishes.values.clear()
                self.wishes.sizes.clear()
                self.choose_example(0)
        if program := self.entry.program:
            if program.size.name in asked:
                with self.complaining():
                    self.choose_size(program, asked[program.size.name])
            for option in (option for option in program.options if option.name in asked):
                with self.complaining():
                    self.choose_option(program, option, asked[option.name])
        if asked.get(PROBLEM) in self.examples:
            self.choose_example(self.examples.index(asked[PROBLEM]))
        elif PROBLEM in asked:
            self.choose_problem(asked[PROBLEM])

    @contextmanager
    def complaining(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.complaints.append(str(refusal))

    def _reads(self, typed: str | None) -> bool:
        with suppress(Refusal):
            return typed is not None and bool(self.settings.domain.read(typed))
        return False


def shared() -> SharedState:
    if "shared" not in st.session_state:
        st.session_state.shared = SharedState()
    state: SharedState = st.session_state.shared
    return state


def query_for(settings: Settings, problem: str | None = None) -> dict[str, str]:
    """The part of a link that names this model, and this problem or else its first example."""
    values = {name: str(value) for name, value in settings.values.items()}
    if isinstance(program := settings.entry.program, ReadProgram):
        values[PROGRAM] = pack(program.text)
    return {MODEL: settings.name, **values, **({} if problem is None else {PROBLEM: problem})}


def enter_page(page: str) -> None:
    """Take the visitor's choices, and follow any new link."""
    state, kept = shared(), link()
    earlier, moment = len(state.complaints), (kept.visit, kept.choices)
    # A choice that comes with a link was made before leaving the page, or after going Back on it.
    if page != kept.page:
        kept.listen()
    state.follow(kept.enter(page, _shared_names()))
    kept.listen()
    if moment != (kept.visit, kept.choices):
        del state.complaints[:earlier]


def _shared_names() -> set[str]:
    settings = (name for program in catalog.programs() for name in program.values())
    return {MODEL, PROGRAM, PROBLEM, *settings}
