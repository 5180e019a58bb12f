"""Typeset mathematics as plain text: LaTeX, one-sign fractions, raised digits and money."""

import re
import unicodedata

from explorer.problems.typed import quoted
from explorer.refusal import Refusal

CURRENCY = "[$¢-¥֏؋৳฿₠-₿]"
ONE_SIGN_FRACTION = re.compile("[¼-¾⅐-⅞]")  # as word processors rewrite 1/2
RAISED_FRACTION = re.compile("[⁰¹²³⁴-⁹]+/[₀-₉]+")
RAISED_NUMBER = re.compile("⁻?[⁰¹²³⁴-⁹]+")

ARGUMENT = r"(?:\{([^{}]*)\}|([0-9]))"
LATEX_FRACTION = re.compile(rf"\\[dtc]?frac ?{ARGUMENT} ?{ARGUMENT}")
LATEX = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        (r"\\[()\[\]!]|\\(?:left|right|displaystyle)(?![a-z])", ""),
        (r"\\[,;: ]|\\q?quad", " "),
        (r"\{([,.])\}", r"\1"),
        (r"\\([%$_{}])", r"\1"),
        (r"\\(?:times|cdot)(?![a-z])", "*"),
        (r"\\div(?![a-z])", "÷"),
        (r"\\approx", "≈"),
        (r"\\[lc]?dots", "…"),
        (r"\\pounds", "£"),
        (r"\^\{?\\circ\}?", "°"),
        (r"\^\{(-?[0-9]+)\}", r"^\1"),
        (r"\\(?:overline|bar)\{([0-9]+)\}", r"(\1)"),
        (r"\\(?:text[a-z]*|math[a-z]+|mbox|boxed|fbox) ?\{([^{}]*)\}", r"\1"),
    ]
]


def untypeset(text: str) -> str:
    r"""A fraction comes in brackets, unless it is the end of a mixed number.

    >>> untypeset(r"$\frac{1+2}{4} \times 3^{2}$"), untypeset("1½ + ¾²")
    ('((1+2)/4) * 3^2', '1 1/2 + (3/4)^2')
    """
    if text.count("$") > 1 and (formula := re.fullmatch(r"\$+([^$]*(?:\\\$[^$]*)*)\$+", text)):
        text = formula[1]
    before = ""
    while text != before and ("\\" in text or "{" in text):  # innermost braces first
        before = text
        for pattern, plain in LATEX:
            text = pattern.sub(plain, text)
        text = LATEX_FRACTION.sub(latex_fraction, text)
    if not text.isascii():
        for pattern in (RAISED_FRACTION, ONE_SIGN_FRACTION):
            text = pattern.sub(lambda found: placed(found, on_the_line(found[0])), text)
        text = RAISED_NUMBER.sub(lambda found: "^" + on_the_line(found[0]), text)
    return " ".join(text.split())


def on_the_line(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("⁄", "/").replace("−", "-")


def latex_fraction(found: re.Match[str]) -> str:
    top, bottom = (term.strip() for term in found.groups() if term is not None)
    return placed(found, "/".join(bracketed(term) for term in (top, bottom)))


def bracketed(term: str) -> str:
    return term if term.removeprefix("-").isdecimal() else f"({term})"


def placed(found: re.Match[str], fraction: str) -> str:
    before, after = found.string[: found.start()].rstrip(), found.string[found.end() :]
    if before[-1:].isdecimal():
        return f" {fraction}" + " " * after[:1].isdecimal()
    return fraction if before.endswith("(") and after.startswith(")") else f"({fraction})"


def without_currency(text: str) -> str:
    """
    >>> without_currency("$3.25 + $ 1.40"), without_currency("3 € - 2 €")
    ('3.25 + 1.40', '3 - 2')
    """
    signs = sorted(set(re.findall(CURRENCY, text)))
    if len(signs) > 1:
        raise Refusal(f"{quoted(text)} mixes {' and '.join(signs)}; give every amount in one.")
    # Between two digits a sign stays, and is refused: 3€50 must not become 350.
    return re.sub(rf"(?<![0-9] )(?<![0-9]){CURRENCY} ?| ?{CURRENCY}(?! ?[0-9.])", "", text)
