"""Compiles a graph of integer operations into the weights of a stock Llama.

       program ─build→ Graph ─schedule→ Schedule ─allocate→ Plan ─emit→ weights
                         └─interpret→ the exact value of every node

Read it in that order: `value` and `operations` (the language), `units` (what it lowers to),
`graph`, `builder`, `addressing`, `interpret`, `shape`, `target`, `check`, `schedule`, `allocate`,
`plan`, `heads`, `logits`, `emit`.
"""

from explorer.compiler.addressing import GraphBuilder
from explorer.compiler.graph import Graph, Node
from explorer.compiler.operations import (
    add_up,
    back,
    clamp,
    first,
    latest,
    maximum,
    minimum,
    relu,
    select,
    sign,
    where,
)
from explorer.compiler.value import Operand, Value, constant

__all__ = [
    "Graph",
    "GraphBuilder",
    "Node",
    "Operand",
    "Value",
    "add_up",
    "back",
    "clamp",
    "constant",
    "first",
    "latest",
    "maximum",
    "minimum",
    "relu",
    "select",
    "sign",
    "where",
]
