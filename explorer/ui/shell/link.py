"""Everything that a visitor has chosen, and the address that brings it back.

With each click and each poll, the browser sends its query string and the value of every widget.
Any of them may be a round trip out of date, so the values live here, and three rules tell a
choice from an echo:

1. We never set a widget's value. To show another, we draw a new widget. So when a widget's value
   changes, the visitor has changed it, even if we have replaced that widget since.
2. A query string is followed once: when it opens a page, or bears a stamp that is new. Our own
   links are stamped, and `address_bar.js` stamps Back and Forward.
3. Only the browser writes its address bar, and it ignores what we sent before it last moved.

So never use `st.query_params`, `bind=` or a widget's key. Draw controls with `linked`.
"""

import re
import secrets
from collections import deque
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias
from urllib.parse import parse_qs, urlencode

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

Words: TypeAlias = tuple[str, ...]  # a value as a link holds it; several for a multiple choice

STAMP = "via"
MENU = "menu"  # the stamp of a link that keeps what has been chosen, whatever it says itself
WIDGETS_HEARD = 4  # of each control: the one on show, and those that a slow browser may still have
LONGEST_VALUE = 20_000  # characters; any more would make an address that servers refuse

_WEB = Path(__file__).with_name("web")
# Put it before the script of a component, which can then call `linkedValue`.
LINKED_VALUE_SCRIPT = (_WEB / "linked_value.js").read_text(encoding="utf-8")
_SCRIPT = LINKED_VALUE_SCRIPT + "".join(
    (_WEB / name).read_text(encoding="utf-8") for name in ("drafts.js", "address_bar.js")
)


@dataclass
class Widget:
    key: str
    offers: Hashable  # its options or its range
    opening: Words
    reported: Words
    take: Callable[[Words], None]


@dataclass
class Link:
    values: dict[str, Words] = field(default_factory=dict)
    page: str = ""
    visit: int = 0  # counts the links followed
    choices: int = 0  # counts the choices made since, each of which is a step for Back
    followed: str = ""
    session: str = field(default_factory=lambda: secrets.token_hex(4))
    subjects: dict[tuple[str, str], Hashable] = field(default_factory=dict)  # by page and name
    presses: set[str] = field(default_factory=set)  # buttons whose page has yet to act
    _from_menu: bool = False
    _asked_for: set[str] = field(default_factory=set)
    _left: dict[str, dict[str, Words]] = field(default_factory=dict)  # other pages' values
    _widgets: dict[tuple[str, str], deque[Widget]] = field(default_factory=dict)

    @property
    def is_as_linked(self) -> bool:
        """Whether every value is still the one that a link brought."""
        return not self.choices and not self._from_menu

    def read(self, name: str) -> Words | None:
        self._asked_for.add(name)
        return self.values.get(name)

    def write(self, name: str, *words: str) -> None:
        """A choice. Make it in a callback or follow it by `st.rerun()`, so that all can see it."""
        self.values[name] = words
        self.choices += 1

    def amend(self, name: str, *words: str) -> None:
        """A change that makes no new step for Back."""
        self.values[name] = words

    def erase(self, name: str) -> None:
        """The choice of the default."""
        self.values.pop(name, None)
        self.choices += 1

    def widget(
        self, control: str, shown: Words, take: Callable[[Words], None], offers: Hashable = None
    ) -> Widget:
        """The widget that is to show `shown`: the last one, unless that holds something else."""
        drawn = self._widgets.setdefault((self.page, control), deque(maxlen=WIDGETS_HEARD))
        last = drawn[-1] if drawn and drawn[-1].key in st.session_state else None
        if not last or (last.offers, sorted(last.reported)) != (offers, sorted(shown)):
            key = f"linked-{control}-{secrets.token_hex(4)}"
            drawn.append(Widget(key, offers, shown, shown, take))
        drawn[-1].take = take
        return drawn[-1]

    def listen(self) -> bool:
        """Take any new choices. Callbacks would not do: a later click can cut one off."""
        before = self.choices
        for (page, _), drawn in list(self._widgets.items()):
            for widget in list(drawn) if page == self.page else ():
                if widget.key in st.session_state:
                    words = as_words(st.session_state[widget.key])
                    if sorted(words) != sorted(widget.reported):
                        widget.take(words)  # first, so that it is heard again if this run ends here
                        widget.reported = words
                        self.choices += 1
        return self.choices != before

    def enter(self, page: str, shared: Collection[str]) -> dict[str, str]:
        """Keeps the page's own values of a new link, and returns those that pages share."""
        query = _query_string()
        asked = _parse(query)
        stamp = asked.pop(STAMP, ("",))[-1]
        if page == self.page and (not stamp or query == self.followed):
            return {}
        from_menu = self._from_menu = bool(self.visit) and stamp.startswith(MENU)
        # What no control has asked for is a component's, and may have changed in the browser.
        self._left[self.page] = {n: w for n, w in self.values.items() if n in self._asked_for}
        own = {name: words for name, words in asked.items() if name not in shared}
        self.values = self._left.get(page, {}) if from_menu else own
        self.subjects = self.subjects if from_menu else {}
        self.page, self.followed, self.visit, self.choices = page, query, self.visit + 1, 0
        self.presses.clear()
        return {} if from_menu else {n: words[-1] for n, words in asked.items() if n in shared}

    def stamped(self, values: Mapping[str, str], menu: bool) -> dict[str, str]:
        """The query of a link within the app."""
        return {**values, STAMP: f"{MENU if menu else 'link'}-{self.visit}"}

    def publish(self, shared: Mapping[str, str]) -> None:
        """Send the address to the browser. It draws nothing."""
        values = {name: (word,) for name, word in shared.items()} | self.values
        listed = {n: [word[:LONGEST_VALUE] for word in w] or [""] for n, w in values.items()}
        data: dict[str, object] = {"session": self.session, "visit": self.visit}
        data |= {
            "choices": self.choices,
            "followed": self.followed,
            "query": urlencode(listed, doseq=True),
        }
        hidden = ".st-key-address-bar { display: none; }"
        bar = st.components.v2.component(
            "address_bar", css=hidden, js=_SCRIPT, isolate_styles=False
        )
        bar(data=data, key="address-bar")


def link() -> Link:
    """This visitor's."""
    if "link" not in st.session_state:
        st.session_state.link = Link()
    found: Link = st.session_state.link
    return found


def as_words(value: object) -> Words:
    """
    >>> as_words(True), as_words(12), as_words(["+", "*"]), as_words(None)
    (('true',), ('12',), ('+', '*'), ())
    """
    if isinstance(value, list):
        return tuple(map(str, value))
    return () if value is None else (str(value).lower() if type(value) is bool else str(value),)


def _query_string() -> str:
    """As it was sent. `st.query_params` could not tell `12+34` from `12%2034`."""
    context = get_script_run_ctx()
    return context.query_string if context else ""


def _parse(query: str) -> dict[str, Words]:
    """In a URL a plus sign stands for a space, but not to someone who types a sum there.

    >>> _parse("a=78+65&b=78%2065&c=7+*+8&d=By+stage&d=(1+2)+3")
    {'a': ('78+65',), 'b': ('78 65',), 'c': ('7 * 8',), 'd': ('By stage', '(1+2)+3')}
    """

    def keep_plus_signs(value: re.Match[str]) -> str:
        return re.sub(r"(?<=[\d)])\+(?=[\d(])", "%2B", value[0])

    query = re.sub(r"=[-+*/^().\d]+(?=&|$)", keep_plus_signs, query)
    return {name: tuple(words) for name, words in parse_qs(query, keep_blank_values=True).items()}
