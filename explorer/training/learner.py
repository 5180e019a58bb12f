"""A stock Llama with its optimizers: one step of learning, and the state needed to go on."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import AttentionInterface, LlamaForCausalLM

from explorer.problems.typed import quoted
from explorer.refusal import Refusal
from explorer.runtime.model import CONSTRUCTION_LOCK, Model, llama_config
from explorer.training.task import Example, Recipe, Task
from explorer.vocabulary import PAD_ID

PASS_COST = 200  # the overhead of a forward and backward pass on a CPU, in tokens
PASS_TOKENS = 2048  # a larger pass would fall out of the processor's cache
WIDTH_STEP = 16  # bfloat16 kernels are generated for each new shape, so long rows share a few
CPU = torch.device("cpu")


def random_model(task: Task[Recipe]) -> Model:
    """The untrained model that the recipe's seed gives."""
    recipe = task.recipe
    config = llama_config(
        task.vocabulary,
        num_hidden_layers=recipe.layers,
        hidden_size=recipe.hidden_size,
        intermediate_size=recipe.mlp_size,
        num_attention_heads=recipe.heads,
        rope_parameters={"rope_type": "default", "rope_theta": recipe.rope_theta},
        initializer_range=recipe.init_scale,
        tie_word_embeddings=True,
    )
    with CONSTRUCTION_LOCK:
        llama = LlamaForCausalLM(config)
    # Drawn again from a private generator, since other threads share the global one.
    generator = torch.Generator().manual_seed(recipe.seed)
    for weight in llama.parameters():
        if weight.ndim == 2:
            torch.nn.init.normal_(weight, std=recipe.init_scale, generator=generator)
    return Model(task.name, llama.eval(), task.vocabulary, task.domain, task.max_new_tokens)


@torch.no_grad()
def set_weights(llama: LlamaForCausalLM, weights: Mapping[str, Tensor]) -> None:
    for name, weight in llama.named_parameters():
        weight.copy_(weights[name])


def padded_width(example: Example) -> int:
    width = len(example.ids) - 1  # the last token is never an input
    return width if width <= 2 * WIDTH_STEP else width + -width % WIDTH_STEP


def similar_lengths(examples: Sequence[Example]) -> Iterator[list[Example]]:
    """Split a batch wherever another pass costs less than padding would."""
    ordered = sorted(examples, key=padded_width, reverse=True)
    group: list[Example] = []
    padding = 0
    for example in ordered:
        if group:
            width = padded_width(group[0])
            padding += width - padded_width(example)
            if padding > PASS_COST or width * (len(group) + 1) > PASS_TOKENS:
                yield group
                group, padding = [], 0
        group.append(example)
    yield group


