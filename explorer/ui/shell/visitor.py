"""Tells visitors apart by a random token in a cookie. In the URL, a shared link would leak it."""

import re
import secrets
from hashlib import sha256

import streamlit as st

COOKIE = "carrylab_visitor"
TOKEN = "[0-9a-f]{32}"
# The server sees cookies only as a tab connects, and another tab may have set one since.
_SCRIPT = f"""
export default function ({{ data, setTriggerValue }}) {{
  const token = document.cookie.match(/(?:^|; ){COOKIE}=({TOKEN})(?:;|$)/)?.[1] ?? data.token;
  document.cookie = `{COOKIE}=${{token}}; path=/; max-age=${{400 * 86400}}; samesite=lax`;
  if (token !== data.token) setTriggerValue("kept", token);
}}
"""


def visitor_id() -> str:
    """Safe as a folder's name, and no use for posing as the visitor."""
    return sha256(_token().encode()).hexdigest()[:32]


def remember_visitor() -> None:
    """Call once on a page whose jobs should outlast a reload. It draws nothing."""
    cookie = st.components.v2.component(
        "visitor_cookie", css=".st-key-cookie { display: none; }", js=_SCRIPT, isolate_styles=False
    )
    cookie(data={"token": _token()}, key="cookie", on_kept_change=_adopt)


def _token() -> str:
    if "visitor" not in st.session_state:
        st.session_state.visitor = _valid(st.context.cookies.get(COOKIE)) or secrets.token_hex(16)
    return str(st.session_state.visitor)


def _adopt() -> None:
    st.session_state.visitor = _valid(st.session_state.cookie.get("kept")) or _token()


def _valid(token: object) -> str | None:
    return token if isinstance(token, str) and re.fullmatch(TOKEN, token) else None
