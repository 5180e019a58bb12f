"""What a program builds: named nodes, each holding one number at every token."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

from explorer.compiler.shape import HeadDesign
from explorer.compiler.target import Target
from explorer.compiler.units import Back, Copy, Marked
from explorer.compiler.value import Value
from explorer.vocabulary import Vocabulary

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
    is_rounded: bool = False  # it is one `Rounded` unit
    is_fraction: bool = False  # a `Blend` on its way to being rounded: the only inexact kind
    is_large: bool = False  # its difference from another node might not fit in 16 bits

    @property
    def value(self) -> Value:
        return Value({self: 1}, {}, 0, self.low, self.high, ("‹{}›", self.name))

    @property
    def formula(self) -> str:
        return "looked up by token" if self.kind == "embedding" else str(self.definition)

    def __repr__(self) -> str:
        return f"‹{self.name}›"


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """What a model computes at every token. Each node comes after its inputs."""

    vocabulary: Vocabulary
    nodes: tuple[Node, ...]
    one: Node  # holds 1, so that no layer needs a bias
    start: Node  # flags the start token
    output: Node  # the id of the next token
    prompt_tokens: int  # of the longest problem, start token included
    max_new_tokens: int
    target: Target
    readout: tuple[Node, ...]  # what the logits read: the output, or its two digits
    padding: Node | None  # flags `<pad>`, which only float16 needs: see `heads.py`
    texts: tuple[tuple[str, str], ...] = ()  # (file name, source) of each that is not on disk

    def __repr__(self) -> str:
        return f"<graph of {len(self.nodes):,} nodes>"

    @cached_property
    def by_name(self) -> dict[str, Node]:
        return {node.name: node for node in self.nodes}

    @cached_property
    def stages(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(node.stage for node in self.nodes))

    @cached_property
    def head_design(self) -> HeadDesign:
        """Only a graph that needs wide heads pays for them."""
        plain, wide = self.target.heads[0], self.target.heads[-1]
        units = (u for n in self.nodes if n.kind == "attention" for u in n.definition.units)
        is_plain = all(isinstance(u, Copy) and isinstance(u.look, Back | Marked) for u in units)
        is_short = self.prompt_tokens + self.max_new_tokens <= plain.context
        return plain if is_plain and is_short else wide

    @cached_property
    def readers(self) -> dict[Node, list[Node]]:
        readers: dict[Node, list[Node]] = {node: [] for node in self.nodes}
        for node in self.nodes:
            for source in node.inputs:
                readers[source].append(node)
        return readers
