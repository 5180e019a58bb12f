"""Where the calculator, its width and its operators are chosen."""

import streamlit as st

from explorer import catalog
from explorer.calculators.calculator import Calculator
from explorer.problems.arithmetic.problem import OPERATORS
from explorer.ui.backend.models import pickable
from explorer.ui.shell.messages import plain
from explorer.ui.shell.shared_state import shared, shown_in

OPERATOR_LABELS = {"+": r"\+", "-": "−", "*": "×"}
SLIDER_DIGITS = 32  # also for lookup, whose refusal is a lesson in itself


def draw_sidebar() -> None:
    state = shared()
    entry = catalog.entry(state.model).program
    calculator = entry if isinstance(entry, Calculator) else None
    shown = state.settings.values or state.settings.domain.settings
    st.sidebar.radio(
        "Calculator",
        pickable(),
        pickable().index(shown_in("model", state.model)),
        captions=[plain(f"pays with {catalog.entry(name).pays_with}") for name in pickable()],
        format_func=plain,
        key="model",
        on_change=_take_model,
    )
    st.sidebar.slider(
        "Width in digits",
        1,
        max(SLIDER_DIGITS, state.digits, calculator.max_digits if calculator else 0),
        shown_in("digits", int(shown["digits"])),
        key="digits",
        on_change=_take_digits,
        disabled=not calculator,
    )
    st.sidebar.segmented_control(
        "Operators",
        list(OPERATORS),
        selection_mode="multi",
        default=shown_in("ops", list(str(shown["ops"]))),
        format_func=OPERATOR_LABELS.__getitem__,
        key="ops",
        on_change=_take_operators,
        width="stretch",
        disabled=not calculator or len(calculator.operators) == 1,
    )


def _take_model() -> None:
    state = shared()
    state.model = st.session_state.model
    if program := catalog.entry(state.model).program:
        state.digits = min(state.digits, program.size.largest)


def _take_digits() -> None:
    shared().digits = st.session_state.digits


def _take_operators() -> None:
    """The last operator cannot be switched off."""
    shared().ops = "".join(op for op in OPERATORS if op in st.session_state.ops) or shared().ops
