"""Named nodes, and the builder that a calculator writes them into."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeAlias

from explorer.compiler.operations import add_up
from explorer.compiler.units import Back, Copy, Recall, Table
from explorer.compiler.value import Operand, Value, as_flag, as_value, of_unit
from explorer.refusal import Refusal
from explorer.vocabulary import START, Vocabulary

if TYPE_CHECKING:
    import networkx as nx

NodeKind: TypeAlias = Literal["embedding", "attention", "mlp"]
TOKEN_STAGE = "tokens"


@dataclass(eq=False, slots=True, repr=False)
class Node:
    """A named integer that gets a column of the residual stream."""

    name: str
    stage: str
    kind: NodeKind
    low: int
    high: int
    definition: Value  # for an embedding, see `by_token` instead
    by_token: tuple[int, ...] = ()
    inputs: tuple[Node, ...] = ()
    role: str | None = None  # a program's own label, for its pictures
    place: int | None = None  # which of the nodes with that role it is
    source: tuple[tuple[str, int], ...] = ()  # (file, line) of each call that led here

    @property
    def value(self) -> Value:
        return Value({self: 1}, {}, 0, self.low, self.high, ("‹{}›", self.name))

    @property
    def formula(self) -> str:
        return "looked up by token" if self.kind == "embedding" else str(self.definition)

    def __repr__(self) -> str:
        return f"‹{self.name}›"


@dataclass(frozen=True, eq=False)
class Graph:
    """What a model computes at every token. Each node comes after its inputs."""

    vocabulary: Vocabulary
    nodes: tuple[Node, ...]
    one: Node  # holds 1, so that no layer needs a bias
    start: Node  # flags the start token
    output: Node  # the id of the next token
    prompt_tokens: int  # of the longest problem, start token included
    max_new_tokens: int

    @cached_property
    def by_name(self) -> dict[str, Node]:
        return {node.name: node for node in self.nodes}

    @cached_property
    def stages(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(node.stage for node in self.nodes))

    @cached_property
    def dependencies(self) -> nx.DiGraph[Node]:
        """An edge runs from each input to the node that reads it."""
        import networkx as nx  # slow to import, and a refusal should be instant

        network: nx.DiGraph[Node] = nx.DiGraph()
        network.add_nodes_from(self.nodes)
        network.add_edges_from((source, node) for node in self.nodes for source in node.inputs)
        return network


@dataclass
class GraphBuilder:
    """Collects nodes.

    >>> g = GraphBuilder(Vocabulary(("a", "b")))
    >>> is_a = g.token("is a", lambda token: token == "a")
    >>> g.finish(g.id("a") + is_a, prompt_tokens=2, max_new_tokens=1).output.formula
    '‹is a› + 4'
    """

    vocabulary: Vocabulary
    _nodes: dict[str, Node] = field(default_factory=dict, init=False)
    _keys: dict[tuple[Value, ...], int] = field(default_factory=dict, init=False)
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
        if any(key.units or key.constant or key.low < 0 or len(key.nodes) != 1 for key in keys):
            raise Refusal("The keys of recall() must be named nodes that are never negative.")
        squares = add_up(key * (key + 1) for key in keys)
        name = f"squared length of key {self._keys.setdefault(keys, len(self._keys) + 1)}"
        stored = self._nodes[name].value if name in self._nodes else self.let(name, squares)
        table = Table(keys, stored, enabled, facts)
        return [
            (of_unit(Recall(table, place, high), 0, 0) - enabled).known(
                0, high, "(field {} of the stored fact if {} else 0)", place, enabled
            )
            for place, high in enumerate(largest)
        ]

    def finish(self, next_token: Operand, prompt_tokens: int, max_new_tokens: int) -> Graph:
        """Close the graph on the id of the token to write, dropping what that does not need."""
        output = self._store("next token", as_value(next_token), None, None)
        needed = {self._one, self._start, output}
        for node in reversed(self._nodes.values()):
            if node in needed:
                needed.update(node.inputs)
        nodes = tuple(node for node in self._nodes.values() if node in needed)
        return Graph(
            self.vocabulary, nodes, self._one, self._start, output, prompt_tokens, max_new_tokens
        )

    def _embed(self, name: str, meaning: Callable[[str], int]) -> Node:
        table = tuple(as_value(meaning(token)).constant for token in self.vocabulary.tokens)
        low, high = min(table), max(table)
        return self._add(Node(name, TOKEN_STAGE, "embedding", low, high, as_value(0), table))

    def _store(self, name: str, value: Value, role: str | None, place: int | None) -> Node:
        copies = [unit for unit in value.units if isinstance(unit, Copy)]
        if copies and len(copies) < len(value.units):
            raise Refusal(f"‹{name}› both reads other tokens and computes; name each part first.")
        if copies and (value.nodes or value.constant):
            # Attention can only add what it fetches, so it fetches the rest from this token.
            units = value.units | {Copy(Back(0), value.linear_part()): 1}
            value = Value({}, units, 0, value.low, value.high, value.formula)
        inputs = dict.fromkeys(value.nodes)
        for unit in value.units:
            for read in unit.inputs:
                inputs.update(dict.fromkeys(read.nodes))
            if isinstance(unit, Copy) and isinstance(unit.look, Back):
                inputs[self._start] = None
        kind: NodeKind = "attention" if copies else "mlp"
        bounds = value.low, value.high
        return self._add(
            Node(name, self._stage, kind, *bounds, value, (), tuple(inputs), role, place)
        )

    def _add(self, node: Node) -> Node:
        if node.name in self._nodes:
            raise Refusal(f"Two nodes are named ‹{node.name}›; give each its own name.")
        node.source = _callers()
        self._nodes[node.name] = node
        return node


def _callers(most: int = 4) -> tuple[tuple[str, int], ...]:
    calls: list[tuple[str, int]] = []
    frame = inspect.currentframe()
    while frame and len(calls) < most:
        if frame.f_code.co_filename != __file__:
            calls.append((frame.f_code.co_filename, frame.f_lineno))
        frame = frame.f_back
    return tuple(calls)
