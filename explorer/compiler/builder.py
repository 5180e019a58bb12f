"""The builder that a program writes its nodes into."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from explorer.compiler.facts import facts_of
from explorer.compiler.graph import TOKEN_STAGE, Graph, Node, NodeKind
from explorer.compiler.logits import two_digits
from explorer.compiler.operations import add_up
from explorer.compiler.target import CURRENT, FLOAT16, Target
from explorer.compiler.units import Back, Blend, Copy, Curve, Keyed, Recall, Rounded, Table
from explorer.compiler.value import (
    ALWAYS,
    RAMP,
    Operand,
    Value,
    as_flag,
    as_value,
    constant,
    of_unit,
)
from explorer.refusal import Refusal
from explorer.vocabulary import CONTROL_TOKENS, PAD, START, Vocabulary


@dataclass
class NodeBuilder:
    """Collects nodes. `GraphBuilder` adds addressing to it.

    >>> g = NodeBuilder(Vocabulary(("a", "b")))
    >>> is_a = g.token("is a", lambda token: token == "a")
    >>> g.finish(g.id("a") + is_a, prompt_tokens=2, max_new_tokens=1).output.formula
    '‹is a› + 4'
    """

    vocabulary: Vocabulary
    target: Target = field(default_factory=CURRENT.get)
    _nodes: dict[str, Node] = field(default_factory=dict, init=False)
    _keys: dict[tuple[Value, ...], int] = field(default_factory=dict, init=False)
    _quotients: dict[Rounded, Value] = field(default_factory=dict, init=False)
    _stage: str = field(default="compute", init=False)

    def __post_init__(self) -> None:
        self._one = self._embed("one", lambda token: 1)
        self._start = self._embed("is the start", lambda token: token == START)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Group the nodes made inside. A stage has one colour on every page."""
        outer, self._stage = self._stage, name
        yield
        self._stage = outer

    def id(self, token: str) -> int:
        """The number that stands for a token."""
        if not isinstance(token, str) or token not in self.vocabulary.ids:
            raise Refusal(
                f"{token!r} is not a token; write one of {' '.join(self.vocabulary.symbols)} "
                "in quotes, or add it to the symbols that the program reads or writes."
            )
        return self.vocabulary.ids[token]

    def token(self, name: str, meaning: Callable[[str], int]) -> Value:
        """A value that depends on the current token alone. The embedding holds it."""
        return self._embed(name, meaning).value

    def let(
        self, name: str, operand: Operand, role: str | None = None, column: int | None = None
    ) -> Value:
        """Name a value and store it in the residual stream, where later layers can read it."""
        value = as_value(operand)
        return value if value.is_constant else self._store(name, value, role, column).value

    def divide(self, name: str, value: Value, divisor: int) -> tuple[Value, Value]:
        """Like `divmod`, but names the quotient. The remainder is then free, however large."""
        quotient = self.let(name, value // divisor)
        rest = value - divisor * quotient
        bounds = max(rest.low, 0), min(rest.high, divisor - 1)
        return quotient, rest.known(*bounds, "{!p} % {}", value, divisor)

    def recall(
        self,
        facts: Callable[..., Sequence[int]],
        keys: Sequence[Value],
        largest: Sequence[int],
        enabled: Operand = 1,
    ) -> list[Value]:
        """`facts(*keys)` where `enabled`, else zeros, from one neuron for each possible key.

        Field `i` of every fact must lie in `0..largest[i]`.
        """
        keys, enabled = tuple(keys), as_flag(enabled)
        if not keys or not all(map(_is_natural_node, keys)):
            raise Refusal("The keys of recall() must be named nodes that are never negative.")
        squares = add_up(key * (key + 1) for key in keys)
        name = f"squared length of key {self._keys.setdefault(keys, len(self._keys) + 1)}"
        stored = self._nodes[name].value if name in self._nodes else self.let(name, squares)
        table = Table(keys, stored, enabled, facts_of(facts, keys, largest))
        return [
            (of_unit(Recall(table, place, high), 0, 0) - enabled).known(
                0, high, "(field {} of the stored fact if {} else 0)", place, enabled
            )
            for place, high in enumerate(largest)
        ]

    def finish(self, next_token: Operand, prompt_tokens: int, max_new_tokens: int) -> Graph:
        """Close the graph on the id of the token to write, dropping what that does not need."""
        if not all(type(count) is int and count > 0 for count in (prompt_tokens, max_new_tokens)):
            raise Refusal("The most tokens read and written must be fixed whole numbers from 1 up.")
        output = self._store("next token", as_value(next_token))
        readout: tuple[Node, ...] = (output,)
        if self.target.is_16_bit:
            digits = two_digits(output.value, len(self.vocabulary)).items()
            readout = tuple(self._store(f"next token, {which} digit", x) for which, x in digits)
        is_fragile = self.target == FLOAT16
        padding = self._embed("is padding", lambda token: token == PAD) if is_fragile else None
        needed = {self._one, self._start, output, *readout, padding}
        for node in reversed(self._nodes.values()):
            if node in needed:
                needed.update(node.inputs)
        nodes = tuple(node for node in self._nodes.values() if node in needed)
        ends, tokens = (self._one, self._start, output), (prompt_tokens, max_new_tokens)
        return Graph(self.vocabulary, nodes, *ends, *tokens, self.target, readout, padding)

    def _embed(self, name: str, meaning: Callable[[str], int]) -> Node:
        table = tuple(_meaning_of(name, meaning, token) for token in self.vocabulary.tokens)
        low, high = min(table), max(table)
        return self._add(Node(name, TOKEN_STAGE, "embedding", low, high, as_value(0), table))

    def _store(
        self, name: str, value: Value, role: str | None = None, place: int | None = None
    ) -> Node:
        rounded = [unit for unit in value.units if isinstance(unit, Rounded)]
        is_rounded = bool(rounded) and value.form == of_unit(rounded[0], 0, 0).form
        if rounded and not is_rounded:
            value = self._with_quotients_named(name, value, rounded)
        copies = [unit for unit in value.units if isinstance(unit, Copy)]
        if copies and len(copies) < len(value.units):
            raise Refusal(f"‹{name}› both reads other tokens and computes; name each part first.")
        if copies and (value.nodes or value.constant):
            # Attention can only add what it fetches, so it fetches the rest from this token.
            units = value.units | {Copy(Back(0), value.linear_part()): 1}
            value = Value({}, units, 0, value.low, value.high, value.formula)
        elif self.target.is_16_bit and value.size_of_terms > self.target.largest // 2:
            value = _term_by_term(value)
        inputs = dict.fromkeys(value.nodes)
        for unit in value.units:
            for read in unit.inputs:
                inputs.update(dict.fromkeys(read.nodes))
            if isinstance(unit, Copy) and isinstance(unit.look, Back | Keyed):
                inputs[self._start] = None
        for source in inputs:
            if self._nodes.get(source.name) is not source:
                raise Refusal(f"‹{name}› reads {source} of another graph; use one builder.")
        kind: NodeKind = "attention" if copies else "mlp"
        bounds = value.low, value.high
        node = Node(name, self._stage, kind, *bounds, value, (), tuple(inputs), role, place)
        node.is_rounded = is_rounded
        node.is_fraction = bool(copies) and isinstance(copies[0].look, Blend)
        return self._add(node)

    def _with_quotients_named(self, name: str, value: Value, rounded: list[Rounded]) -> Value:
        """Rounding needs a column to itself."""
        result = value
        for unit in rounded:
            alone = of_unit(unit, unit.low, unit.high, "the quotient in {}", value)
            if unit not in self._quotients:
                label = f"{name}, quotient {len(self._quotients) + 1}"
                self._quotients[unit] = self.let(label, alone)
            result += value.units[unit] * (self._quotients[unit] - alone)
        return result.known(value.low, value.high, *value.formula)

    def _add(self, node: Node) -> Node:
        if not isinstance(node.name, str):
            raise Refusal(f'{node.name} is not a name; the name comes first: g.let("a name", …).')
        if node.name in self._nodes:
            raise Refusal(
                f"Two nodes are named ‹{node.name}›; give each its own name. "
                "In a loop, put the counter in it."
            )
        node.source = _callers()
        node.is_large = self.target.is_16_bit and node.value.largest > self.target.largest // 2
        self._nodes[node.name] = node
        return node


def _term_by_term(value: Value) -> Value:
    """One neuron adds a node's linear part. Where that might round, each term gets its own."""
    terms = [(node.value, weight) for node, weight in value.nodes.items()]
    terms += [(constant(1), value.constant)] if value.constant else []
    units = value.units | {Curve(ALWAYS, RAMP, term): weight for term, weight in terms}
    return Value({}, units, 0, value.low, value.high, value.formula)


def _is_natural_node(key: object) -> bool:
    if not isinstance(key, Value):
        return False
    return len(key.nodes) == 1 and not key.units and not key.constant and key.low >= 0


def _meaning_of(name: str, meaning: Callable[[str], int], token: str) -> int:
    try:
        number = meaning(token)
    except (ValueError, LookupError) as error:
        raise Refusal(
            f"‹{name}› has no value for the token {token}; it needs one for every token, "
            f"{' '.join(CONTROL_TOKENS)} among them, so end its meaning with: if … else 0."
        ) from error
    if isinstance(number, Value) and number.is_constant:
        return number.constant
    if not isinstance(number, int):
        raise Refusal(
            f"‹{name}› gives {number!r} for the token {token}, not a plain whole number; "
            "g.token() works from the token's text alone, and g.let() from other values."
        )
    return int(number)


def _callers(most: int = 4) -> tuple[tuple[str, int], ...]:
    """From the line that chose the node's name outwards, past helpers that were handed it."""
    calls: list[tuple[str, int]] = []
    frame = inspect.currentframe()
    while frame and len(calls) < most:
        code = frame.f_code
        if frame.f_globals.get("__package__") != __package__ and (
            calls or "name" not in code.co_varnames[: code.co_argcount]
        ):
            calls.append((code.co_filename, frame.f_lineno))
        frame = frame.f_back
    return tuple(calls)
