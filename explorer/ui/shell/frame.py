"""What every page opens with. A link straight to a page runs that page alone, so each calls it."""

from functools import cache

import streamlit as st

from explorer import preload
from explorer.catalog import Settings
from explorer.paths import APP, ASSETS, HOME_PAGE
from explorer.serving import keep_address_private
from explorer.ui.shell.link import link
from explorer.ui.shell.messages import show_refusal
from explorer.ui.shell.shared_state import enter_page, shared
from explorer.ui.shell.sidebar import draw_sidebar

# The pages, by what a visitor came to do.
MENU = {
    "Learn": ("Home", "Lessons", "Carry", "Scaling"),
    "Look inside": ("Inside", "Graph", "Allocation", "Run"),
    "Build": ("Workbench",),
    "Compare with trained models": ("Train", "Scratchpad", "Word problems"),
}


def open_page(title: str, lead: str = "", sidebar: bool = True) -> Settings:
    """Draw the links, the sidebar and the heading. `lead` says in a sentence what the page is.

    A page that picks its own models has no `sidebar`, but still hands the settings on.
    """
    keep_address_private()  # for an app that `streamlit run` started
    enter_page(title)  # before any drawing, during which the next click may end this run
    logo = str(ASSETS / "logo.svg")
    st.set_page_config(
        title if title == "Carry Lab" else f"{title} · Carry Lab",
        logo,
        layout="wide",
        initial_sidebar_state=260,
    )
    st.html(ASSETS / "app.css")
    links = st.container(horizontal=True, gap=None, key="page-links")
    with st.container(horizontal=True, key="heading"):
        st.title(title, anchor=False, width="content")
        st.markdown(lead, width="content")
        link().publish(shared().query)
        for complaint in shared().complaints:
            show_refusal(complaint)
    if sidebar:
        st.logo(logo, size="large")
        draw_sidebar()
    for purpose, names in MENU.items():
        with links.container(gap=None, width="content"):
            st.caption(purpose, width="content")
            with st.container(horizontal=True, gap=None, width="content"):
                for name in names:
                    page_link(name)
    # Pages that ran meanwhile would starve the imports of the interpreter, and all wait longer.
    if (importing := preload.start()).is_alive():
        with st.spinner("Starting PyTorch…"):
            importing.join()
    return shared().settings


def page_link(name: str, label: str | None = None, icon: str | None = None, **query: str) -> None:
    """Link to the page called `name`, as the visitor left it or else as `query` says.

    A query that names a model leaves nothing to chance: what it omits is at its default.
    """
    parameters = link().stamped(query or shared().query, menu=not query)
    st.page_link(_pages()[name], label=label or name, icon=icon, query_params=parameters)


@cache
def _pages() -> dict[str, str]:
    """Scripts by name."""
    scripts = (APP / "pages").glob("[0-9]*.py")
    named = {s.stem.partition("_")[2].replace("_", " "): f"pages/{s.name}" for s in scripts}
    return {"Home": HOME_PAGE.name} | named
