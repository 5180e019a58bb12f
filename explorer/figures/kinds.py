"""The figures that can be asked for by name, and what each needs. It imports none of them."""

from typing import NamedTuple

from explorer.problems.typed import quoted
from explorer.refusal import Refusal


class FigureKind(NamedTuple):
    options: tuple[str, ...] = ()
    has_svg: bool = False
    needs_plan: bool = False


KINDS = {
    "inside": FigureKind(("why", "node"), has_svg=True),
    "patching": FigureKind(("why", "donor"), has_svg=True),
    "carry": FigureKind(has_svg=True),
    "graph": FigureKind(("expand",), has_svg=True, needs_plan=True),
    "allocation": FigureKind(needs_plan=True),
    "activations": FigureKind(("why",), needs_plan=True),
    "occupancy": FigureKind(needs_plan=True),
    "weights": FigureKind(("layer", "matrix"), needs_plan=True),
    "next-token": FigureKind(("why",)),
}


def check_figure(kind: str, as_svg: bool, has_plan: bool, **options: object) -> None:
    if kind not in KINDS:
        raise Refusal(
            f"There is no figure called {quoted(kind)}; choose one of {', '.join(KINDS)}."
        )
    if as_svg and not KINDS[kind].has_svg:
        offered = ", ".join(name for name, each in KINDS.items() if each.has_svg)
        raise Refusal(f"The {kind} figure comes only as HTML; those with an SVG are {offered}.")
    if KINDS[kind].needs_plan and not has_plan:
        raise Refusal(
            f"The {kind} figure draws a compiler's plan; name a compiled model from 'list'."
        )
    for name, value in options.items():
        if value is not None and value is not False and name not in KINDS[kind].options:
            raise Refusal(f"The {kind} figure has no use for --{name}; leave it out.")
