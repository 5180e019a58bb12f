"""One transformer calls another: a word model's calculator becomes a compiled one."""

from dataclasses import dataclass, replace

from explorer.problems.domain import Domain, Tool
from explorer.problems.words.domains import ToolDomain
from explorer.problems.words.tool import calculator, evaluate
from explorer.refusal import Refusal
from explorer.runtime.model import Model


def takes(domain: Domain, call: str) -> bool:
    """Divisions, and operands that are negative, not whole or too long, stay with the evaluator."""
    try:
        domain.read(call)
    except Refusal:
        return False
    return True


@dataclass(frozen=True, kw_only=True)
class CallingDomain(ToolDomain):
    callee: Model

    @property
    def tool(self) -> Tool:
        return calculator(self.work_out)

    def work_out(self, call: str) -> str:
        return self.callee.ask(call).answer if takes(self.callee.domain, call) else evaluate(call)


def calling(word_model: Model, callee: Model) -> Model:
    """The same weights, with `callee` answering every call that it takes."""
    if not isinstance(word_model.domain, ToolDomain):
        raise Refusal(f"{word_model.name} makes no calls; only word-tool can be given a tool.")
    return replace(word_model, domain=CallingDomain(word_model.domain.marks, callee=callee))
