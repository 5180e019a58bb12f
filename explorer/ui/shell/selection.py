"""The selected node and token, on a page that draws them on the server. See `linked_value.js`."""

import streamlit as st

from explorer.ui.shell.link import LINKED_VALUE_SCRIPT, link

_SCRIPT = """
export default function ({ parentElement, data, setTriggerValue }) {
  const fresh = data.filter((pair) => !(parentElement.followed ??= new Set()).has(String(pair)));
  for (const pair of fresh) parentElement.followed.add(String(pair));
  const brought = fresh.map(([name, about]) => [name, followMenu(name, parentElement, about)]);
  const found = brought.filter(([, value]) => value !== null);
  if (found.length) setTriggerValue("brought", Object.fromEntries(found));
}
"""


def follow_selection(**about: str) -> None:
    """Take up what was selected on the last page, and hand it on to the next. It draws nothing."""

    def take() -> None:
        brought = st.session_state["selection"].get("brought")
        for name in about:
            if isinstance(brought, dict) and isinstance(brought.get(name), str):
                link().write(name, brought[name])

    hidden, script = ".st-key-selection { display: none; }", LINKED_VALUE_SCRIPT + _SCRIPT
    follower = st.components.v2.component("selection", css=hidden, js=script, isolate_styles=False)
    follower(data=list(about.items()), key="selection", on_brought_change=take)
