"""Wraps a figure's script and style in a page that works with no server."""

from html import escape
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

WEB = Path(__file__).parent / "web"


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
