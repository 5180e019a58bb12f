"""`model.onnx`, from `input_ids` of any batch and length to `logits`, and `vocab.json`."""

import json
import logging
import warnings
from pathlib import Path

import torch
from transformers import LlamaForCausalLM

from explorer.runtime.manifest import require_onnx
from explorer.runtime.model import Model
from explorer.vocabulary import START_ID

GRAPH, VOCABULARY = ONNX_FILES = ("model.onnx", "vocab.json")


class Logits(torch.nn.Module):
    def __init__(self, llama: LlamaForCausalLM) -> None:
        super().__init__()
        self.llama = llama

    def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
        logits: torch.Tensor = self.llama(input_ids=input_ids, use_cache=False).logits
        return logits


def write_onnx(model: Model, folder: Path) -> None:
    require_onnx()
    import onnx

    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):  # the exporter's, about its own internals
        program = torch.onnx.export(
            Logits(model.llama).eval(),
            (torch.full((2, 3), START_ID),),
            input_names=["input_ids"],
            output_names=["logits"],
            dynamic_shapes={"input_ids": {0: "batch", 1: "length"}},
            verbose=False,
            optimize=False,  # a third of the export's time, for what a runtime does on loading
        )
    assert program is not None
    graph = program.model_proto
    for node in graph.graph.node:
        del node.metadata_props[:]  # stack traces, with the paths of the exporting machine
    onnx.save(graph, folder / GRAPH)
    (folder / VOCABULARY).write_text(json.dumps(model.vocabulary.ids, indent=2) + "\n")
