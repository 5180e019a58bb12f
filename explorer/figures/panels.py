"""Small pictures in plain HTML, which draw at once, wrap on a phone and follow the theme."""

from collections.abc import Iterable

from jinja2 import Environment, FileSystemLoader

from explorer.colours import RIGHT, WRONG
from explorer.figures.offline import WEB, Page, offline_page

_TEMPLATES = Environment(
    loader=FileSystemLoader(WEB / "panels"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


def panel(template: str, **data: object) -> str:
    """Everything in `data` is escaped, so users' text stays text."""
    body = _TEMPLATES.get_template(f"{template}.html").render(**data)
    style = _TEMPLATES.get_template("panels.css").render(right=RIGHT, wrong=WRONG)
    return f'<div class="panel"><style>{style}</style>{body}</div>'


def panels_page(title: str, panels: Iterable[str]) -> Page:
    """A page that shows some panels offline."""
    script = "const mount = ({ parentElement, data }) => (parentElement.innerHTML = data.html);"
    return offline_page(title, "", script, {"html": "".join(panels)})
