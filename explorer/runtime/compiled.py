"""Loads a plan's weights into a stock Llama."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property

import torch
from transformers import LlamaConfig, LlamaForCausalLM
from transformers.models.llama.modeling_llama import LlamaRotaryEmbedding

from explorer.compiler.emit import configuration, emit
from explorer.compiler.graph import Graph
from explorer.compiler.plan import Plan
from explorer.problems.domain import Domain
from explorer.runtime.model import CONSTRUCTION_LOCK, Model, llama_config
from explorer.runtime.model_map import ModelMap, map_of


@dataclass(frozen=True, eq=False, repr=False)
class CompiledModel(Model):
    plan: Plan
    rebuild: Callable[[], Graph] | None = None  # runs its program again, as for another target

    @property
    def has_map(self) -> bool:
        return True

    @cached_property
    def map(self) -> ModelMap:
        return map_of(self.plan)


def compile_model(
    name: str, plan: Plan, domain: Domain, rebuild: Callable[[], Graph] | None = None
) -> CompiledModel:
    graph = plan.graph
    dtype = getattr(torch, graph.target.dtype)
    weights = {key: torch.from_numpy(matrix).to(dtype) for key, matrix in emit(plan).items()}
    llama = assemble(llama_config(graph.vocabulary, **configuration(plan)), weights)
    return CompiledModel(name, llama, graph.vocabulary, domain, graph.max_new_tokens, plan, rebuild)


def assemble(config: LlamaConfig, weights: Mapping[str, torch.Tensor]) -> LlamaForCausalLM:
    """A new Llama around these very tensors: nothing is copied or randomly initialised."""
    with CONSTRUCTION_LOCK, torch.device("meta"):
        llama = LlamaForCausalLM(deepcopy(config))
    llama.model.rotary_emb = LlamaRotaryEmbedding(llama.config)  # its angles are not weights
    for name, weight in weights.items():
        module, _, attribute = name.rpartition(".")
        setattr(llama.get_submodule(module), attribute, torch.nn.Parameter(weight, False))
    llama.eval()
    return llama
