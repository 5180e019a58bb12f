"""`model.onnx`, from `input_ids` of any batch and length to `logits`, and `vocab.json`.

The graph is Llama's forward pass written out, in the order in which `transformers` does the
arithmetic. Tracing it takes far longer, and scales queries and keys by a square root before their
product, which rounds a compiled model's scores.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from transformers import LlamaForCausalLM

from explorer.refusal import Refusal
from explorer.runtime.checkpoint_files import ONNX_GRAPH, ONNX_VOCABULARY
from explorer.runtime.model import Model

OPSET = helper.make_opsetid("", 18)


def write_onnx(model: Model, folder: Path) -> None:
    if model.precision == "float16":
        raise Refusal(
            "model.onnx computes in float32, in which weights compiled for float16 are not exact; "
            "choose --precision float32 or bfloat16."
        )
    onnx.save(OnnxLlama(model.llama).to_proto(model.name), folder / ONNX_GRAPH)
    (folder / ONNX_VOCABULARY).write_text(json.dumps(model.vocabulary.ids, indent=2) + "\n")


class OnnxLlama:
    """Each method adds nodes to the graph, and returns the name of its result."""

    def __init__(self, llama: LlamaForCausalLM) -> None:
        self.llama = llama
        self.config: Any = llama.config
        if (self.config.hidden_act, llama.model.rotary_emb.rope_type) != ("silu", "default"):
            raise Refusal("ONNX export needs Llama's usual activation and rotary positions.")
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, TensorProto] = {}

        positions = self.positions()
        self.cos, self.sin = self.turns(positions)
        self.future = self.op("Less", self.op("Unsqueeze", positions, self.integers(1)), positions)
        embedding = self.weight("model.embed_tokens.weight")
        hidden = self.op("Gather", embedding, "input_ids")  # (batch, length, hidden)
        for index in range(self.config.num_hidden_layers):
            hidden = self.layer(hidden, f"model.layers.{index}")
        tied = llama.lm_head.weight is llama.model.embed_tokens.weight
        head = self.op("Transpose", embedding if tied else self.weight("lm_head.weight"))
        final = self.norm(hidden, "model.norm")
        self.nodes.append(helper.make_node("MatMul", [final, head], ["logits"]))

    def to_proto(self, name: str) -> onnx.ModelProto:
        rows = ["batch", "length"]
        ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, rows)
        logits = helper.make_tensor_value_info(
            "logits", TensorProto.FLOAT, [*rows, self.config.vocab_size]
        )
        graph = helper.make_graph(self.nodes, name, [ids], [logits], [*self.constants.values()])
        return helper.make_model_gen_version(graph, opset_imports=[OPSET], producer_name="carrylab")

    def positions(self) -> str:
        length = self.op("Squeeze", self.op("Shape", "input_ids", start=1))
        zero, one = (self.constant(f"integer {n}", np.array(n, np.int64)) for n in (0, 1))
        return self.op("Cast", self.op("Range", zero, length, one), to=TensorProto.FLOAT)

    def turns(self, positions: str) -> tuple[str, str]:
        speeds = self.llama.model.rotary_emb.inv_freq.float().repeat(2).numpy(force=True)
        column = self.op("Unsqueeze", positions, self.integers(1))
        angles = self.op("Mul", column, self.constant("speeds", speeds))  # (length, head_dim)
        return self.op("Cos", angles), self.op("Sin", angles)

    def layer(self, hidden: str, name: str) -> str:
        attended = self.attention(self.norm(hidden, f"{name}.input_layernorm"), f"{name}.self_attn")
        hidden = self.op("Add", hidden, attended)
        fed = self.mlp(self.norm(hidden, f"{name}.post_attention_layernorm"), f"{name}.mlp")
        return self.op("Add", hidden, fed)

    def norm(self, x: str, name: str) -> str:
        variance = self.op("ReduceMean", self.op("Mul", x, x), self.integers(-1))
        root = self.op("Sqrt", self.op("Add", variance, self.number(self.config.rms_norm_eps)))
        normed = self.op("Mul", x, self.op("Reciprocal", root))
        return self.op("Mul", self.weight(f"{name}.weight"), normed)

    def attention(self, x: str, name: str) -> str:
        query, key, value = (self.heads(self.linear(x, f"{name}.{part}_proj")) for part in "qkv")
        keys_across = self.op("Transpose", self.rotated(key), perm=[0, 1, 2, 4, 3])
        products = self.op("MatMul", self.rotated(query), keys_across)
        scores = self.op("Mul", products, self.number(self.config.head_dim**-0.5))
        weights = self.op("Softmax", self.op("Where", self.future, self.number(-np.inf), scores))
        by_token = self.op("Transpose", self.op("MatMul", weights, value), perm=[0, 3, 1, 2, 4])
        return self.linear(self.op("Reshape", by_token, self.integers(0, 0, -1)), f"{name}.o_proj")

    def heads(self, x: str) -> str:
        """(batch, key heads, heads that share each key head, length, head_dim)."""
        shape = self.integers(0, 0, self.config.num_key_value_heads, -1, self.config.head_dim)
        return self.op("Transpose", self.op("Reshape", x, shape), perm=[0, 2, 3, 1, 4])

    def rotated(self, x: str) -> str:
        size = self.config.head_dim
        first, second = (
            self.op("Slice", x, self.integers(start), self.integers(end), self.integers(-1))
            for start, end in ((0, size // 2), (size // 2, size))
        )
        quarter_turn = self.op("Concat", self.op("Neg", second), first, axis=-1)
        return self.op("Add", self.op("Mul", x, self.cos), self.op("Mul", quarter_turn, self.sin))

    def mlp(self, x: str, name: str) -> str:
        gate, up = self.linear(x, f"{name}.gate_proj"), self.linear(x, f"{name}.up_proj")
        silu = self.op("Mul", gate, self.op("Sigmoid", gate))
        return self.linear(self.op("Mul", silu, up), f"{name}.down_proj")

    def linear(self, x: str, name: str) -> str:
        product = self.op("MatMul", x, self.op("Transpose", self.weight(f"{name}.weight")))
        if self.llama.get_submodule(name).bias is None:
            return product
        return self.op("Add", product, self.weight(f"{name}.bias"))

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        result = f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [result], **attributes))
        return result

    def weight(self, name: str) -> str:
        weight = self.llama.get_parameter(name).to(torch.float32)
        return self.constant(name, weight.numpy(force=True))

    def number(self, value: float) -> str:
        return self.constant(f"number {value}", np.array(value, np.float32))

    def integers(self, *values: int) -> str:
        return self.constant(f"integers {list(values)}", np.array(values, np.int64))

    def constant(self, name: str, array: np.ndarray) -> str:
        self.constants[name] = numpy_helper.from_array(array, name)
        return name
