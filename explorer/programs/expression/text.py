"""What every stage asks of the text: which token this is, and whether it is in scratch work."""

from explorer.compiler import GraphBuilder, Value, back, first, latest
from explorer.problems.expression import tokens as t
from explorer.programs.expression.logic import all_of
from explorer.vocabulary import START

DIGIT = tuple(t.DIGITS)


class Text:
    """A passage is a line, which follows an `=`, or scratch work, which follows a `[`."""

    def __init__(self, g: GraphBuilder) -> None:
        self._g = g
        self._flags: dict[str, Value] = {}
        self.token = g.token("this token", g.id)
        self.digit = g.token("digit", lambda token: int(token) if token in DIGIT else 0)
        self._opens = self.is_(START, t.EQUALS, t.OPENS_SCRATCH)
        with g.stage("read the text"):
            is_equals, follows_scratch = self.is_(t.EQUALS), self.after(t.CLOSES_SCRATCH)
            self.ends_line = g.let("ends a line", all_of(is_equals, 1 - follows_scratch))
            ends_scratch = g.let("ends scratch work", all_of(is_equals, follows_scratch))
            self.in_prompt = 1 - g.let("has seen an equals sign", first(is_equals, is_equals))
            self.opened_at = self.at_opening("where the passage opened", g.position)
            self.in_scratch = self.at_opening("is in scratch work", self.is_(t.OPENS_SCRATCH))
            self.after_scratch = self.at_opening("is in a line after scratch work", ends_scratch)

    def is_(self, *tokens: str) -> Value:
        name = f"is {_listed(tokens)}"
        if name not in self._flags:
            self._flags[name] = self._g.token(name, lambda token: token in tokens)
        return self._flags[name]

    def after(self, *tokens: str, distance: int = 1) -> Value:
        name = f"is {distance} after {_listed(tokens)}"
        if name not in self._flags:
            self._flags[name] = self._g.let(name, back(distance, self.is_(*tokens)))
        return self._flags[name]

    def at_opening(self, name: str, value: Value) -> Value:
        """The value at the token that opened this passage."""
        return self._g.let(name, latest(self._opens, value))


def _listed(tokens: tuple[str, ...]) -> str:
    return " ".join(tokens).replace(" ".join(DIGIT), "0…9").replace(" ", " or ", len(tokens) == 2)
