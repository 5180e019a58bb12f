"""One transformer calls another: a word model's calculator becomes a compiled one."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from explorer.problems.domain import Domain
from explorer.problems.symbols import NO_ANSWER
from explorer.problems.words.domains import ToolDomain
from explorer.problems.words.planning import PlanDomain
from explorer.problems.words.tool import EXPRESSION, MAX_PLACES, as_written, evaluate
from explorer.refusal import Refusal
from explorer.runtime.model import Model

LONG_DECIMAL = re.compile(rf"-?[0-9]+\.[0-9]{{{MAX_PLACES + 1},}}")


def as_problem(call: str) -> str:
    """A fraction in a call is one number, and a quotient is wanted as a decimal.

    >>> as_problem("26 - 18"), as_problem("7 / 2/3")
    ('26 - 18', '(7)/(2/3)*1.0')
    """
    if "/" in call and (match := EXPRESSION.fullmatch(call)):
        return "({}){}({})*1.0".format(*match.groups())
    return call


def takes(domain: Domain, call: str) -> bool:
    """A call that the compiled model cannot answer stays with the evaluator."""
    try:
        return domain.read(as_problem(call)).expected not in (None, NO_ANSWER)
    except Refusal:
        return False


@dataclass(frozen=True, kw_only=True)
class Calling:
    callee: Model

    def work_out(self, call: str) -> str:
        if not takes(self.callee.domain, call):
            return evaluate(call)
        answer = self.callee.ask(as_problem(call)).answer
        # The caller was taught to read a long decimal as a fraction.
        return as_written(Fraction(answer)) if LONG_DECIMAL.fullmatch(answer) else answer


@dataclass(frozen=True)
class CallingPlanDomain(Calling, PlanDomain):
    pass


@dataclass(frozen=True)
class CallingToolDomain(Calling, ToolDomain):
    pass


def calling(word_model: Model, callee: Model) -> Model:
    """The same weights, with `callee` answering every call that it takes."""
    match word_model.domain:
        case PlanDomain():
            return replace(word_model, domain=CallingPlanDomain(callee=callee))
        case ToolDomain(marks=marks):
            return replace(word_model, domain=CallingToolDomain(marks, callee=callee))
    raise Refusal(f"{word_model.name} makes no calls; only word-tool can be given a tool.")
