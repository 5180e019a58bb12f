"""Puts the picture of the whole machine on a page."""

import threading
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import streamlit as st
from cachetools import cached

from explorer.figures.inside.machine import SCRIPT, STYLE, for_browser, machine_data, machine_page
from explorer.problems.domain import Question
from explorer.ui.shell.link import LINKED_VALUE_SCRIPT
from explorer.ui.widgets.charts import offer_page

if TYPE_CHECKING:
    from explorer.runtime.trace import Trace


def show_machine(
    traced: "Trace", key: str, donor: Question | None = None, **options: object
) -> None:
    """See `for_browser` for the options."""
    data = for_browser(machine_data(traced, donor)) if donor else _data(traced)
    picture = st.components.v2.component("machine", css=STYLE, js=LINKED_VALUE_SCRIPT + SCRIPT)
    picture(data=data | {"options": options}, key=key)


def offer_machine(traced: "Trace", donor: Question | None = None) -> None:
    name = f"{'patching' if donor else 'inside'}-{traced.model.name}"
    offer_page(name, lambda: machine_page(traced, donor))


@cached(WeakKeyDictionary(), key=lambda traced: traced, condition=threading.Condition())
def _data(traced: "Trace") -> dict[str, Any]:
    return for_browser(machine_data(traced))
