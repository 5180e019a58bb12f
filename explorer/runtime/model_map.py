"""`map.json`: where each named value of a compiled model lives, and what each part is for.

It holds what is worth keeping of a plan, as plain data. Layers count from 1, so layer `k` is
`model.layers[k - 1]`. Slot 0 is the embedding, `2k - 1` follows its attention, and `2k` its MLP.
"""

import json
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, get_type_hints

from explorer.compiler.plan import Plan, Write
from explorer.problems.typed import quoted
from explorer.refusal import Refusal
from explorer.runtime.checkpoint_files import MAP
from explorer.runtime.manifest import CONFIG, damage_in, read_json, value_of

FORMAT_VERSION = 1


class MappedNode(NamedTuple):
    name: str
    stage: str
    column: int
    low: int
    high: int
    written: int
    last_read: int
    cleared: int | None  # the column holds the value from `written` until this slot
    formula: str
    inputs: list[str]


class MappedHead(NamedTuple):
    layer: int
    head: int
    job: str
    looks_at: str
    writes: list[str]


class MappedNeurons(NamedTuple):
    layer: int
    first: int
    last: int
    job: str
    duty: str
    writes: list[str]


Part = TypeVar("Part", MappedNode, MappedHead, MappedNeurons)


@dataclass(frozen=True, repr=False)
class ModelMap:
    nodes: tuple[MappedNode, ...]  # each after its inputs
    heads: tuple[MappedHead, ...]
    neurons: tuple[MappedNeurons, ...]
    one: str  # the node that always holds 1
    start: str  # the node that flags the start token
    output: str  # the node that holds the id of the next token
    readout: tuple[str, ...]  # what the logits read: the output or, in 16 bits, its two digits

    @cached_property
    def by_name(self) -> dict[str, MappedNode]:
        return {node.name: node for node in self.nodes}

    def node(self, name: str) -> MappedNode:
        if name not in self.by_name:
            nearest = get_close_matches(str(name), self.by_name, 1, cutoff=0)[0]
            raise Refusal(f"There is no node called {quoted(str(name))}; is it ‹{nearest}›?")
        return self.by_name[name]

    def __repr__(self) -> str:
        return f"<map of {len(self.nodes):,} nodes and {len(self.heads):,} heads>"


def map_of(plan: Plan) -> ModelMap:
    def names(writes: list[Write]) -> list[str]:
        return list(dict.fromkeys(write.node.name for write in writes))

    graph, layers = plan.graph, list(enumerate(plan.layers, 1))
    nodes = [
        MappedNode(
            *(node.name, node.stage, home.column, node.low, node.high),
            *(home.written, home.last_read, home.cleared),
            node.formula,
            [source.name for source in node.inputs],
        )
        for node in graph.nodes
        for home in [plan.homes[node]]
    ]
    heads = [
        MappedHead(number, index, head.job, str(head.look), names(writes))
        for number, layer in layers
        for index, head in enumerate(layer.heads)
        for writes in [[write for _, some in head.channels for write in some]]
    ]
    neurons = [
        MappedNeurons(number, b.start, b.start + b.neurons.size - 1, b.job, b.duty, names(b.writes))
        for number, layer in layers
        for b in layer.blocks
    ]
    readout = tuple(node.name for node in graph.readout)
    special = graph.one.name, graph.start.name, graph.output.name
    return ModelMap(tuple(nodes), tuple(heads), tuple(neurons), *special, readout)


def write_map(folder: Path, names: ModelMap, damage: tuple[str, ...], checksum: str) -> None:
    contents = {
        "format_version": FORMAT_VERSION,
        "weights_crc32": checksum,
        "damage": damage,
        **{key: getattr(names, key) for key in ("one", "start", "output", "readout")},
        "nodes": [node._asdict() for node in names.nodes],
        "heads": [head._asdict() for head in names.heads],
        "neurons": [run._asdict() for run in names.neurons],
    }
    text = json.dumps(contents, indent=1, ensure_ascii=False) + "\n"
    (folder / MAP).write_text(text, encoding="utf-8", errors="backslashreplace")


def read_map(folder: Path, checksum: str) -> tuple[ModelMap | None, tuple[str, ...]]:
    """(map, damage). A map of other weights, as after fine-tuning, is no map."""
    path = folder / MAP
    contents = read_json(path)
    if (version := value_of(path, contents, "format_version", int)) > FORMAT_VERSION:
        raise Refusal(
            f"{path} has format version {version}, and this Carry Lab reads up to "
            f"{FORMAT_VERSION}; upgrade Carry Lab to open it."
        )
    if value_of(path, contents, "weights_crc32", str) != checksum:
        return None, ()
    one, start, output = (value_of(path, contents, key, str) for key in ("one", "start", "output"))
    names = ModelMap(
        _parts(path, contents, "nodes", MappedNode),
        _parts(path, contents, "heads", MappedHead),
        _parts(path, contents, "neurons", MappedNeurons),
        one,
        start,
        output,
        tuple(map(str, value_of(path, {"readout": [output]} | contents, "readout", list))),
    )
    if not _fits(names, read_json(folder / CONFIG)):
        raise damage_in(path, f"it does not fit the model in {CONFIG}")
    return names, tuple(map(str, value_of(path, contents, "damage", list)))


def _parts(path: Path, contents: dict[str, Any], key: str, kind: type[Part]) -> tuple[Part, ...]:
    fields = get_type_hints(kind)

    def is_valid(value: object, hint: Any) -> bool:
        if hint == list[str]:
            return isinstance(value, list) and all(isinstance(name, str) for name in value)
        return isinstance(value, hint)

    listed = value_of(path, contents, key, list)
    for part in listed:
        for field, hint in fields.items():
            if not (isinstance(part, dict) and is_valid(part.get(field, ...), hint)):
                raise damage_in(path, f"one of its {key} has no valid {field}")
    return tuple(kind(*(part[field] for field in fields)) for part in listed)


def _fits(names: ModelMap, config: dict[str, Any]) -> bool:
    layers = range(1, config["num_hidden_layers"] + 1)
    slots, columns = range(2 * len(layers) + 1), range(config["hidden_size"])
    mentioned = {names.one, names.start, names.output, *names.readout}
    mentioned.update(*(p.writes for p in names.heads), *(p.writes for p in names.neurons))
    return (
        mentioned <= names.by_name.keys()
        and all(node.column in columns and node.written in slots for node in names.nodes)
        and all(
            part.layer in layers and 0 <= part.head < config["num_attention_heads"] and part.writes
            for part in names.heads
        )
        and all(
            run.layer in layers and 0 <= run.first <= run.last < config["intermediate_size"]
            for run in names.neurons
        )
    )
