"""The controls, credits and downloads that the views of the Scaling page share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, get_args

import streamlit as st

from explorer.figures.measured.curves import Axes
from explorer.scaling.costs import as_csv
from explorer.scaling.series import Series
from explorer.ui.shell import linked
from explorer.ui.shell.messages import plain
from explorer.ui.widgets.downloads import offer_file

# These are best on a log axis.
STEEP = ("mlp_width", "parameters", "weight_bytes", "operations", "examples", "train_seconds")
LEVEL = ("layers", "hidden_size", "mlp_width")  # even when the size is doubled again and again


def pick(label: str, options: Sequence[Any], key: str, **extra: Any) -> Any:
    widget = st.pills if label == "Measure" else st.segmented_control  # pills wrap well
    return linked.choice(
        widget, label, key, options, wrap=True, label_visibility="collapsed", **extra
    )


def pick_axes(measure: str, doubles: bool = False) -> Axes:
    picked: Axes | Literal["Auto"] = pick("Axes", ["Auto", *get_args(Axes)], "axes")
    if picked != "Auto":
        return picked
    if doubles:
        return "Log size" if measure in LEVEL else "Log-log"
    return "Log" if measure in STEEP else "Linear"


def overlay(label: str, series: Sequence[Series]) -> Sequence[Series]:
    """The series, if their switch is on. With none to show there is no switch."""
    return series if series and linked.switch(label, label.split()[0].lower()) else ()


def credit(shown: Iterable[Series]) -> None:
    """Say where the figures that were not counted from plans come from."""
    credits: dict[tuple[str, str, str], list[str]] = {}
    for series in shown:
        credits.setdefault((series.basis, series.method, series.source), []).append(series.system)
    for (basis, method, source), systems in credits.items():
        st.caption(f"**{', '.join(systems)}** ({basis}). {plain(method)} {source}")


def offer_csv(name: str, rows: Sequence[Mapping[str, Any]]) -> None:
    offer_file("Download as CSV", f"{name}.csv", lambda: as_csv(rows), type="tertiary")
