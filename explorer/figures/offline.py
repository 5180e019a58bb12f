"""Wraps a figure's script and style in a page that works with no server."""

import zlib
from base64 import b64encode
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader
from numpy.typing import ArrayLike

WEB = Path(__file__).parent / "web"
UNPACK = (WEB / "unpack.js").read_text(encoding="utf-8")


def packed(numbers: ArrayLike) -> str:
    """For `UNPACK`. Activations and weights repeat themselves, so they pack well."""
    return b64encode(zlib.compress(np.asarray(numbers, "<f4").tobytes(), 3)).decode()


class Page(str):
    """A whole HTML document. A notebook draws it, and does not print it."""

    def _repr_html_(self) -> str:
        look = "width: 100%; height: 680px; border: 0"
        return f'<iframe srcdoc="{escape(self)}" title="A figure" style="{look}"></iframe>'

    def __repr__(self) -> str:
        return f"<figure: {len(self):,} characters of HTML>"


def offline_page(title: str, style: str, script: str, data: dict[str, Any]) -> Page:
    """`script` defines `mount`, as it does for a Streamlit component."""
    pages = Environment(loader=FileSystemLoader(WEB), autoescape=True)
    template = pages.get_template("offline.html")
    return Page(template.render(title=title, style=style, script=script, data=data))
