"""What a model costs, counted from its plan without building a weight."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

from explorer.compiler.graph import TOKEN_STAGE
from explorer.compiler.heads import query_and_key
from explorer.compiler.logits import logit_weights
from explorer.compiler.plan import Block, Head, Plan
from explorer.compiler.shape import Shape
from explorer.compiler.units import Curve
from explorer.compiler.value import Value
from explorer.vocabulary import PAD_ID

FLOAT_BYTES = 4  # memory is capped by this, since weights of any precision are made in float32
PADDING = "padding"  # neurons and heads that a layer has only because another layer needs them


@dataclass(frozen=True)
class Sizes:
    layers: int
    hidden_size: int
    mlp_width: int
    heads: int
    parameters: int
    nonzero_parameters: int
    max_new_tokens: int
    sequential_steps: int  # layers × tokens written
    operations: int  # multiplications and additions in the matrix products of the longest answer
    cache_bytes: int  # keys and values, at the end of the longest answer
    projected: bool  # as its plan is
    weight_bytes: int


def measure(plan: Plan) -> Sizes:
    layers = len(plan.layers)
    work = _Work(layers, plan.hidden_size, plan.mlp_width, plan.heads, embeds=True)
    work.all_neurons, work.all_heads = layers * plan.mlp_width, layers * plan.heads
    work.nonzero = _nonzero_outside_layers(plan) + sum(
        sum(_nonzero_in_head(plan, head) for head in layer.heads)
        + sum(map(_nonzero_in_block, layer.blocks))
        for layer in plan.layers
    )
    return work.sizes(plan)


def measure_stages(plan: Plan) -> dict[str, Sizes]:
    """Each stage's share. Widths are its peaks, and tokens are the model's; the rest add up.

    A layer counts for the stage of the last node in it that lies on the critical path.
    """
    stages = {stage: _Work() for stage in (*plan.graph.stages, PADDING)}
    stages[TOKEN_STAGE] = _Work(nonzero=_nonzero_outside_layers(plan), embeds=True)
    critical = {plan.homes[node].layer: node.stage for node in plan.critical_path}
    for number, layer in enumerate(plan.layers, 1):
        stages[critical.get(number, PADDING)].layers += 1
        neurons = Counter({PADDING: plan.mlp_width - layer.neurons})
        heads = Counter({PADDING: plan.heads - len(layer.heads)})
        for block in layer.blocks:
            neurons[block.owner.stage] += block.neurons.size
            stages[block.owner.stage].nonzero += _nonzero_in_block(block)
        for head in layer.heads:
            heads[head.owner.stage] += 1
            stages[head.owner.stage].nonzero += _nonzero_in_head(plan, head)
        for stage in neurons.keys() | heads.keys():
            stages[stage].add_layer(neurons[stage], heads[stage])
    changes = {stage: [0] * (2 * len(plan.layers) + 2) for stage in plan.graph.stages}
    for node, home in plan.homes.items():
        changes[node.stage][home.claimed] += 1
        changes[node.stage][home.last_read] -= 1
    for stage, change in changes.items():
        stages[stage].columns = max(accumulate(change))
    return {stage: work.sizes(plan) for stage, work in stages.items()}


@dataclass
class _Work:
    layers: int = 0
    columns: int = 0
    most_neurons: int = 0
    most_heads: int = 0
    all_neurons: int = 0
    all_heads: int = 0
    nonzero: int = 0
    embeds: bool = False  # whether the embedding, the norms and the logits count here

    def add_layer(self, neurons: int, heads: int) -> None:
        self.most_neurons = max(self.most_neurons, neurons)
        self.most_heads = max(self.most_heads, heads)
        self.all_neurons += neurons
        self.all_heads += heads

    def sizes(self, plan: Plan) -> Sizes:
        graph, head_width = plan.graph, plan.head_design.width
        channels = self.all_heads * head_width
        tokens = graph.prompt_tokens + graph.max_new_tokens - 1
        matrices = Shape(plan.hidden_size, self.all_neurons, self.all_heads, head_width).weights
        table = plan.hidden_size * len(graph.vocabulary) * self.embeds
        attending = 2 * channels * tokens * (tokens + 1)  # scores, then weighted values
        parameters = matrices + 2 * table + _norm_weights(plan) * self.embeds
        return Sizes(
            layers=self.layers,
            hidden_size=self.columns,
            mlp_width=self.most_neurons,
            heads=self.most_heads,
            parameters=parameters,
            nonzero_parameters=self.nonzero,
            max_new_tokens=graph.max_new_tokens,
            sequential_steps=self.layers * graph.max_new_tokens,
            operations=2 * matrices * tokens + 2 * table * graph.max_new_tokens + attending,
            cache_bytes=2 * channels * tokens * graph.target.bytes,
            projected=plan.projected,
            weight_bytes=parameters * graph.target.bytes,
        )


def _norm_weights(plan: Plan) -> int:
    return (2 * len(plan.layers) + 1) * plan.hidden_size


def _nonzero_outside_layers(plan: Plan) -> int:
    embedded = sum(
        len(node.by_token) - node.by_token.count(0) - bool(node.by_token[PAD_ID])
        for node in plan.graph.nodes
        if node.kind == "embedding"
    ) + bool(plan.graph.padding)
    logits = sum(len(weights) - weights.count(0) for weights in logit_weights(plan.graph).values())
    return embedded + _norm_weights(plan) + logits


def _nonzero_in_head(plan: Plan, head: Head) -> int:
    query, key = query_and_key(head.look, plan.graph)
    copying = sum(_terms(copy.value) + len(writes) for copy, writes in head.channels)
    return sum(map(len, query + key)) + copying


def _nonzero_in_block(block: Block) -> int:
    neurons = block.neurons
    if isinstance(neurons, Curve):
        offset = neurons.gate.constant
        each = len(neurons.gate.nodes) + _terms(neurons.factor) + len(block.writes)
        return neurons.size * each + sum([at != offset for at, _ in neurons.knots])
    # Gates and facts are shifted so that none is zero: see `Table` and `Recall`.
    read = {node for value in neurons.inputs for node in value.nodes}
    written = {write.node for write in block.writes}
    return neurons.size * (len(read) + 2 + len(written))


def _terms(value: Value) -> int:
    return len(value.nodes) + bool(value.constant)
