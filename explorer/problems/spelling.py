"""From arithmetic as people write it to a bare expression. Nothing here works anything out."""

import re

from explorer.problems.notation import untypeset, without_currency
from explorer.problems.typed import join_thousands, plain_characters, quoted, tidy, unlabelled
from explorer.refusal import Refusal

OPENING = re.compile(
    r"^(?:(?:please|can you|could you|tell me|what is|what's|whats|what does|what do you get"
    r" (?:if|when) you|how much is|calculate|compute|evaluate|solve|find|work out|determine"
    r"|write|express|convert|change|the (?:value|result) of|the answer to)(?![a-z])[ ,:]*)*=? ?"
)
BLANK = r"[_□☐▢◻⬜■]|(?<![0-9.])[.…]+|(?<==) ?(?:\( ?\)|\[ ?\]|-{2,})"
CLOSING = re.compile(
    rf"(?:{BLANK}|[ ?=]|,? please|(?<![a-z])(?:equals?|equal to|makes?|is|a:|answer:))*+\.?$"
)
LOWEST_TERMS = r"(?:to|in) (?:its |the )?(?:lowest terms|simplest form)"
REWORDINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        (rf"^(?:reduce |simplify |put )?(.+?) {LOWEST_TERMS}$", r"simplify \1"),
        (r"^reduce(?![a-z])", "simplify"),
        (r"^simplify:? ?(?:the fraction )?", "simplify "),
        (r" ?per ?cent(?![a-z])", "%"),
        (r"% ?(?:as|to|into) ?(?:a )?(frac|dec)(?:tion|imal)?$", r"% as \1"),
        (r"^simplify (.+% as frac)$", r"\1"),
        (r"\*\*", "^"),
        (r" ?squared(?![a-z])", "^2"),
        (r" ?cubed(?![a-z])", "^3"),
        (r" to the power (?:of )?", "^"),
        (r"(?<=[0-9)]) ?: ?(?=[-0-9(.])", " ÷ "),
        ("·", "*"),
    ]
]
PHRASES = [
    (re.compile(pattern), operator)
    for pattern, operator in [
        (r"add (?P<left>.+?) (?:and|to) (?P<right>.+?)(?: together)?", "+"),
        (r"(?:the )?sum of (?P<left>.+?) and (?P<right>.+)", "+"),
        (r"(?:subtract|take away|take) (?P<right>.+?) (?:away )?from (?P<left>.+)", "-"),
        (r"multiply (?P<left>.+?) (?:by|and|with) (?P<right>.+)", "*"),
        (r"(?:the )?product of (?P<left>.+?) and (?P<right>.+)", "*"),
        (r"divide (?P<left>.+?) by (?P<right>.+)", "÷"),
    ]
]
OPERATOR_WORDS = {
    "plus": "+",
    "added to": "+",
    "minus": "-",
    "take away": "-",
    "times": "*",
    "multiplied by": "*",
    "x": "*",
    "divided by": "÷",
}
OPERATOR_WORD = re.compile(rf"(?<![a-z])(?:{'|'.join(OPERATOR_WORDS)})(?![a-z])")
BRACKETS = str.maketrans("[]{}", "()()")
# Alone, 25·14 and 12:30 can only be problems. Beside another operator they have two readings.
TWO_READINGS = {
    r"(?<![0-9·.])[0-9]+·[0-9]+(?![0-9·.])": "a raised dot may be a decimal point or a product; "
    "write . or *",
    r"(?<![0-9:])[0-9]{1,2}:[0-5][0-9](?![0-9])": "a colon may divide or tell the time; write ÷",
    r"^[0-9]+: ": "a colon may divide or follow the exercise's number; write ÷, or 1) before it",
}

FRACTION = r"(?<![0-9./^])[0-9]+/[0-9]+(?![0-9./^%])"
MIXED_NUMBER = re.compile(r"(?<![0-9./])([0-9]+) ([0-9]+/[0-9]+)(?![0-9./])")
SPACED_FRACTIONS = re.compile(r"([0-9]+) ?/ ?([0-9]+) ?÷ ?([0-9]+) ?/ ?([0-9]+)")
DIVIDES = r"(?:÷| / ?|/ )"


