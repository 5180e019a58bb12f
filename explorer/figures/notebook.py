"""How models, plans and traces draw themselves in a notebook."""

from html import escape

from explorer.compiler.plan import Plan
from explorer.figures.graph_page import graph_page
from explorer.figures.inside.machine import machine_page
from explorer.refusal import Refusal
from explorer.runtime.model import Model
from explorer.runtime.trace import Trace


def html_of(thing: Plan | Model | Trace) -> str:
    """A plan is its graph, and a model is shown at work on its first example."""
    title = f"<p><code>{escape(repr(thing))}</code></p>"
    if isinstance(thing, Plan):
        return title + graph_page(thing)._repr_html_()
    try:
        traced = thing.trace(thing.domain.examples[0]) if isinstance(thing, Model) else thing
        return title + machine_page(traced)._repr_html_()
    except Refusal as refusal:
        return f"{title}<p>{escape(str(refusal))}</p>"
