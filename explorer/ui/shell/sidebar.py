"""Where the model is chosen, with whatever settings it declares."""

import streamlit as st

from explorer.programs.program import Program
from explorer.programs.settings import Option
from explorer.ui.backend.models import GROUPS
from explorer.ui.shell.link import Words, link
from explorer.ui.shell.messages import plain
from explorer.ui.shell.shared_state import MODEL, SharedState, shared

LONGEST_SLIDER = 100  # beyond this a pointer cannot hit every size, so it is typed
SHORTEST_SLIDER = 32  # if larger sizes can be counted: their refusal is a lesson in itself
_HEADING = '.st-key-models [role="radiogroup"] > :nth-child({})::before {{ content: "{}"; }}'


def draw_sidebar() -> None:
    state = shared()
    with st.sidebar:
        _pick_model(state)
        if program := state.entry.program:
            _pick_size(state, program)
            for option in program.options:
                if len(option.choices) > 1:
                    _pick_option(state, program, option)


def _pick_model(state: SharedState) -> None:
    """One list with headings, so that the arrow keys run through all of it."""
    entries = state.offered
    names, name = [entry.name for entry in entries], state.entry.name
    groups = [entry.group for entry in entries]
    headings = (_HEADING.format(groups.index(g) + 1, GROUPS[g]) for g in dict.fromkeys(groups))
    st.html(f"<style>{''.join(headings)}</style>")
    st.container(key="models").radio(
        "Model, and what it pays with",
        names,
        names.index(name),
        captions=[plain(entry.pays_with) for entry in entries],
        format_func=plain,
        key=link()
        .widget(MODEL, (name,), lambda words: state.choose_model(*words), tuple(names))
        .key,
        label_visibility="collapsed",
        width="stretch",
    )


def _pick_size(state: SharedState, program: Program) -> None:
    def take(words: Words) -> None:
        with state.complaining():
            state.choose_size(program, "".join(words))

    size, value = program.size, int(state.settings.values[program.size.name])
    top = max(size.largest, value, min(SHORTEST_SLIDER, size.largest_counted))
    key = link().widget(size.name, (str(value),), take, (size.smallest, top)).key
    if top > LONGEST_SLIDER:
        st.number_input(
            plain(size.label), value=value, key=key, help=f"{size.smallest} to {top:,} {size.unit}"
        )
    elif top > size.smallest:
        st.slider(plain(size.label), size.smallest, top, value, key=key)


def _pick_option(state: SharedState, program: Program, option: Option) -> None:
    def take(words: Words) -> None:
        if words:  # the last one cannot be switched off
            state.choose_option(program, option, "".join(words))

    picked = option.picked(str(state.settings.values[option.name]))
    st.segmented_control(
        plain(option.label),
        list(option.choices),
        selection_mode="multi" if option.several else "single",
        default=picked if option.several else picked[0],
        format_func=lambda choice: plain(option.choices[choice]),
        key=link().widget(option.name, tuple(picked), take, tuple(option.choices)).key,
        width="stretch",
    )
