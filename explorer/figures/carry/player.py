"""The carry player: one story, or several racing. It plays in the browser, with no server."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from explorer.colours import RIGHT, WRONG
from explorer.figures.carry.story import PaperStory
from explorer.figures.offline import WEB, offline_page
from explorer.figures.palette import model_colour, stage_colour

SCRIPT = (WEB / "player.js").read_text(encoding="utf-8")
STYLE = (WEB / "player.css").read_text(encoding="utf-8")

_ROW_STAGES = {
    "operand": "read operands",
    "product": "multiply digits",
    "total": "column totals",
    "signal": "generate and propagate",
    "carry": "carry",
    "digit": "write the answer",
}


def player_data(stories: Sequence[PaperStory], autoplay: bool) -> dict[str, Any]:
    """What `player.js` is given. Without `autoplay` it opens on the finished picture."""
    colours = {row: stage_colour(stage) for row, stage in _ROW_STAGES.items()}
    return {
        "stories": [asdict(story) | {"colour": model_colour(story.name)} for story in stories],
        "colours": colours | {"right": RIGHT, "wrong": WRONG},
        "autoplay": autoplay,
    }


def player_page(stories: Sequence[PaperStory]) -> str:
    """A page that plays offline."""
    data = player_data(stories, autoplay=True)
    return offline_page(stories[0].problem, STYLE, SCRIPT, data)
