"""What people and benchmarks call a column of problems, and a column of keys."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

# The first one present is read.
PROBLEM = (
    "problem, question, expression, word problem, query, prompt, input, instruction, story, "
    "exercise, task, sum, calculation, equation, text, context, string, sequence, src, q, "
    "aufgabe, frage, problema, pregunta, probleme, exercice, calcul, domanda, opgave, vraag"
)
KEY = (
    "correct answer, right answer, true answer, answer key, expected answer, final answer, "
    "answer number, answer, expected, key, target, gold, ground truth, expected output, "
    "solution, result, output, response, completion, label, ideal, reference, truth, value, "
    "total, ans, correct, tgt, antwort, losung, ergebnis, respuesta, resultado, solucion, "
    "reponse, resultat, risposta, resposta, antwoord"
)
BEFORE_THE_QUESTION = "body, context, passage, story"
# A longer heading counts if it has one of the first words, and none of the last.
PROBLEM_WORDS, KEY_WORDS = {"problem", "question"}, {"answer", "solution", "result", "target"}
OTHER_WORDS = re.compile(
    r"\b(?:student|pupil|child|model|my|your|given|wrong|predicted|id|no|number|index|type|kind"
    r"|format|level|unit|option|choice|count)\b|[0-9#?]"
)


@lru_cache(maxsize=1024)
def normal(heading: str) -> str:
    """
    >>> normal("CorrectAnswers (£):"), normal(" Lösung")
    ('correct answer', 'losung')
    """
    text = unicodedata.normalize("NFKD", re.sub(r"\(.*\)|\[.*\]", "", heading[:80]))
    text = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", re.sub("[\u0300-\u036f]", "", text))
    words = re.findall(r"[^\W_]+|[#?]", text.lower())
    return " ".join(re.sub(r"(?<=..[^si])s$", "", word) for word in words)


def named(headings: Sequence[str], names: str) -> list[int]:
    """The columns with one of these names, best first. `a.b` is field b of a JSON object a."""
    order = names.split(", ")
    ranks = {
        column: min(found)
        for column, heading in enumerate(headings)
        if (found := [order.index(n) for n in map(normal, heading.split(".")) if n in order])
        and len(heading) < 80
        and not re.search("[0-9]", heading)
    }
    return sorted(ranks, key=ranks.__getitem__)


def loosely_named(headings: Sequence[str], words: set[str]) -> list[int]:
    return [
        column
        for column, name in enumerate(map(normal, headings))
        if words & set(name.split()) and len(name.split()) <= 4 and not OTHER_WORDS.search(name)
    ]


def key_columns(headings: Sequence[str]) -> list[int]:
    return list(dict.fromkeys(named(headings, KEY) + loosely_named(headings, KEY_WORDS)))


def problem_columns(headings: Sequence[str]) -> list[int]:
    found = named(headings, PROBLEM) + loosely_named(headings, PROBLEM_WORDS)
    keys = key_columns(headings)
    return [column for column in dict.fromkeys(found) if column not in keys]
