"""The narrations of the calculators that come with Carry Lab."""

from explorer.calculators.narration import Moment, Narration, Writing, carry_word, places
from explorer.problems.arithmetic.places import place


def _totals(now: Moment) -> str:
    result = f": {now.new[0].text}" if len(now.new) == 1 else ""
    return {
        "+": f"The digits in {now.columns} are added{result}.",
        "-": f"In {now.columns}, the lower digit is taken from the upper{result}.",
        "*": f"The digit products that land in {now.columns} are added up{result}.",
    }[now.operator]


def _amount(now: Moment, column: int) -> tuple[str, str]:
    """What enters a column, such as ("borrow", "1"). The paper shows a borrow as −1."""
    text = now.paper.get(("carry", column), "0")
    is_borrow = now.operator == "-" and (text == "0" or "−" in text)
    return ("borrow", text.replace("−", "", 1)) if is_borrow else ("carry", text)


def _each_column(now: Moment) -> str:
    sentences = []
    # A leading digit that is only the last carry needs no sentence of its own.
    carried = {cell.column for cell in now.in_row("carry")}
    for _, column, digit in (cell for cell in now.in_row("digit") if cell.column not in carried):
        (enters, taken), (leaves, given) = _amount(now, column), _amount(now, column + 1)
        holds = now.paper.get(("total", column), "0")
        if taken != "0":
            holds += f" and a {enters} of {taken}"
        passes = "pass nothing on" if given == "0" else f"{leaves} {given}"
        sentences.append(f"The {place(column)} hold {holds}: keep {digit} and {passes}.")
    return " ".join(sentences)


def _carry_save(now: Moment) -> str:
    opening = f"Carry-save, round {now.in_row('kept')[0].row.split()[1]}"
    handed = [cell for cell in now.in_row("handed") if cell.text != "0"]
    if not handed:
        return f"{opening}: nothing is handed to {'any column' if now.is_whole else now.columns}."
    _, column, text = max(handed, key=lambda cell: len(cell.text))
    low_part, way = ("digit", "one column") if now.hop == 1 else ("two digits", "two columns")
    return (
        f"{opening}: a column keeps its last {low_part}, and hands the rest {way} left. "
        f"The {place(column - now.hop)} hand {text} to the {place(column)}."
    )


def _signals(now: Moment) -> str:
    return (
        f"The signal of {now.columns} says whether it generates a {now.carry} (gen), would "
        "propagate one (prop) or would stop one."
    )


def _carries_together(now: Moment) -> str:
    if carried := [cell for cell in now.new if cell.text != "0"]:
        return f"In one layer, a {now.carry} enters {places(carried)}."
    why = ": carry-save has left none to pass on" if ("kept 1", 0) in now.paper else ""
    return f"No {now.carry} enters {'any column' if now.is_whole else now.columns}{why}."


def _digits_together(now: Moment) -> str:
    columns = {column + side for _, column, _ in now.new for side in (0, 1)}
    if all(now.paper.get(("carry", column), "0") == "0" for column in columns):
        return f"With no {now.carry} to settle, the total of {now.columns} becomes its digit."
    ten = "plus ten if it borrowed" if now.operator == "-" else "less ten if it carried"
    return f"The digit of {now.columns} is its total with its {now.carry}, {ten}."


def _works_again(now: Writing) -> str:
    again = f"To write {now.token}, it works the whole problem again, through every layer."
    return again if now.before else ""


def _read_back(now: Moment) -> str:
    (_, column, _), *_ = now.new
    word, amount = _amount(now, column)
    return f"Attention reads the last bracket back: a {word} of {amount} for the {place(column)}."


def _shows_working(now: Writing) -> str:
    if now.token.startswith("["):
        return f"It writes the {carry_word(now.operator)} into the text, as {now.token}."
    if "=" not in now.before:
        return "It writes an equals sign, which closes the working." if now.token == "=" else ""
    if now.token.isdigit() and now.token in now.before[: now.before.index("=")]:
        return f"It copies {now.token} from its working into the answer."
    return ""


def _given_away(now: Moment) -> str:
    (_, column, carry), *_ = now.new
    digit, total = (now.paper.get((row, column - 1)) for row in ("digit", "total"))
    if digit is None or total is None:
        return ""
    return (
        f"It compares the {digit} just written with that column's total of {total}: "
        f"the carry into the {place(column)} is {carry}."
    )


RIPPLE = Narration(
    "The carry moves **one column in each layer**. Nothing is kept from one token to the next, "
    "so `ripple` redoes this whole chain for every token that it writes.",
    {("total",): _totals, ("digit", "carry"): _each_column},
    _works_again,
)
LOOKAHEAD = Narration(
    "**No carry waits for another**: a column gets one if the nearest signal to its right that "
    "is not prop is gen. In a product, rounds of **carry-save** do most of the carrying first, "
    "until no column is over 18.",
    {
        ("product",): _totals,
        ("kept",): _carry_save,
        ("total",): _totals,
        ("signal",): _signals,
        ("carry",): _carries_together,
        ("digit",): _digits_together,
    },
    _works_again,
    signals={1: "gen", 0: "prop", -1: "stop"},
)
SCRATCHPAD = Narration(
    "The carry moves **from token to token**: it is written in brackets and read back, so the "
    "same few layers serve for every column.",
    {("total",): _totals, ("carry",): _read_back},
    _shows_working,
    writes_columns=True,
)
LOOKUP = Narration(
    "**Nothing is carried.** The digits appear all at once, out of the one neuron that stores "
    "this problem.",
    {("digit",): lambda _: "One neuron recognises this very problem, and recalls the answer."},
    lambda now: f"To write {now.token}, it recalls the answer again." if now.before else "",
)
REVERSED_ADDER = Narration(
    "The carry moves **from token to token, for free**: a digit that is smaller than its "
    "column's total shows that ten was carried.",
    {("total",): _totals, ("carry",): _given_away},
    writes_columns=True,
)
