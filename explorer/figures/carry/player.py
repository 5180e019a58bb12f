"""The carry player: one story, or several racing. It plays in the browser, with no server."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from explorer.colours import RIGHT, WRONG
from explorer.figures.carry.story import PaperStory
from explorer.figures.offline import WEB, Page, offline_page
from explorer.figures.palette import model_colour, stage_colour

_PARTS = "player", "sheet"
SCRIPT = "".join((WEB / f"{name}.js").read_text(encoding="utf-8") for name in _PARTS)
STYLE = "".join((WEB / f"{name}.css").read_text(encoding="utf-8") for name in _PARTS)

_ROW_STAGES = {
    "operand": "read operands",
    "product": "multiply digits",
    "saved": "carry-save",
    "total": "column totals",
    "signal": "generate and propagate",
    "carry": "carry",
    "digit": "write the answer",
}


def player_data(stories: Sequence[PaperStory], autoplay: bool) -> dict[str, Any]:
    """What `player.js` is given. Without `autoplay` it opens on the finished picture."""
    colours = {row: stage_colour(stage) for row, stage in _ROW_STAGES.items()}
    return {
        "stories": [
            asdict(story)
            | {"colour": model_colour(story.name), "rank": _rank(story, stories)}
            | {"rows": list(story.rows.items())}  # JSON does not keep the order of keys
            for story in stories
        ],
        "result": _result(stories) if len(stories) > 1 else None,
        "colours": colours | {"right": RIGHT, "wrong": WRONG},
        "autoplay": autoplay,
    }


def player_page(stories: Sequence[PaperStory]) -> Page:
    """A page that plays offline."""
    data = player_data(stories, autoplay=True)
    return offline_page(stories[0].problem, STYLE, SCRIPT, data)


def _rank(story: PaperStory, stories: Sequence[PaperStory]) -> str:
    """Only a right answer has a place in a race."""
    if len(stories) < 2 or not story.correct:
        return ""
    rank = 1 + sum(other.correct and other.layers_run < story.layers_run for other in stories)
    return f"{rank}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(rank, 'th') }"


def _result(stories: Sequence[PaperStory]) -> dict[str, Any]:
    """Who wins, and at what time on the clock that can be said."""
    winners = [story for story in stories if _rank(story, stories) == "1st"]
    if not winners:
        time = max(story.layers_run for story in stories)
        return {"time": time, "text": "No winner: every answer is wrong."}
    time, verb = winners[0].layers_run, "tie for first" if winners[1:] else "wins"
    names = " and ".join(story.name for story in winners)
    return {"time": time, "text": f"{names} {verb}, with {time:,} layers run."}
