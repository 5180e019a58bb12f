"""Controls whose value is kept in the link, under `name`, which is unique on its page.

`widget` is Streamlit's function, such as `st.pills` or `column.selectbox`, and `look` holds its
other arguments. Once `about` changes, the control is back at its default.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import Any, NoReturn, TypeAlias, TypeVar

import streamlit as st
from streamlit.elements.lib.mutable_tab_container import TabContainer

from explorer.problems.typed import quoted
from explorer.refusal import Refusal
from explorer.ui.shell.link import Words, as_words, link
from explorer.ui.shell.messages import plain

Option = TypeVar("Option")
Draw: TypeAlias = Callable[..., Any]

MOST_LISTED = 9


def choice(
    widget: Draw,
    label: str,
    name: str,
    options: Iterable[Option],
    default: Option | None = None,
    format_func: Callable[[Option], str] = str,
    spell: Callable[[Option], str] = str,
    about: Hashable = None,
    **look: Any,
) -> Option:
    """One of `options`, by default the first. `spell` writes one for the link."""
    spelt = {spell(option): option for option in options}
    labels = {word: format_func(option) for word, option in spelt.items()}
    word = chosen(name, labels, about) or (next(iter(spelt)) if default is None else spell(default))
    if widget.__name__ in ("radio", "selectbox"):
        look["index"] = list(spelt).index(word)
    elif widget.__name__ == "select_slider":
        look["value"] = word
    else:
        look |= {"default": word, "required": True}
    key = _key(name, (word,), tuple(labels.items()))
    widget(label, list(spelt), format_func=labels.__getitem__, key=key, **look)
    return spelt[word]


def several(
    widget: Draw,
    label: str,
    name: str,
    options: Iterable[str],
    default: Iterable[str] = (),
    format_func: Callable[[str], str] = str,
    about: Hashable = None,
    **look: Any,
) -> list[str]:
    """Any number of `options`, in their own order, on pills or a segmented control."""
    labels = {option: format_func(option) for option in options}
    held = _among(name, labels, about)
    wanted = set(default if held is None else held)
    picked = [option for option in labels if option in wanted]
    key = _key(name, tuple(picked), tuple(labels.items()))
    look |= {"selection_mode": "multi", "default": picked}
    widget(label, list(labels), format_func=labels.__getitem__, key=key, **look)
    return picked


def switch(label: str, name: str, default: bool = False, **look: Any) -> bool:
    word = chosen(name, ("true", "false"))
    on = word == "true" if word else default
    st.toggle(label, on, key=_key(name, as_words(on)), **look)
    return on


def slider(
    label: str, name: str, low: int, high: int, default: int, about: Hashable = None, **look: Any
) -> int:
    value = int(chosen(name, map(str, range(low, high + 1)), about) or default)
    st.slider(label, low, high, value, key=_key(name, as_words(value), (low, high)), **look)
    return value


def number(
    label: str, name: str, low: int, high: int, default: int, about: Hashable = None, **look: Any
) -> int:
    """A typed whole number. Out of range, it stays in its box and is refused.

    Told the range, Streamlit would keep such a number to itself, and hand on the last good one.
    """
    held = _held(name, about)
    value = whole_number(held[-1]) if held else default
    if value is None:
        _reject(name, held[-1] if held else "", "a whole number")
        value = default
    st.number_input(label, value=value, key=_key(name, as_words(value)), **look)
    if not low <= value <= high:
        raise Refusal(f"“{label}” takes a number from {low:,} to {high:,}, not {value:,}.")
    return value


def text(
    widget: Draw, label: str, name: str, default: str = "", about: Hashable = None, **look: Any
) -> str:
    """Exactly what was typed."""
    held = _held(name, about)
    typed = held[-1] if held else default
    widget(label, typed, key=_key(name, (typed,)), **look)
    return typed


def views(*labels: str, name: str = "view") -> Sequence[TabContainer]:
    """Tabs. Check `.open` before drawing one, or hidden ones run too."""
    tabs = link().widget(name, (chosen(name, labels) or labels[0],), partial(_take, name), labels)
    return st.tabs(labels, default=tabs.opening[0], key=tabs.key, on_change="rerun")


def pressed(label: str, key: str, **look: Any) -> bool:
    """A button. Unlike Streamlit's, its click still counts if another cuts the run short.

    So draw it whenever its view is open, disabled if need be.
    """
    presses = link().presses
    st.button(label, key=key, on_click=presses.add, args=(key,), **look)
    was_pressed = key in presses
    presses.discard(key)
    return was_pressed


def chosen(name: str, words: Iterable[str], about: Hashable = None) -> str | None:
    """Which of `words` the link holds, if any. It draws nothing. A dict gives each one's label."""
    held = _among(name, words if isinstance(words, dict) else {w: w for w in words}, about)
    return held[-1] if held else None


def whole_number(word: str) -> int | None:
    """None too for one that a browser could not hold."""
    digits = word.strip().removeprefix("-")
    return int(word) if digits.isdecimal() and len(digits) <= 16 and int(digits) < 2**53 else None


def _key(name: str, shown: Words, offers: Hashable = None) -> str:
    return link().widget(name, shown, partial(_take, name), offers).key


def _take(name: str, words: Words) -> None:
    link().write(name, *words)


def _held(name: str, about: Hashable) -> Words | None:
    state = link()
    held, subject = state.read(name), state.subjects.get((state.page, name), about)
    state.subjects[state.page, name] = about
    if held is not None and subject != about:
        _drop(name)
    return held


def _among(name: str, labels: dict[str, str], about: Hashable = None) -> Words | None:
    """What the link holds. It may name an option by its label, and in any case."""
    held = _held(name, about)
    if held is None:
        return None
    loosely = {known.casefold(): word for word in labels for known in (labels[word], word)}
    found = []
    for word in held:
        if match := word if word in labels else loosely.get(word.strip().casefold()):
            found.append(match)
        elif word:
            words = list(labels)
            listed = words if len(words) <= MOST_LISTED else [*words[:3], "…", words[-1]]
            _reject(name, word, " | ".join(listed))
            return None
    return tuple(found)


def _reject(name: str, word: str, takes: str) -> None:
    """A value that a later choice has outdated goes without a word."""
    if not link().is_as_linked:
        _drop(name)
    del link().values[name]
    message = f"The link's {name} {quoted(word)} was ignored; it takes {takes}."
    st.toast(plain(message), icon=":material/link_off:", duration="long")


def _drop(name: str) -> NoReturn:
    link().values.pop(name, None)
    st.rerun()  # the address has gone out already
