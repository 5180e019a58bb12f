"""The calculator, width, operators and problem that every page shares, and the URL keeps.

Streamlit can bind a widget to the URL itself, but it replaces a bad value in silence.
"""

import re
from contextlib import suppress
from dataclasses import dataclass

import streamlit as st

from explorer import catalog
from explorer.calculators.calculator import WIDEST_PROJECTION, Calculator
from explorer.problems.arithmetic import OPERATORS, read_operators
from explorer.problems.domain import Domain
from explorer.problems.typed import quoted
from explorer.refusal import Refusal
from explorer.ui.messages import plain, refusals

PICKABLE_TRAINED = ("trained-adder",)  # the others have pages of their own
OPERATOR_LABELS = {"+": r"\+", "-": "−", "*": "×"}
SLIDER_DIGITS = 32
LONGEST_LINKED_PROBLEM = 2000  # well over what the parser takes, and short enough for a URL


@dataclass(frozen=True)
class Settings:
    """Names one model. Hashable and picklable, so it keys caches and travels to workers."""

    name: str = "ripple"
    digits: int = 3
    ops: str = OPERATORS

    @property
    def is_compiled(self) -> bool:
        return catalog.kind(self.name) == "compiled"

    @property
    def domain(self) -> Domain:
        entry = catalog.entry(self.name)
        return (
            entry.domain(self.digits, self.ops) if isinstance(entry, Calculator) else entry.domain
        )


def choose_settings(sidebar: bool) -> Settings:
    """Draw the sidebar, starting from the URL whenever that is not one that we wrote."""
    if _linked() != st.session_state.get("link"):
        _follow_link()
    entry = catalog.entry(st.session_state.model)
    calculator = entry if isinstance(entry, Calculator) else None
    if sidebar:
        with st.sidebar:
            _draw_sidebar(calculator)
    settings = _current(calculator)
    _follow_example(settings)
    _write_link()
    return settings


def _draw_sidebar(calculator: Calculator | None) -> None:
    st.radio(
        "Calculator",
        pickable(),
        captions=[plain(f"pays with {catalog.entry(name).pays_with}") for name in pickable()],
        format_func=plain,
        key="model",
        persist_state="session",
        on_change=_fit_width,
    )
    st.slider(
        "Width in digits",
        1,
        max(SLIDER_DIGITS, st.session_state.digits, calculator.max_digits if calculator else 0),
        key="digits",
        persist_state="session",
        disabled=not calculator,
    )
    st.segmented_control(
        "Operators",
        list(OPERATORS),
        selection_mode="multi",
        format_func=OPERATOR_LABELS.__getitem__,
        key="ops",
        persist_state="session",
        on_change=_keep_an_operator,
        width="stretch",
        disabled=not calculator or len(calculator.operators) == 1,
    )


def link_parameters() -> dict[str, str]:
    """What a link to another page must carry."""
    return dict(st.session_state.link)


def pickable() -> list[str]:
    return [*(calculator.name for calculator in catalog.calculators()), *PICKABLE_TRAINED]


def _current(calculator: Calculator | None) -> Settings:
    state = st.session_state
    if calculator is None:
        return Settings(state.model, ops="+")
    ops = "".join(op for op in calculator.operators if op in state.ops)
    return Settings(state.model, state.digits, ops or calculator.operators)


def _fit_width() -> None:
    if isinstance(entry := catalog.entry(st.session_state.model), Calculator):
        st.session_state.digits = min(st.session_state.digits, entry.max_digits)


def _keep_an_operator() -> None:
    st.session_state.ops = st.session_state.ops or list(st.session_state.link["ops"])


def _follow_example(settings: Settings) -> None:
    """An example changes with the settings. What a user typed never does."""
    state = st.session_state
    with suppress(Refusal):  # the page will say so
        examples, before = settings.domain.examples, state.get("examples", ())
        if "problem" not in state:
            state.problem = examples[0]
        elif state.problem in before and state.problem not in examples and not state.typed:
            place = before.index(state.problem) if len(before) == len(examples) else 0
            state.problem = examples[place]
        state.examples = examples


def _linked() -> dict[str, str]:
    keys = ("model", "digits", "ops", "problem")
    return {key: st.query_params[key] for key in keys if key in st.query_params}


def _write_link() -> None:
    state = st.session_state
    link = {
        "model": state.model,
        "digits": str(state.digits),
        "ops": read_operators("".join(state.ops)),
    }
    if "problem" in state:
        link["problem"] = state.problem[:LONGEST_LINKED_PROBLEM]
    if link != _linked():
        st.query_params.update(link)
    state.link = link


def _follow_link() -> None:
    state, link = st.session_state, _linked()
    for key, default in {"model": "ripple", "ops": list(OPERATORS), "typed": False}.items():
        state.setdefault(key, default)
    with refusals(stop=False):
        name = link.get("model", state.model).strip().lower()
        if name not in pickable():
            choices = ", ".join(pickable())
            raise Refusal(f"The link names the model {quoted(name)}; choose one of {choices}.")
        state.model = name
    state.setdefault("digits", getattr(catalog.entry(state.model), "default_digits", 3))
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
        state.ops = list(read_operators(link.get("ops", "".join(state.ops)).replace(" ", "+")))
    if "problem" in link:
        problem = re.sub(r"^(\d+) (\d+)$", r"\1+\2", link["problem"])
        state.typed = state.typed or problem != state.get("problem")
        state.problem = problem
