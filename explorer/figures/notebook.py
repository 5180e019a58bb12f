"""How models, plans and traces draw themselves in a notebook."""

from html import escape

from explorer.compiler.plan import Plan
from explorer.figures.graph_page import graph_page


def html_of(thing: object) -> str:
    title = f"<p><code>{escape(repr(thing))}</code></p>"
    return title + (graph_page(thing)._repr_html_() if isinstance(thing, Plan) else "")
