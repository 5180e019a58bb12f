"""The box in which a problem is typed, and the examples that go with it."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from explorer.ui.shell import linked
from explorer.ui.shell.link import Words, link
from explorer.ui.shell.messages import plain

BOX: dict[str, Any] = {"icon": ":material/edit:", "label_visibility": "collapsed"}


def text_box(label: str, name: str, default: str = "", **look: Any) -> str:
    """What the user typed, exactly as typed, kept in the link. `label` is for screen readers."""
    return linked.text(st.text_input, label, name, default, **BOX | look)


def box_with_examples(label: str, name: str, examples: Mapping[str, str], **look: Any) -> str:
    """A page's own box. `examples` has a label for each, and it opens on the first."""
    typed = text_box(label, name, next(iter(examples)), **look)
    offer_examples(name, examples, typed, lambda example: link().write(name, example))
    return typed


def offer_examples(
    name: str, labels: Mapping[str, str], typed: str, take: Callable[[str], None]
) -> None:
    """A button for each example. The one that is in the box stays pressed."""

    def pressed(words: Words) -> None:
        take(words[0] if words else typed)  # a second press would let it go

    # Streamlit tells options apart by their labels, and shortened ones may be alike.
    shown = {
        example: plain(label) + "\N{ZERO WIDTH SPACE}" * [*labels.values()][:place].count(label)
        for place, (example, label) in enumerate(labels.items())
    }
    held = (typed,) if typed in labels else ()
    st.pills(
        "Examples",
        list(labels),
        default=held[0] if held else None,
        format_func=shown.__getitem__,
        key=link().widget(f"examples-{name}", held, pressed, tuple(labels)).key,
        label_visibility="collapsed",
    )
