"""The finished paper of a story, for slides."""

from explorer.figures.carry.player import player_data
from explorer.figures.carry.story import PaperStory
from explorer.figures.svg import Svg, svg

LEFT, TOP, DOWN, LETTER = 150, 56, 44, 12  # pixels


def paper_svg(story: PaperStory) -> Svg:
    cells = {(row, column): text for step in story.steps for row, column, text in step.cells}
    columns = 1 + max((column for _, column in cells), default=0)
    across = max(56, 24 + LETTER * max(map(len, cells.values()), default=0))

    colours = player_data([story], autoplay=False)["colours"]

    def x_of(column: int) -> float:
        return LEFT + across * (columns - column - 0.5)

    rows = [
        {
            "kind": (kind := row.split()[0]),
            "label": label,
            "colour": colours.get(kind, colours["saved"]),
            "cells": [(x_of(column), text) for (its, column), text in cells.items() if its == row],
        }
        for row, label in story.rows.items()
    ]
    title = f"{story.name} on {story.problem}"
    facts = [f"It answers {story.answer or 'nothing'}: {'right' if story.correct else 'wrong'}."]
    facts += [step.note for step in story.steps if step.note][:1]
    facts += ["Its carries are estimates, read by probes."] * story.estimated
    footer, right = " ".join(facts), LEFT + across * columns
    return svg(
        "paper",
        title=title,
        footer=footer,
        rows=rows,
        stripes=[x_of(column) for column in range(0, columns, 2)],
        width=max(right + 30, 40 + 8 * len(footer), 40 + 11 * len(title)),
        height=TOP + DOWN * len(rows) + 52,
        left=LEFT,
        right=right,
        top=TOP,
        across=across,
        down=DOWN,
    )
