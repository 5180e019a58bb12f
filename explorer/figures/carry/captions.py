"""One sentence for each step of a compiled model's story, made of what is on the paper."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from explorer.figures.carry.story import Cell
from explorer.problems.arithmetic.places import place
from explorer.vocabulary import END

Sheet: TypeAlias = Mapping[tuple[str, int], str]  # by row and column

CARRY_SAVE = "Carry-save: all columns at once keep their low part and hand the rest to the left."
RECALL = "One neuron recognises this very problem, and recalls the digits. Nothing is carried."
_TOTALS = {
    "+": "The digits in each column are added, with no carries yet.",
    "-": "In each column the smaller number's digit is taken from the larger number's.",
    "*": "The digit products that land in each column are added up.",
}


def for_layer(new: Sequence[Cell], paper: Sheet, operator: str) -> str:
    """A layer may do several things. The sentence is about the one nearest to the answer."""
    rows = {cell.row for cell in new}
    passed = "borrow" if operator == "-" else "carry"
    if ("signal", 0) in paper:
        if "carry" in rows:
            return f"These columns get their {passed} at once, from the nearest gen or stop."
        if "digit" in rows:
            return f"Each column takes in its {passed}, which gives its digit."
    elif rows & {"digit", "carry"}:
        column = min((cell.column for cell in new if cell.row == "digit"), default=-1)
        if ("total", column) in paper:
            return _for_one_column(column, paper, passed)
        found = (
            f"the {c.row} of the {place(c.column)}" for c in new if c.row in ("digit", "carry")
        )
        return f"This layer works out {', '.join(found)}."
    if "signal" in rows:
        return f"Each column says whether it generates a {passed}, propagates one or stops one."
    if "total" in rows and ("product", 0) in paper:
        return "Carry-save is done: no column is over 18, so every carry left is 0 or 1."
    if "total" in rows:
        return _TOTALS[operator]
    if "product" in rows:
        return "Every digit is multiplied by every other at once, and each column adds up its own."
    return "Attention fetches the digits of both numbers, and lines them up in columns."


def _for_one_column(column: int, paper: Sheet, passed: str) -> str:
    total, digit = paper["total", column], paper["digit", column]
    came_in, goes_out = (paper.get(("carry", i), "0") for i in (column, column + 1))
    holds = total if came_in == "0" else f"{total} and a {passed} of {came_in.lstrip('−')}"
    passes = "pass nothing on" if goes_out == "0" else f"{passed} {goes_out.lstrip('−')}"
    return f"The {place(column)} hold {holds}: keep {digit} and {passes}."


def for_column(cells: Sequence[Cell]) -> str:
    """For a model that does one column at each token."""
    texts = {cell.row: cell.text for cell in cells}
    caption = f"The {place(cells[0].column)} hold {texts.get('total', 'their total')}"
    if "carry" in texts:
        return f"{caption}, and the token just written gives a carry of {texts['carry']}."
    return f"{caption}."


def for_token(token: str, index: int, written: Sequence[str], redoes: bool) -> str:
    if token == END:
        return "A last pass through every layer writes the end token."
    if token.startswith("["):
        return f"It writes the carry {token} into the text."
    if token == "=":
        return "It writes an equals sign, which closes the working."
    if token == "-":
        return "It takes the right number to be the larger, and writes a minus sign."
    if "=" in written[:index]:
        return f"It copies {token} from its working into the answer."
    if index and redoes:
        return f"To write {token}, it works the whole problem again, through every layer."
    return f"It writes {token}."
