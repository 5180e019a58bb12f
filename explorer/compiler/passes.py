"""The compiler's passes, in order."""

from explorer.compiler.allocate import allocate
from explorer.compiler.check import check
from explorer.compiler.graph import Graph
from explorer.compiler.plan import Plan
from explorer.compiler.schedule import schedule


def make_plan(graph: Graph) -> Plan:
    """Everything but the weights, which `emit` makes from the plan."""
    check(graph)
    return allocate(schedule(graph))
