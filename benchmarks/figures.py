"""Processor time to make the Graph and Allocation figures of every compiled model.

python -m benchmarks.figures
"""

import time
from functools import partial

from explorer import catalog
from explorer.figures.graph_page import graph_page
from explorer.figures.inside.allocation import allocation_map
from explorer.runtime.trace import trace

LARGE = {"digits": 12, "length": 512}


def milliseconds(make):
    make()  # the first call pays for imports
    started = time.process_time()
    make()
    return f"{1000 * (time.process_time() - started):5.0f} ms"


def main():
    for program in catalog.programs():
        size = program.size
        for chosen in sorted({size.default, min(size.largest, LARGE[size.name])}):
            model = catalog.load(program.name, **{size.name: chosen})
            traced = trace(model, model.ask(model.domain.longest))
            figures = {
                "graph": partial(graph_page, model.plan, traced),
                "map": partial(allocation_map, model.plan),
                "activations": partial(allocation_map, model.plan, traced.residual[:, -1]),
            }
            times = (f"{name} {milliseconds(make)}" for name, make in figures.items())
            print(f"{program.at(chosen):32}", *times, sep="  ")


if __name__ == "__main__":
    main()
