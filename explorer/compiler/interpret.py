"""Runs a graph on Python integers: what the weights must reproduce exactly."""

from collections.abc import Sequence

from explorer.compiler.graph import Graph, Node
from explorer.compiler.units import Back, Copy, Curve, Look, Recall, Unit
from explorer.compiler.value import Value
from explorer.vocabulary import END_ID


class Interpreter:
    """Reads one token at a time, and keeps every node's value at every token."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.states: list[dict[Node, int]] = []

    def read(self, token_id: int) -> int:
        """Take in a token, and give the id of the one to write next."""
        state: dict[Node, int] = {}
        self.states.append(state)
        for node in self.graph.nodes:
            is_embedded = node.kind == "embedding"
            state[node] = node.by_token[token_id] if is_embedded else self._at(-1, node.definition)
        return max(0, min(state[self.graph.output], len(self.graph.vocabulary) - 1))

    def _at(self, position: int, value: Value) -> int:
        state = self.states[position]
        stored = sum(weight * state[node] for node, weight in value.nodes.items())
        computed = sum(weight * self._run(unit) for unit, weight in value.units.items())
        return value.constant + stored + computed

    def _run(self, unit: Unit) -> int:
        match unit:
            case Curve(gate, knots, factor):
                x = self._at(-1, gate)
                return self._at(-1, factor) * sum(bend * max(x - at, 0) for at, bend in knots)
            case Recall(table, field):
                fact = table.facts(*(self._at(-1, key) for key in table.keys))
                return self._at(-1, table.enabled) * (fact[field] + 1)
            case Copy(look, value):
                return self._at(self._find(look), value)

    def _find(self, look: Look) -> int:
        positions = range(len(self.states))
        if isinstance(look, Back):
            return max(positions[-1] - look.distance, 0)
        in_order = reversed(positions) if look.latest else positions
        return max(in_order, key=lambda position: self._at(position, look.mark))


def interpret(graph: Graph, token_ids: Sequence[int]) -> dict[str, list[int]]:
    """Each node's value at each token, by name."""
    interpreter = Interpreter(graph)
    for token_id in token_ids:
        interpreter.read(token_id)
    return {node.name: [state[node] for state in interpreter.states] for node in graph.nodes}


def complete(graph: Graph, prompt: str) -> str:
    """What the graph writes after a prompt, without the end token."""
    interpreter = Interpreter(graph)
    written = [interpreter.read(token) for token in graph.vocabulary.encode_prompt(prompt)][-1:]
    while written[-1] != END_ID and len(written) < graph.max_new_tokens:
        written.append(interpreter.read(written[-1]))
    return graph.vocabulary.decode(token for token in written if token != END_ID)
