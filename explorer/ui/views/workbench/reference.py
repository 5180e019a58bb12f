"""The language's reference, from the docs."""

import re
from functools import cache

from explorer.paths import APP

SECTIONS = {
    "language.md": (
        "The graph language",
        "Computing",
        "Reading other tokens",
        "The builder",
        "The prompt",
    ),
    "programs.md": ("`SymbolProgram`",),
    "workbench.md": ("What the reader takes", "Limits"),
}


@cache
def reference() -> str:
    """In Markdown, less its links, which lead to files that the app does not serve."""
    parts = []
    for file, titles in SECTIONS.items():
        text = (APP / "docs" / file).read_text(encoding="utf-8")
        _, *split = re.split(r"^##? (.*)\n", text, flags=re.MULTILINE)
        sections = dict(zip(split[::2], split[1::2], strict=True))
        parts += [f"#### {title}\n{sections[title]}" for title in titles]
    return re.sub(r"\[([^\]]+)\]\([\w#.-]*(?:\.md|#)[\w#-]*\)", r"\1", "".join(parts))
