"""Writes the symbols backwards. A head follows a pointer that moves one step left each token."""

from explorer.compiler import Graph, GraphBuilder
from explorer.programs import SymbolProgram, SymbolPrompt


def reverse(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    with g.stage("follow the pointer"):
        pointer = prompt.length - prompt.written
        symbol = g.at("symbol at the pointer", pointer, prompt.token)
    return prompt.answer(symbol, length=prompt.length)


PROGRAM = SymbolProgram(
    "reverse",
    reverse,
    alphabet="0123456789",
    truth=lambda digits: digits[::-1],
    examples=["0123", "31415926", "1200", "7"],
    pays_with="a pointer",
    summary="Writes the digits backwards. Each token works out a position, and a head fetches it.",
)
