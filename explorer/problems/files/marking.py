"""One problem of a file, and the key that goes with it."""

import re
from contextlib import suppress

from explorer.problems.domain import Domain, Question
from explorer.problems.keys import COMMA, POINT, by_decimal_mark, exact_text
from explorer.problems.typed import quoted
from explorer.refusal import Refusal

EITHER_MARK = POINT + COMMA
SIGN = re.compile("(?<=.)[=＝]")
KEY_FOLLOWS = re.compile(r"(?<=[\d?.])\s{1,9}(?:answer:|ans:|a:|####|->|=>|→)", re.IGNORECASE)
BLANK = re.compile(r"[\s?_□☐▢◻⬜■….]*|\s*(?:\(\s*\)|\[\s*\]|-{2,})\s*")
SENTENCE_END = re.compile(r"[.?!？][\"'”’)]?\s*$")
# In '1 m = 100' and 'x = 4' the sign belongs to the story.
EQUATED = re.compile(r"(?:\d\s*[^\W\d]*|\b[^\W\d])\s*$")


def read_problem(domain: Domain, text: str, has_key: bool = False) -> tuple[Question, str]:
    """The question, and the key that follows its equals sign, if one does."""
    sign = SIGN.search(text := KEY_FOLLOWS.sub("=", text) if not has_key else text)
    if not sign:
        return domain.read(text), ""
    problem, key = text[: sign.start()], text[sign.end() :]
    try:
        question = domain.read(problem)
    except Refusal:
        with suppress(Refusal):
            return read_story(domain, text, has_key)
        raise
    if is_story(domain, question):
        return read_story(domain, text, has_key)
    return question, "" if BLANK.fullmatch(key) else key.strip()


def is_story(domain: Domain, question: Question) -> bool:
    return domain.keys_are_values and question.expected is None


def read_story(domain: Domain, text: str, has_key: bool) -> tuple[Question, str]:
    """A story may hold equals signs of its own, so only one after its end starts a key."""
    story, _, key = text.replace("＝", "=").rpartition("=")
    is_bare = re.fullmatch(r"[-\d\s.,/]*\d\s*", key) and not EQUATED.search(story)
    if not has_key and "?" not in key and (SENTENCE_END.search(story) or is_bare):
        return domain.read(story), key.strip()
    return domain.read(text), ""


def is_true(domain: Domain, question: Question, key: str, marks: str = EITHER_MARK) -> bool:
    """Whether a key agrees with the computed truth. `marks` are the decimal marks it may have."""
    if key == question.expected:
        return True
    if domain.keys_are_values and (meanings := by_decimal_mark(key, question.text)):
        meant = [meanings[mark] for mark in meanings if mark in marks] or meanings.values()
        return any(meaning.agrees(domain.true_value(question)) for meaning in meant)
    return exact_text(key) == exact_text(question.expected or "")


def with_key(domain: Domain, question: Question, key: str, marks: str) -> Question:
    """A question whose truth only the file knows."""
    if not key:
        raise Refusal("The row has no key, and this model is scored against the file's answers.")
    if not domain.keys_are_values:
        return question._replace(expected=exact_text(key))
    meanings = by_decimal_mark(key, question.text)
    meant = [meanings[mark] for mark in meanings if mark in marks] or [*meanings.values()]
    if not meant:
        raise Refusal(f"The key {quoted(key)} is not one number; write it like 12, 3.5 or 3/4.")
    if len(meant) > 1:
        whole, decimal = sorted((meaning.text for meaning in meant), key=lambda text: "." in text)
        raise Refusal(
            f"The key {quoted(key)} is ambiguous, as it may be {whole} or {decimal}; "
            "write thousands with no separator, and add a 0 to a decimal of three places."
        )
    return question._replace(expected=meant[0].text, key=meant[0])
