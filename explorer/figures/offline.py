"""Wraps a figure's script and style in a page that works with no server."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

WEB = Path(__file__).parent / "web"


def offline_page(title: str, style: str, script: str, data: dict[str, Any]) -> str:
    """`script` defines `mount`, as it does for a Streamlit component."""
    pages = Environment(loader=FileSystemLoader(WEB), autoescape=True)
    return pages.get_template("offline.html").render(
        title=title, style=style, script=script, data=data
    )
