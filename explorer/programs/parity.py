"""Is the number of ones odd? One head counts them all at once, however many there are."""

from explorer.compiler import Graph, GraphBuilder
from explorer.programs import SymbolProgram, SymbolPrompt


def parity(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    is_one = g.token("is a one", lambda token: token == "1")
    with g.stage("count"):
        ones = g.count("ones so far", is_one)
        _, odd = g.divide("pairs of ones", ones, 2)
    return prompt.answer(g.id("0") + odd)


PROGRAM = SymbolProgram(
    "parity",
    parity,
    alphabet="01",
    truth=lambda bits: bits.count("1") % 2,
    examples=["1011", "0000", "11011011", "1"],
    pays_with="precision",
    summary="Says whether the ones are odd in number. One head averages them, which counts them.",
)
