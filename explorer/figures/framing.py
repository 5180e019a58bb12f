"""What every Plotly chart shares: its frame, its text and its shades."""

from html import escape

import plotly.graph_objects as go

from explorer.figures.offline import Page

TEXT_SIZE = 14  # for a projector
TOOLBAR = 28  # pixels at the top. On a touch screen the toolbar never hides.
INK = "#1b2430"


def framed(figure: go.Figure, height: int, legend_beside: bool = False) -> go.Figure:
    """The legend goes between the toolbar and the plot, where it leaves a phone its whole width."""
    font = {"size": TEXT_SIZE}
    figure.update_xaxes(tickfont=font, title_font=font, title_standoff=8, automargin=True)
    figure.update_yaxes(tickfont=font, title_font=font, title_standoff=16, automargin=True)
    above = {"orientation": "h", "x": 0, "y": 1 - TOOLBAR / height, "yref": "container"}
    return figure.update_layout(
        height=height,
        margin={"l": 0, "r": 8, "t": TOOLBAR, "b": 0},
        font=font,
        dragmode=False,  # so that a finger scrolls; the toolbar still zooms
        hoverlabel={"align": "left", "font": font},
        legend={"font": font, "traceorder": "normal", "yanchor": "top"}
        | ({} if legend_beside else above),
        showlegend=len(figure.data) > 1,
    )


def chart_page(figure: go.Figure) -> Page:
    """A page that works offline. Streamlit's template holds colours that only the app can fill."""
    copy = go.Figure(figure).update_layout(template="plotly_white")
    return Page(copy.to_html(include_plotlyjs=True, config={"displaylogo": False}))


def as_text(text: object) -> str:
    """Plotly reads tags, and the start token looks like one."""
    return escape(str(text), quote=False)


def tint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red}, {green}, {blue}, {opacity})"


def pale(colour: str, strength: float = 0.42) -> str:
    """Opaque, so that dark text can be read on it in any theme."""
    red, green, blue = (round(255 - strength * (255 - part)) for part in bytes.fromhex(colour[1:]))
    return f"rgb({red}, {green}, {blue})"
