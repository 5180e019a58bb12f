"""Pays with layers: each one joins two runs of swaps, so twice the swaps take one layer more."""

from explorer.compiler import Graph, GraphBuilder, back, select
from explorer.programs import SymbolProgram, SymbolPrompt, cups


def cups_layers(g: GraphBuilder, prompt: SymbolPrompt) -> Graph:
    place, _ = cups.read_places(g, prompt)
    with g.stage("read a swap"):
        # Each token takes the two before it as a swap. At the start that is 1 with 1: no change.
        one, other = g.let("first place", back(2, place)), g.let("second place", back(1, place))
        sources = [cups.source(g, f"place {i + 1}", i, one, other) for i in range(5)]

    with g.stage("join runs of swaps"):
        run = 1  # `sources[i]` is where the cup in place i stood, `run` swaps ago
        while 2 * run < prompt.longest - 1:  # one layer for each turn of this loop
            earlier = [
                g.let(f"place {i + 1} in the run of {run} before", back(2 * run, source))
                for i, source in enumerate(sources)
            ]
            run *= 2
            sources = [
                g.let(f"place {i + 1}, {run} swaps ago", select(source, earlier))
                for i, source in enumerate(sources)
            ]

    with g.stage("write the answer"):
        row = [prompt.at_equals(f"cup in place {i + 1}", cup) for i, cup in enumerate(sources)]
    return prompt.answer(g.id("A") + select(prompt.written, row), length=5)


PROGRAM = SymbolProgram(
    "cups-layers",
    cups_layers,
    alphabet=cups.PLACES,
    writes=cups.CUPS,
    truth=cups.final_row,
    examples=cups.EXAMPLES,
    sample=cups.random_swaps,
    size=cups.SIZE,
    job=cups.JOB,
    pays_with="layers",
    summary="Follows five cups through swaps such as 12 35. Twice the swaps take one layer more.",
)