def in_symbols(typed: str) -> str:
    """Tidy, in lower case, with thousands joined. Spaces, `÷`, `of` and commands are kept.

    >>> in_symbols("2) What is $1,499 plus $501?"), in_symbols("Subtract 4 + 5 from 12 = ___")
    ('1499 + 501', '12 - (4 + 5)')
    """
    text = untypeset(unlabelled(tidy(typed)).lower())
    if columns := re.search(r"[0-9]+(?:\s{2,}|[\t\n\r])[0-9]{3}", plain_characters(typed)):
        raise Refusal(
            f"{quoted(columns[0])} looks like two columns; give the problem alone, "
            "or close the gap."
        )
    text = CLOSING.sub("", OPENING.sub("", text), count=1)
    text = join_thousands(without_currency(text)).translate(BRACKETS)
    for doubtful, complaint in TWO_READINGS.items():
        if (found := re.search(doubtful, text)) and is_more_than(found[0], text):
            raise Refusal(f"{quoted(text)} is ambiguous, as {complaint}.")
    for pattern, plain in REWORDINGS:
        text = pattern.sub(plain, text)
    for phrase, operator in PHRASES:
        if match := phrase.fullmatch(text):
            text = f"{bracketed(match['left'])} {operator} {bracketed(match['right'])}"
            break
    return OPERATOR_WORD.sub(lambda word: OPERATOR_WORDS[word[0]], text)


def is_more_than(part: str, text: str) -> bool:
    return re.search(r"[^0-9() ]", text.replace(part, "", 1)) is not None


def bracketed(operand: str) -> str:
    return operand if re.fullmatch(r"[0-9.,/]+|\([^()]*\)", operand) else f"({operand})"


def bare_expression(typed: str) -> str:
    """Only digits and `+ - * / ^ ( ) . %`. It may be malformed: `syntax.parse` would say how.

    >>> [bare_expression(t) for t in ("3/4 ÷ 2/5", "1½ × 2²", "25% of 80", "20% as a fraction")]
    ['(3/4)/(2/5)', '(1+1/2)*2^2', '25%*80', '20/100']
    """
    text = in_symbols(typed).removeprefix("simplify ").removesuffix(" as dec")
    text = MIXED_NUMBER.sub(r"(\1+\2)", text.replace("% as frac", "/100"))
    text = SPACED_FRACTIONS.sub(r"\1/\2÷\3/\4", text)
    text = re.sub(rf"({FRACTION}) ?{DIVIDES} ?(-?{FRACTION})", r"(\1)/(\2)", text)
    text = re.sub(rf"(?<=\)) ?{DIVIDES} ?({FRACTION})", r"/(\1)", text)
    if re.search(r"÷ ?-?[0-9]+ ?/|(?: /|/ ) ?-?[0-9]+/[0-9]|[÷/][^-+*]*[÷/][^-+*]*of", text):
        raise Refusal(
            f"{quoted(text)} is ambiguous, as a slash may divide or make a fraction; "
            "add parentheses."
        )
    text = re.sub(r"(?<=[0-9%)]) ?of ?", "*", text).replace("÷", "/")
    if unknown := re.search(r"[^-+*/^().%0-9 ]\S*|[0-9.]+ [0-9.]+", text):
        raise unreadable(unknown[0])
    return text.replace(" ", "")


def unreadable(text: str) -> Refusal:
    """Why `text`, which starts where an expression stops making sense, cannot be read."""
    if text.startswith("="):
        return Refusal("There is something after the equals sign; leave the answer to the model.")
    if re.fullmatch(r"[0-9.]+ [0-9.]+", text):
        return Refusal(f"An operator is missing in {quoted(text)}; add one, or drop the space.")
    if re.match(r"[0-9.]*[,'][0-9]", text):
        return Refusal(
            f"The {'comma' if ',' in text else 'apostrophe'} in {quoted(text)} is not a thousands "
            "separator; write numbers like 1234 or 1,234, and decimals with a point."
        )
    return Refusal(
        f"{quoted(text)} is not a number or an operator; type a problem such as 12 + 34."
    )
