"""Pictures for slides: on white, with plain attributes that any program can read."""

import re

from jinja2 import Environment, FileSystemLoader

from explorer.figures.offline import WEB

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TEMPLATES = Environment(
    loader=FileSystemLoader(WEB / "svg"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


class Svg(str):
    """A notebook draws it, and does not print it."""

    def _repr_svg_(self) -> str:
        return str(self)

    def __repr__(self) -> str:
        return f"<figure: {len(self):,} characters of SVG>"


def svg(template: str, **data: object) -> Svg:
    """Everything in `data` is escaped, so users' text stays text."""
    return Svg(_NOT_IN_XML.sub("\ufffd", _TEMPLATES.get_template(f"{template}.svg").render(**data)))