def as_tensors(examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
    """`ids` and `learnt`, (rows, tokens). Padding goes on the right, where no token can see it."""
    shape = (len(examples), max(map(padded_width, examples)) + 1)
    ids, learnt = np.full(shape, PAD_ID, dtype=np.int64), np.zeros(shape, dtype=np.float32)
    for row, example in enumerate(examples):
        ids[row, : len(example.ids)] = example.ids
        learnt[row, : len(example.ids)] = example.learnt
    return torch.tensor(ids), torch.tensor(learnt)


def plain_attention(
    module: object, query: Tensor, key: Tensor, value: Tensor, *_: object, scaling: float, **__: Any
) -> tuple[Tensor, None]:
    """Causal attention as two matrix products. On a CPU in bfloat16, this is over twice as quick
    as torch's fused kernel."""
    rows, heads, tokens, _size = query.shape
    query, key, value = (part.to(value.dtype).flatten(0, 1) for part in (query, key, value))
    future = value.new_full((tokens, tokens), -torch.inf).triu(1)
    attention = torch.baddbmm(future, query, key.mT, alpha=scaling).softmax(-1)
    return (attention @ value).unflatten(0, (rows, heads)).transpose(1, 2), None


AttentionInterface.register("plain", plain_attention)


def through_layer(layer: torch.nn.Module, hidden: Tensor, turns: tuple[Tensor, Tensor]) -> Tensor:
    # With no mask, attention is causal.
    output: Tensor = layer(hidden, position_embeddings=turns)
    return output


def find_device(name: str) -> torch.device:
    """The CPU, or one of the accelerators that this build of torch sees."""
    offered = ["cpu"]
    if accelerator := torch.accelerator.current_accelerator(check_available=True):
        numbered = (f"{accelerator.type}:{n}" for n in range(torch.accelerator.device_count()))
        offered += [accelerator.type, *numbered]
    if name.lower() not in offered:
        raise Refusal(f"PyTorch finds no device {quoted(name)} here; choose {', '.join(offered)}.")
    return torch.device(name.lower())


def can_compile(device: torch.device) -> bool:
    """Only trying tells, since it takes a C++ compiler, Python's headers and more."""
    try:
        torch.compile(lambda x: x + 1)(torch.zeros(1, device=device))
    except RuntimeError:
        logging.getLogger(__name__).warning(
            "torch.compile does not work here (it needs a C++ compiler), so training is slower."
        )
        return False
    return True


class Learner:
    def __init__(self, task: Task[Recipe], device: torch.device = CPU) -> None:
        self.recipe = recipe = task.recipe
        self.device = device
        self.llama = random_model(task).llama
        torch.nn.Module.to(self.llama, self.device)
        if recipe.bfloat16 and self.device.type == "cpu":
            self.llama.set_attn_implementation("plain")
        self.weights = list(self.llama.parameters())
        self.optimizers = self._optimizers()
        # One compiled layer serves them all, at every batch shape.
        compiling = recipe.compile and can_compile(device)
        self.through_layer = (
            torch.compile(through_layer, dynamic=True) if compiling else through_layer
        )

    def _optimizers(self) -> list[torch.optim.Optimizer]:
        matrices = [weight for weight in self.llama.model.layers.parameters() if weight.ndim == 2]
        rest = [weight for weight in self.weights if not any(weight is m for m in matrices)]
        decayed = {"params": matrices, "weight_decay": self.recipe.weight_decay}
        undecayed = {"params": rest, "weight_decay": 0.0}
        if self.recipe.optimizer == "adamw":
            return [torch.optim.AdamW([decayed, undecayed], betas=(0.9, 0.98), fused=True)]
        return [
            torch.optim.Muon([decayed], momentum=0.9, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW([undecayed], betas=(0.9, 0.98), fused=True),
        ]

    def learn(self, examples: Sequence[Example], rate: float) -> float:
        """Take one step, and return the weighted mean loss of its tokens."""
        groups = similar_lengths(examples) if self.device.type == "cpu" else [examples]
        passes = [as_tensors(group) for group in groups]
        scored = sum(float(learnt.sum()) for _, learnt in passes)
        mean_loss = 0.0
        for ids, learnt in passes:
            loss = self._summed_loss(ids.to(self.device), learnt.to(self.device)) / scored
            torch.autograd.backward(loss)
            mean_loss += loss.item()
        torch.nn.utils.clip_grad_norm_(self.weights, 1.0, foreach=True)
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = rate
            optimizer.step()
            optimizer.zero_grad()
        return mean_loss

    def _summed_loss(self, ids: Tensor, learnt: Tensor) -> Tensor:
        inputs, targets, weights = ids[:, :-1].contiguous(), ids[:, 1:], learnt[:, 1:]
        body = self.llama.model
        hidden = body.embed_tokens(inputs)  # (rows, tokens, hidden)
        turns = body.rotary_emb(hidden, torch.arange(inputs.shape[1], device=self.device)[None])
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.recipe.bfloat16):
            for layer in body.layers:
                hidden = self.through_layer(layer, hidden, turns)
        scored = weights > 0
        logits = self.llama.lm_head(body.norm(hidden[scored]))  # (scored tokens, vocabulary)
        losses = torch.nn.functional.cross_entropy(logits, targets[scored], reduction="none")
        return losses @ weights[scored]

    def copy_weights(self) -> dict[str, Tensor]:
        named = self.llama.named_parameters()
        return {name: weight.detach().to("cpu", copy=True) for name, weight in named}

    def moments(self) -> dict[str, Tensor]:
        """What the optimizers remember, named `optimizer.weight.kind`."""
        return {
            f"{number}.{weight}.{kind}": tensor.cpu()
            for number, optimizer in enumerate(self.optimizers)
            for weight, state in optimizer.state_dict()["state"].items()
            for kind, tensor in state.items()
        }

    def set_moments(self, moments: Mapping[str, Tensor]) -> None:
        states: list[dict[int, dict[str, Any]]] = [{} for _ in self.optimizers]
        for name, tensor in moments.items():
            number, weight, kind = name.split(".")
            states[int(number)].setdefault(int(weight), {})[kind] = tensor
        for optimizer, state in zip(self.optimizers, states, strict=True):
            optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
