"""The calculator, width, operators and problem that every page shares, and the URL keeps.

Streamlit can bind a widget to the URL itself, but it replaces a bad value in silence, and each
page has its own widgets. So the values live here, and widgets only show and change them.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

import streamlit as st

from explorer.calculators.calculator import WIDEST_PROJECTION
from explorer.catalog import Settings, settings_for
from explorer.problems.arithmetic.problem import OPERATORS, read_operators
from explorer.problems.typed import MAX_CHARACTERS, quoted
from explorer.refusal import Refusal
from explorer.ui.backend.models import pickable
from explorer.ui.shell.messages import refusals

LINK_KEYS = ("model", "digits", "ops", "problem")
Shown = TypeVar("Shown")


@dataclass
class SharedState:
    model: str = "ripple"
    digits: int = 3
    ops: str = OPERATORS
    typed: str | None = None  # a problem of the visitor's own, which no change of settings touches
    example: int = 0  # otherwise, which of the model's examples
    link: dict[str, str] = field(default_factory=dict)  # what we last wrote into the URL
    page: str = ""
    arrived: bool = True  # whether this run is the first on its page

    @property
    def settings(self) -> Settings:
        return settings_for(self.model, digits=self.digits, ops=self.ops)

    @property
    def examples(self) -> tuple[str, ...]:
        with suppress(Refusal):  # the page will say so
            return self.settings.domain.examples
        return ()

    @property
    def problem(self) -> str:
        if self.typed is not None:
            return self.typed
        examples = self.examples or ("",)
        return examples[self.example if self.example < len(examples) else 0]


def shared() -> SharedState:
    state: SharedState = st.session_state.setdefault("shared", SharedState())
    return state


def shown_in(key: str, value: Shown) -> Shown:
    """Put `value` into the widget called `key`. Pass what this returns as the widget's default.

    The browser is told of a set value only once, so a widget whose script arrives a rerun late
    would miss it and show its default. Setting it on every run would wipe what is being typed.
    """
    if shared().arrived or st.session_state.get(key) != value:
        st.session_state[key] = value
    return value


def enter_page(page: str) -> None:
    """Take over a URL that we did not write ourselves, and write the current one."""
    state = shared()
    state.arrived, state.page = state.page != page, page
    if (link := _linked()) != state.link:
        _follow(link, state)
    state.link = {
        "model": state.model,
        "digits": str(state.digits),
        "ops": state.ops,
        "problem": state.problem[: MAX_CHARACTERS + 1],  # still refused, but fit for a URL
    }
    if link != state.link:
        st.query_params.update(state.link)


def with_plus(linked: str) -> str:
    """`?problem=78+65` arrives as two numbers and a space."""
    return re.sub(r"^(\d+) (\d+)$", r"\1+\2", linked)


def _linked() -> dict[str, str]:
    return {key: st.query_params[key] for key in LINK_KEYS if key in st.query_params}


def _follow(link: dict[str, str], state: SharedState) -> None:
    with refusals(stop=False):
        name = link.get("model", state.model).strip().lower()
        known = {model.lower(): model for model in pickable()}
        if name not in known:
            choices = ", ".join(pickable())
            raise Refusal(f"The link names the model {quoted(name)}; choose one of {choices}.")
        if known[name] != state.model:
            state.model = known[name]
            state.digits = settings_for(state.model).size or state.digits
    with refusals(stop=False):
        digits = link.get("digits", str(state.digits)).strip()
        if not re.fullmatch("[0-9]{1,2}", digits) or not 1 <= int(digits) <= WIDEST_PROJECTION:
            raise Refusal(
                f"The link asks for a width of {quoted(digits)}, but widths run from 1 to "
                f"{WIDEST_PROJECTION} digits; this page shows {state.digits} instead."
            )
        state.digits = int(digits)
    # In a URL, a bare plus sign stands for a space.
    with refusals(stop=False):
        state.ops = read_operators(link.get("ops", state.ops).replace(" ", "+"))
    if "problem" in link:
        problem = with_plus(link["problem"])
        if problem in state.examples:
            state.typed, state.example = None, state.examples.index(problem)
        else:
            state.typed = problem
