"""From the kind of problems that a checkpoint names to the class that reads them."""

from pkgutil import resolve_name

from explorer.problems.domain import Domain

# Checkpoints store these keys, so none may be renamed or removed. Classes are imported on demand.
KINDS: dict[str, str | type[Domain]] = {
    "arithmetic": "explorer.problems.arithmetic.domains:ArithmeticDomain",
    "scratchpad": "explorer.problems.arithmetic.domains:ScratchpadDomain",
    "padded-addition": "explorer.problems.arithmetic.domains:ReversedAdditionDomain",
    "split-addition": "explorer.problems.arithmetic.split:SplitAdditionDomain",
    "symbols": "explorer.problems.symbols:SymbolDomain",
    "expression": "explorer.problems.expression.domain:ExpressionDomain",
    "school": "explorer.problems.school.domain:SchoolDomain",
    "word-direct": "explorer.problems.words.domains:DirectDomain",
    "word-tool": "explorer.problems.words.domains:ToolDomain",
    "word-plan": "explorer.problems.words.planning:PlanDomain",
}


def domain_class(kind: str) -> type[Domain] | None:
    found = KINDS.get(kind)
    return resolve_name(found) if isinstance(found, str) else found
