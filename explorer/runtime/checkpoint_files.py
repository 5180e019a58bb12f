"""The files that a checkpoint has only sometimes, and the write that replaces a checkpoint.
No torch, so a command can hold its folder before the slow imports."""

from contextlib import AbstractContextManager
from importlib.util import find_spec
from pathlib import Path

from explorer.refusal import Refusal
from explorer.runtime.folders import staged
from explorer.runtime.manifest import MANIFEST

MAP, GGUF = "map.json", "model.gguf"
ONNX_GRAPH, ONNX_VOCABULARY = "model.onnx", "vocab.json"
# They describe the weights, so a write that does not bring them anew removes them.
OPTIONAL_FILES = (MAP, GGUF, ONNX_GRAPH, ONNX_VOCABULARY)


def staged_checkpoint(folder: Path, force: bool) -> AbstractContextManager[Path]:
    return staged(folder, force, marker=MANIFEST, stale=OPTIONAL_FILES)


def require_onnx() -> None:
    if not find_spec("onnx"):
        raise Refusal("ONNX export needs one more package; run: pip install onnx")
