"""Runs a graph on Python's numbers: what the weights must reproduce exactly."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

from explorer.compiler.graph import Graph, Node
from explorer.compiler.shape import CLOCK_TICK, CONTEXT
from explorer.compiler.units import (
    At,
    Average,
    Back,
    Clock,
    Copy,
    Curve,
    Keyed,
    Marked,
    Recall,
    Rounded,
    Unit,
)
from explorer.compiler.value import Value
from explorer.refusal import Refusal
from explorer.vocabulary import END_ID, PAD_ID, START_ID


class _Tokens:
    """Every node's value at each token so far. All are integers, but for fractions to round."""

    def __init__(self) -> None:
        self.states: list[dict[Node, float]] = []
        self._marked: dict[Marked, int] = {}
        self._keyed: dict[Keyed, dict[tuple[float, ...], int]] = defaultdict(dict)
        self._sums: dict[Copy, float] = defaultdict(int)

    def _compute(self, nodes: Iterable[Node], token_id: int) -> None:
        state = self.states[-1]
        for node in nodes:
            is_embedded = node.kind == "embedding"
            state[node] = node.by_token[token_id] if is_embedded else self._at(-1, node.definition)

    def _at(self, position: int, value: Value) -> float:
        state = self.states[position]
        result: float = value.constant
        for node, weight in value.nodes.items():
            result += weight * state[node]
        for unit, weight in value.units.items():
            result += weight * self._run(unit)
        return result

    def _run(self, unit: Unit) -> float:
        match unit:
            case Curve(gate, knots, factor):
                x = self._at(-1, gate)
                return self._at(-1, factor) * sum(bend * (x - at) for at, bend in knots if x > at)
            case Rounded(product, divisor):
                return round(self._run(product) / divisor)
            case Recall(table, field):
                fact = table.facts[tuple(int(self._at(-1, key)) for key in table.keys)]
                return self._at(-1, table.enabled) * (fact[field] + 1)
            case Copy():
                return self._attend(unit)

    def _attend(self, copy: Copy) -> float:
        now = len(self.states) - 1
        match look := copy.look:
            case Back(distance):
                found = max(now - distance, 0)
            case Marked(mark, latest):
                if self._at(now, mark) and (latest or look not in self._marked):
                    self._marked[look] = now
                found = self._marked.get(look, now if latest else 0)
            case At(wanted, own):
                found = max(0, min(now, now + int(self._at(now, wanted) - self._at(now, own))))
            case Keyed(query, key):
                self._keyed[look][tuple(self._at(now, part) for part in key)] = now
                found = self._keyed[look].get(tuple(self._at(now, part) for part in query), 0)
            case Average():
                self._sums[copy] += self._at(now, copy.value)
                return self._sums[copy] / (now + 1)
            case Clock():
                share = 1 / (1 + math.exp(-CLOCK_TICK * (now - CONTEXT // 2)))
                second = self._at(min(now, 1), copy.value)
                return share * self._at(0, copy.value) + (1 - share) * second
        return self._at(found, copy.value)


class StartToken(_Tokens):
    """Nothing comes before the start token, so its values are known while a graph is built."""

    def value_of(self, value: Value, nodes_so_far: Iterable[Node]) -> int:
        self.states = self.states or [{}]
        self._compute(islice(nodes_so_far, len(self.states[0]), None), START_ID)
        return int(self._at(0, value))


class Interpreter(_Tokens):
    """Reads one token at a time."""

    def __init__(self, graph: Graph) -> None:
        super().__init__()
        self.graph = graph

    def read(self, token_id: int) -> int:
        """Take in a token, and give the id of the one to write next: never `<pad>` or `<s>`."""
        if token_id == PAD_ID or (token_id == START_ID) == bool(self.states):
            raise Refusal("A text begins with <s>, and has no other <s> and no <pad>.")
        if len(self.states) == (context := self.graph.head_design.context):
            raise Refusal(f"This graph's heads are exact for texts of up to {context:,} tokens.")
        self.states.append({})
        self._compute(self.graph.nodes, token_id)
        wanted = int(self.states[-1][self.graph.output])
        return max(END_ID, min(wanted, len(self.graph.vocabulary) - 1))


def interpret(graph: Graph, token_ids: Sequence[int]) -> dict[str, list[int]]:
    """Each whole-number node's value at each token, by name."""
    interpreter = Interpreter(graph)
    for token_id in token_ids:
        interpreter.read(token_id)
    whole = (node for node in graph.nodes if not node.is_fraction)
    return {node.name: [int(state[node]) for state in interpreter.states] for node in whole}


def complete(graph: Graph, prompt: str) -> str:
    """What the graph writes after a prompt, without the end token."""
    interpreter = Interpreter(graph)
    written = [interpreter.read(token) for token in graph.vocabulary.encode_prompt(prompt)][-1:]
    while written[-1] != END_ID and len(written) < graph.max_new_tokens:
        written.append(interpreter.read(written[-1]))
    return graph.vocabulary.decode(token for token in written if token != END_ID)
