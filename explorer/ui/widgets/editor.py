"""The code editor.

The browser and the server each hold a text and the time at which it was edited, and the later one
wins. So a slow connection, a second tab or a restarted server never brings an old text back.
"""

from pathlib import Path

import streamlit as st

from explorer.compiler import GraphBuilder
from explorer.programs import SymbolPrompt
from explorer.ui.backend.homework import LONGEST_DRAFT, Draft
from explorer.workbench.reader.language import ATTRIBUTES

_WEB = Path(__file__).with_name("web")
_STYLE, _SCRIPT, _LIBRARY = (
    (_WEB / name).read_text(encoding="utf-8")
    for name in ("editor.css", "editor.js", "codemirror/codemirror.min.js")
)
_WORDS = {"g": sorted(ATTRIBUTES[GraphBuilder]), "prompt": sorted(ATTRIBUTES[SymbolPrompt])}


def last_edit() -> tuple[str, Draft] | None:
    """The slot that was last typed in, and its text. Known before the editor is drawn."""
    match st.session_state.get("editor", {}).get("edit"):
        case {"slot": str(slot), "text": str(text), "edited": int(edited) | float(edited)}:
            return (slot, Draft(text[:LONGEST_DRAFT], int(edited))) if 0 < edited < 2**53 else None
    return None


def show_editor(slot: str, draft: Draft, line: int | None) -> None:
    """`slot` names the text, and `line` is marked as wrong."""
    data = {"slot": slot, **draft._asdict(), "line": line}
    data |= {"words": _WORDS, "longest": LONGEST_DRAFT}
    editor = st.components.v2.component("editor", css=_STYLE, js=_SCRIPT)
    editor(data=data, key="editor", on_edit_change=lambda: None)


def send_editor_library() -> None:
    """As an element of its own it never changes, so a browser is sent it once, not each rerun."""
    script, hidden = (
        f"{_LIBRARY}export default () => {{}};",
        ".st-key-codemirror { display: none; }",
    )
    st.components.v2.component("codemirror", js=script, css=hidden, isolate_styles=False)(
        key="codemirror"
    )
