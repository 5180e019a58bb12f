"""What every program over symbols starts and ends with: reading `abc=`, and answering or not."""

from functools import cached_property

from explorer.compiler import (
    Graph,
    GraphBuilder,
    Operand,
    Value,
    add_up,
    back,
    first,
    where,
)
from explorer.compiler.shape import FURTHEST_BACK
from explorer.compiler.units import Curve
from explorer.compiler.value import as_value
from explorer.problems.symbols import EQUALS, NO_ANSWER
from explorer.refusal import Refusal
from explorer.vocabulary import END, START


class SymbolPrompt:
    """The problem is at positions 1 to `length`. Values that a program never uses cost nothing."""

    def __init__(self, g: GraphBuilder, alphabet: str, longest: int, has_working: bool) -> None:
        self._g, self._alphabet, self._has_working = g, alphabet, has_working
        self._faults: list[Value] = []
        self.longest = longest
        self.token = g.token("this token", g.id)
        self.is_equals = g.token("is an equals sign", lambda token: token == EQUALS)
        with g.stage("read the prompt"):
            self.answering = self.at_equals("has seen the equals sign", self.is_equals)

    @cached_property
    def length(self) -> Value:
        """How many symbols the problem has. Known from the `=` on."""
        with self._g.stage("read the prompt"):
            equals_at = first(self.is_equals, self._g.position)
            return self._g.let("position of the equals sign", equals_at) - 1

    @property
    def written(self) -> Value:
        """How many tokens have been written: 0 at the `=`."""
        return self._g.position - self.length - 1

    def at_equals(self, name: str, value: Value) -> Value:
        """The value as it stood at the `=`, when the whole problem had been read."""
        return self._g.let(name, first(self.is_equals, value))

    def refuse(self, name: str, fault: Operand) -> None:
        """Answer `?` if this is above 0 at the `=`."""
        value = as_value(fault)
        is_ready = not value.units and value.low >= 0
        self._faults.append(value if is_ready else self._flag(name, value))

    def answer(self, token: Operand, length: Operand = 1, most: int | None = None) -> Graph:
        """Close the graph: write `token` each time, `length` times in all.

        `most` is the greatest that `length` can be, if that does not follow from the problem's.
        """
        g, length = self._g, as_value(length)
        with g.stage("check the prompt"):
            refuses = self._refuses()
            has_refused = g.token("is a question mark", lambda token: token == NO_ANSWER)
        with g.stage("write the answer"):
            token = as_value(token)
            if not all(isinstance(unit, Curve) for unit in token.units):  # where() takes no others
                token = g.let("answer's next token", token)
            if length.is_constant and length.constant == 1:
                is_due = self.is_equals  # which needs no position
            else:
                length = g.let("answer length", length) if length.units else length
                is_due = g.let("answer goes on", self.written < length)
            chosen = where(refuses, g.id(NO_ANSWER), where(is_due, token, g.id(END)))
            most = self._most(length) if most is None else most
            return g.finish(where(has_refused, g.id(END), chosen), self.longest + 2, most + 1)

    def _refuses(self) -> Value:
        g, known = self._g, {*self._alphabet, EQUALS, START}
        is_start = g.token("is the first token", lambda token: token == START)
        is_foreign = g.token("is foreign", lambda token: token not in known)
        if self.longest < FURTHEST_BACK:
            too_long = 1 - g.let("the start is within reach", back(self.longest + 1, is_start))
        else:
            too_long = g.let("is too far along", g.position > self.longest + 1)
        is_empty = g.let("follows the start", back(1, is_start))
        has_foreign = g.let("has seen a foreign token", first(is_foreign, is_foreign))
        faults = add_up([too_long, is_empty, has_foreign, *self._faults])
        # Only the first `=` is checked. A second one belongs to the working, or else is a fault.
        is_later = g.let("comes after the equals sign", back(1, self.answering))
        at_equals = where(is_later, not self._has_working, faults > 0)
        return g.let("prompt is invalid", where(self.is_equals, at_equals, 1 - self.answering))

    def _flag(self, name: str, value: Value) -> Value:
        if value.low >= 0:
            return self._g.let(name, value)
        stored = self._g.let(f"{name}, if above 0", value) if value.units else value
        return self._g.let(name, stored > 0)

    def _most(self, length: Value) -> int:
        """Ranges allow for a whole context, but the problem is no longer than `longest`."""
        problem = self.length.nodes if "length" in vars(self) else {}
        most = length.constant
        for node, times in length.nodes.items():
            high = self.longest + 1 if node in problem else node.high
            most += times * (high if times > 0 else node.low)
        if (
            most + self.longest + 3 > self._g.target.context
            and not length.nodes.keys() <= problem.keys()
        ):
            raise Refusal(
                f"The answer's length, {length}, could be {most:,}; "
                "say how long it can really be: prompt.answer(…, most=prompt.longest)."
            )
        return max(most, 1)
