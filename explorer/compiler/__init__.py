"""Compiles a graph of integer operations into the weights of a stock Llama.

    calculator ─build→ Graph ─schedule→ Schedule ─allocate→ Plan ─emit→ weights
                         └─interpret→ the exact value of every node

Read it in that order: `value` and `operations` (the language), `units` (what it lowers to),
`graph`, `check`, `interpret`, `shape`, `schedule`, `allocate`, `plan`, `sizes`, `emit`.
"""

from explorer.compiler.graph import Graph, GraphBuilder, Node
from explorer.compiler.operations import (
    add_up,
    back,
    first,
    latest,
    maximum,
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
    "constant",
    "first",
    "latest",
    "maximum",
    "relu",
    "select",
    "sign",
    "where",
]
