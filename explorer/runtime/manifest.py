"""`carrylab.json`, and every check of a checkpoint folder that can be made without torch."""

import dataclasses
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from safetensors import SafetensorError, safe_open

from explorer.compiler.target import FLOAT32, TARGETS
from explorer.problems.domain import Domain
from explorer.problems.kinds import domain_class
from explorer.refusal import Refusal
from explorer.vocabulary import Vocabulary

FORMAT_VERSION = 2  # adds `precision`. Float32 models need none, and are still written as 1.
MANIFEST, CONFIG, WEIGHTS = "carrylab.json", "config.json", "model.safetensors"
REMEDY = "copy the folder again, or remake it with carrylab export or carrylab train"


@dataclass(frozen=True)
class Manifest:
    name: str
    vocabulary: Vocabulary
    domain: Domain
    max_new_tokens: int
    precision: str = FLOAT32.name

    def write(self, folder: Path) -> None:
        contents = {
            "format_version": 1,
            "name": self.name,
            "symbols": self.vocabulary.symbols,
            "max_new_tokens": self.max_new_tokens,
            "domain": {"kind": self.domain.kind, **self.domain.stored()},
        }
        if self.precision != FLOAT32.name:
            contents |= {"format_version": 2, "precision": self.precision}
        (folder / MANIFEST).write_text(json.dumps(contents, indent=2) + "\n")

    @classmethod
    def read(cls, folder: Path) -> Self:
        if not folder.is_dir():
            raise Refusal(f"{folder} is not a folder; give one written by export or train.")
        path = folder / MANIFEST
        contents = read_json(path)
        version = value_of(path, contents, "format_version", int)
        if version > FORMAT_VERSION:
            raise Refusal(
                f"{folder} has format version {version}, and this Carry Lab reads up to "
                f"{FORMAT_VERSION}; upgrade Carry Lab to open it."
            )
        symbols = value_of(path, contents, "symbols", list)
        if not all(isinstance(symbol, str) and symbol for symbol in symbols):
            raise damage_in(path, "a symbol is not text")
        precision = value_of(path, contents, "precision", str) if version > 1 else FLOAT32.name
        if precision not in TARGETS:
            raise damage_in(path, "precision is missing or not valid")
        return cls(
            name=value_of(path, contents, "name", str),
            vocabulary=Vocabulary(tuple(symbols)),
            domain=read_domain(path, value_of(path, contents, "domain", dict)),
            max_new_tokens=value_of(path, contents, "max_new_tokens", int),
            precision=precision,
        )


def check_folder(folder: Path) -> tuple[Manifest, int]:
    """The manifest and the number of parameters, if the folder's files agree with each other."""
    manifest = Manifest.read(folder)
    config = read_json(folder / CONFIG)
    if config.get("model_type") != "llama" or config.get("vocab_size") != len(manifest.vocabulary):
        raise damage_in(folder / CONFIG, f"it is not the Llama that {MANIFEST} describes")
    if manifest.max_new_tokens > value_of(folder / CONFIG, config, "max_position_embeddings", int):
        raise damage_in(folder / MANIFEST, "max_new_tokens exceeds the model's context")
    stored = stored_shapes(folder / WEIGHTS)
    parameters = sum(map(math.prod, stored.values()))
    for name, shape in expected_shapes(folder / CONFIG, config):
        if stored.pop(name, None) != shape:
            raise damage_in(folder / WEIGHTS, f"{name} does not match {CONFIG}")
    if stored.keys() - {"lm_head.weight"}:
        raise damage_in(folder / WEIGHTS, f"it has more weights than {CONFIG} describes")
    return manifest, parameters


def stored_shapes(path: Path) -> dict[str, list[int]]:
    require(path)
    try:
        with safe_open(path, framework="numpy") as weights:
            names = weights.keys()
            return {name: weights.get_slice(name).get_shape() for name in names}
    except SafetensorError:
        raise damage_in(path, "it is cut short, or not a safetensors file") from None


def expected_shapes(path: Path, config: dict[str, Any]) -> Iterator[tuple[str, list[int]]]:
    def size(key: str) -> int:
        return int(value_of(path, config, key, int))

    hidden, mlp = size("hidden_size"), size("intermediate_size")
    queries = size("num_attention_heads") * size("head_dim")
    keys = size("num_key_value_heads") * size("head_dim")
    yield "model.embed_tokens.weight", [size("vocab_size"), hidden]
    yield "model.norm.weight", [hidden]
    if not config.get("tie_word_embeddings"):
        yield "lm_head.weight", [size("vocab_size"), hidden]
    parts = {
        "input_layernorm": [hidden],
        "self_attn.q_proj": [queries, hidden],
        "self_attn.k_proj": [keys, hidden],
        "self_attn.v_proj": [keys, hidden],
        "self_attn.o_proj": [hidden, queries],
        "post_attention_layernorm": [hidden],
        "mlp.gate_proj": [mlp, hidden],
        "mlp.up_proj": [mlp, hidden],
        "mlp.down_proj": [hidden, mlp],
    }
    for layer in range(size("num_hidden_layers")):
        for part, shape in parts.items():
            yield f"model.layers.{layer}.{part}.weight", shape
            if config.get("attention_bias" if "attn" in part else "mlp_bias") and "proj" in part:
                yield f"model.layers.{layer}.{part}.bias", shape[:1]


def read_domain(path: Path, stored: dict[str, Any]) -> Domain:
    kind = value_of(path, stored, "kind", str)
    found: Any = domain_class(kind)
    if found is None:
        raise Refusal(
            f"{path} is for problems of an unknown kind, {kind!r}; upgrade Carry Lab, or pass "
            "the --program file that defines it."
        )
    values = {key: tuple(v) if isinstance(v, list) else v for key, v in stored.items()}
    del values["kind"]
    for field in dataclasses.fields(found):
        value = values.get(field.name, field.default)
        if field.type in (int, str, bool) and type(value) is not field.type:
            raise damage_in(path, f"{field.name} is missing or not valid")
    try:
        domain: Domain = found(**values)
        if values.keys() - domain.stored().keys():
            raise TypeError("a setting that is never stored")
    except (TypeError, ValueError):
        raise damage_in(path, f"its settings for {kind} problems are not valid") from None
    return domain


def read_json(path: Path) -> dict[str, Any]:
    require(path)
    try:
        contents = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        raise damage_in(path, "it is cut short, or not JSON") from None
    if not isinstance(contents, dict):
        raise damage_in(path, "it is not a JSON object")
    return contents


def value_of(path: Path, contents: dict[str, Any], key: str, kind: type) -> Any:
    value = contents.get(key)
    if type(value) is not kind or (isinstance(value, int) and value < 1):
        raise damage_in(path, f"{key} is missing or not valid")
    return value


def require(path: Path) -> None:
    if not path.is_file():
        raise Refusal(f"{path.parent} has no {path.name}, so it is not a whole model; {REMEDY}.")


def damage_in(path: Path, cause: str) -> Refusal:
    return Refusal(f"{path} is damaged ({cause}); {REMEDY}.")
