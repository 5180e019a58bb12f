"""Lets things draw themselves in a notebook, though figures sit above them in the imports."""

from pkgutil import resolve_name


class Drawn:
    def _repr_html_(self) -> str:
        html: str = resolve_name("explorer.figures.notebook:html_of")(self)
        return html
